# One agent and its tools. This goes under `orchestration:` in team.yaml, and its numbers are the defaults.
# The turn ends on a reply with no tool call, or on one with FINAL_ANSWER, which the user does not see.
# A team with several agents names this one with `lead:`.
type: single_agent
execution:
  max_iterations: 10
  timeout: 120s
  termination:
    - condition: the customer has their answer   # the agent itself judges it
error_handling:
  tool_error: tell the model                     # or `stop`, which ends the turn
  llm_error: retry 2 times
  timeout: hand in what is done
