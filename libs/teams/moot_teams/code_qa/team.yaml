name: code-qa
description: Answers questions about a folder of source code, and cites the lines.
public: false
context: []
orchestration:
  type: graph
  state:
    intent:
      type: string
      description: locate, explain, review or other.
    next_agent:
      enum: [retrieval, analysis, synthesize, end]
    reason:
      type: string
      description: Why that route, in one sentence.
    subtasks:
      type: array
      description: Searches for retrieval, or questions for an expert.
    searches: {type: array, reducer: append}
    rounds: {type: integer}
    retrieved_chunks: {type: array, items: {type: object}, reducer: append}
    analysis_results: {type: array, reducer: append}
    final_answer: {type: string}
    error_message: {type: string}
  nodes:
    orchestrator: {agent: orchestrator, writes: [intent, next_agent, reason, subtasks]}
    retrieval:
      function: retrieve
      writes: [retrieved_chunks, searches, rounds, error_message]
      timeout: 8m # The first search of a large folder has to index it.
    analysis: {agent: analyst, writes: [analysis_results], timeout: 2m}
    synthesizer: {agent: synthesizer, writes: [final_answer], timeout: 2m}
    decline: {function: decline, writes: [final_answer]}
  entry: orchestrator
  edges:
    orchestrator:
      switch: next_agent
      cases: {retrieval: retrieval, analysis: analysis, synthesize: synthesizer, end: decline}
    retrieval:
      # An orchestrator that never stops searching still leaves the user with an answer.
      - {when: "rounds >= 4", next: analysis}
      - {next: orchestrator}
    analysis: synthesizer
    synthesizer: END
    decline: END
  output: final_answer
  max_steps: 12
