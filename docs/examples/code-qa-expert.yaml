# Another expert for the code team is one node and one route. Make a copy with `moot team new my-qa --from code-qa`.
# Write agents/security.md, add a row for it to the table of routes in agents/orchestrator.md, and merge this into
# `orchestration:` in team.yaml.
state:
  next_agent: {enum: [retrieval, analysis, security, synthesize, end]}
nodes:
  security: {agent: security, writes: [analysis_results]}
edges:
  orchestrator:
    cases: {security: security}   # beside the other cases
  security: synthesizer
