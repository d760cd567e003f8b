# Nodes read and write a typed state. This goes under `orchestration:` in team.yaml, and its numbers are the defaults.
type: graph
state:
  enough: {type: boolean}
  found: {type: array, reducer: append}     # JSON Schema's type, enum, items and properties; also `default`
  answer: {type: string}
nodes:
  # A function is `def name(state)` or `def name(ctx, state)` in tools.py, plain or async, and returns a dict of its
  # `writes`. Any other field, or a wrong type, ends the turn with an error. It may run again if its worker dies.
  # `retrieve`, unless you define it, puts up to five passages of the knowledge in the first array that it writes.
  search: {function: retrieve, writes: [found], timeout: 60s}
  # An agent is sent the state, and returns its `writes` as JSON. An array with no `items` holds strings.
  weigh: {agent: reviewer, reads: [user_query, found], writes: [enough]}
  # One that writes only the `output`, and leads to END, streams plain text instead.
  write: {agent: writer, writes: [answer]}
entry: search
edges:
  search: [{when: len(found) > 0, next: weigh}, {next: END}]
  weigh: {switch: enough, cases: {true: write}, default: END}
  write: END
output: answer
max_steps: 25
