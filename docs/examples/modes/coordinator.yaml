# A lead asks specialists. This goes under `orchestration:` in team.yaml.
# The lead gets a tool invoke_NAME for each, and chooses by their `description`. Those that it asks in one reply work at
# the same time. A specialist sees only its task, and only the lead speaks to the user.
type: coordinator
lead: writer
specialists: [reviewer]
