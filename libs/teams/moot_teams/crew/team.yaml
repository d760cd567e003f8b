name: crew
description: A leader hires sub-agents, who work on the files of a folder and talk to each other.
orchestration:
  type: team
  lead: leader
  tools: [read_file, write_file, edit_file, run_command, search_workspace, read_mediafile, web_search, extract_webpage]
  max_agents: 8
  max_total_usd: 10      # all agents together, over the whole conversation
  question_timeout: 300s
limits:
  max_turns: 40          # the leader's model calls in a turn
  max_budget_usd: 2      # the leader alone, in a turn
  timeout: 2h            # a turn of the leader, or a task of a sub-agent
compaction:
  threshold_tokens: 80000
