name: planner
description: Works through a question that takes several steps and some arithmetic, such as a budget.
orchestration:
  type: autonomous
  plan_phase:
    prompt: Give each figure that must be worked out a subtask of its own.
    max_subtasks: 5
  execute_phase:
    per_subtask_timeout: 60s
    parallel_execution: true
  reflect_phase:
    replan_threshold: score < 0.7
    max_replans: 2
  human_in_loop:
    trigger: risky or confidence < 0.5
