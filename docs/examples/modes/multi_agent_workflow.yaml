# Stages run in order. This goes under `orchestration:` in team.yaml, and its numbers are the defaults.
# A stage that is retried or sent back begins afresh, and may call its tools again.
type: multi_agent_workflow
stages:
  # `input` is by default the previous stage's output, and `output` the stage's name. A stage that reads {user_query}
  # also gets the user's files, the context blocks and the earlier conversation.
  # Consecutive stages with `parallel: true` run together.
  - {name: draft, agent: writer, input: "{user_query}", output: text}
  - name: check
    agent: reviewer
    input: ["{user_query}", "{text}"]
    # Reading a field, such as verdict.score, makes this output JSON. It also has `feedback`, or `content` if the stage
    # does more than review. A reply without the field is a failure of the stage.
    output: verdict
    # `on_fail` is by default the stage whose output was scored. It gets its earlier result and the feedback, and all
    # after it run again. When the retries are used up the turn ends, or goes on with `on_exhausted: continue`. Either
    # way the answer says that it did not pass.
    gate: {condition: verdict.score >= 7, on_fail: draft, max_retries: 2, on_exhausted: stop}
# The answer is the output of the last stage that does more than review, unless `output:` here names another. A stage
# counts as a review only if a field of its output is read and its gate sends another stage's work back. So after a last
# reviewer whose gate is prose for a model to judge, name the `output`.
error_handling: {stage_timeout: 60s, stage_retry: 1, pipeline_timeout: 300s}
