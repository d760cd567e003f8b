name: report
description: Turns rough notes into a one-page report that has passed a review.
orchestration:
  type: multi_agent_workflow
  stages:
    - name: outline
      agent: analyst
      input: "{user_query}"
      output: points
    - name: draft
      agent: writer
      input: ["{user_query}", "{points}"]
      output: text
    - name: review
      agent: reviewer
      input: ["{user_query}", "{text}"]
      output: verdict
      gate:
        condition: verdict.score >= 7
        on_fail: draft
        max_retries: 2
  error_handling:
    stage_timeout: 60s
    stage_retry: 1
    pipeline_timeout: 300s
