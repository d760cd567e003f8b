name: triage
description: Sorts a support ticket, gives it a priority by fixed rules, and drafts the reply.
orchestration:
  type: graph
  state:
    kind: {enum: [bug, billing, question]}
    blocked: {type: boolean, description: Whether the customer cannot work at all.}
    notes: {type: array, reducer: append, description: Facts that the reply needs.}
    reply: {type: string}
  nodes:
    sort: {agent: sorter, writes: [kind, blocked, notes]}
    prioritise: {function: prioritise, writes: [notes]}
    respond: {agent: responder, writes: [reply]}
  entry: sort
  edges:
    sort:
      switch: kind
      cases: {bug: prioritise, billing: prioritise, question: respond}
    prioritise: respond
    respond: END
  output: reply
  max_steps: 5
