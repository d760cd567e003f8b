name: workshop
description: A lead, five specialists and a tool of every kind, for testing the runtime.
public: true
orchestration:
  type: coordinator
  lead: lead
  specialists: [alpha, beta, gamma, delta, hasty]
state:
  tag: work_state
compaction:
  threshold_tokens: 3000
  keep_turns: 2
actions: [look]
releases:
  alone:
    orchestration: {type: single_agent, lead: lead}
