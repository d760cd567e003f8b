name: thrift
description: The mode team, with little money and a short memory.
orchestration:
  type: team
  max_total_usd: 0.15
compaction:
  threshold_tokens: 3000
  keep_turns: 0
