name: helpdesk
description: Answers a shop's customers from its policies, and looks up their orders.
orchestration:
  type: single_agent
  execution:
    max_iterations: 10
    timeout: 120s
  error_handling:
    llm_error: retry twice, then explain
