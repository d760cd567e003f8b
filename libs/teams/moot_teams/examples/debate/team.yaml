name: debate
description: Tests a proposal by having it argued for and against.
orchestration:
  type: multi_agent_conversation
  agents:
    - role: advocate               # agents/advocate.md
    - role: critic                 # or write the prompt here
      prompt: Find the weakest point of the proposal, in under 100 words. Concede what has been answered.
  routing:
    strategy: round_robin          # or llm_based, rule_based, function_based
    max_rounds: 6
  termination:
    - condition: both agree on a version of the proposal
  shared_state:
    visible_to: all
