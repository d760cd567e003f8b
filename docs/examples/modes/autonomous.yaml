# An agent plans, carries the subtasks out, and reflects. This goes under `orchestration:` in team.yaml, and its numbers
# are the defaults. A team with several agents names this one with `lead:`.
type: autonomous
# Subtasks past the limit are dropped.
plan_phase: {prompt: Keep the steps small., output_format: json_plan, max_subtasks: 10}
# A subtask that fails is noted for the reflection. In parallel, one still waits for those that it depends on.
execute_phase: {per_subtask_timeout: 60s, parallel_execution: false}
reflect_phase: {prompt: Be strict., replan_threshold: score < 0.7, max_replans: 3}
# Without this, nobody is asked. The trigger is tested on each plan before it runs, and on each reflection's `score` and
# `confidence`. `risky` and `confidence` are the model's own report, so give a dangerous tool `needs_approval` as well.
human_in_loop: {enabled: true, trigger: risky or confidence < 0.5, approver: user, timeout: 3d}
