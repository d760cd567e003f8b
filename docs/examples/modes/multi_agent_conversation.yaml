# Agents take turns to speak, and the user sees each. This goes under `orchestration:` in team.yaml, and its numbers are
# the defaults. A round is one agent speaking.
# Conditions may read user_query, round, max_rounds, last_speaker and last_message.
type: multi_agent_conversation
agents:
  - {role: advocate, prompt: Argue for it., tools: []}   # also: description, spec, model
  - {role: critic, agent: reviewer}                      # an agent's file; by default the one named like the role
  # Roles that name the same agent share whatever any of them changes in it.
routing:
  # round_robin     The next in the list. This is the default.
  # llm_based       A model chooses, guided by `router_prompt`. If its choice is unusable, the next in the list.
  # rule_based      `next` of the first rule that holds, or else the next in the list. END waits until someone has spoken.
  # function_based  `function` names a `def pick(state)` in tools.py, which returns a role, or None to end. `state` has
  #                 the variables above, `roles` and `messages`.
  strategy: rule_based
  rules:
    - {when: "'objection' in lower(last_message)", next: advocate}
    - {when: nothing new is being said, next: END}
  max_rounds: 20
termination:
  - condition: they agree
# Roles that are left out of `visible_to` see only the request and their own words.
shared_state: {type: conversation_history, visible_to: all}
