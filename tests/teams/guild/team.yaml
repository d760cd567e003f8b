name: guild
description: The mode team, with short prompts and room for many sub-agents.
orchestration:
  type: team
  tools: [read_file, write_file, edit_file, run_command, read_mediafile]
  max_agents: 200
  max_total_usd: 100
limits:
  max_turns: 40
  max_budget_usd: 50
compaction:
  threshold_tokens: 500000
