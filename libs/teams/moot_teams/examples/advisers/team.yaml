name: advisers
description: Helps with a decision, after asking one adviser about its cost and another about its risks.
orchestration:
  type: coordinator
  lead: chair
  specialists: [costs, risks]
limits:
  max_turns: 6
  max_budget_usd: 0.25
