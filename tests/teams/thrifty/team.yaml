name: thrifty
description: Five specialists under a budget that their worst cases together would break.
public: true
orchestration:
  type: coordinator
  lead: lead
  specialists: [one, two, three, four, five]
limits:
  max_budget_usd: 0.06
compaction:
  threshold_tokens: 1500
