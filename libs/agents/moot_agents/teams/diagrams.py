"""A team as Mermaid text. Nodes have made-up ids and every label is escaped, so any name is safe."""

import re
from collections.abc import Iterator

from moot_agents.teams.agent_files import Agent
from moot_agents.teams.orchestrations import Autonomous, Discussion, Graph, Orchestration, Workflow
from moot_agents.teams.orchestrations.base import END
from moot_agents.teams.prose import how_often

_LONGEST_LABEL = 80


def diagram(orchestration: Orchestration, agents: dict[str, Agent]) -> str:
    names = {name: agent.display_name or name for name, agent in agents.items()}
    match orchestration:
        case Discussion():
            kind, lines = "sequenceDiagram", _discussion(orchestration)
        case Workflow():
            kind, lines = "flowchart TD", _workflow(orchestration, names)
        case Autonomous():
            kind, lines = "flowchart TD", _autonomous(orchestration, names)
        case Graph():
            kind, lines = "flowchart TD", _graph(orchestration, names)
        case _:
            kind, lines = "sequenceDiagram", _lead(orchestration, agents, names)
    return "\n    ".join([kind, *lines])


def _text(text: str) -> str:
    text = " ".join(text.split()) or "-"
    text = text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
    return re.sub(r"[^\w ,.=+/?!'\u00a1-\uffff-]", lambda char: f"#{ord(char[0])};", text)


def _arrow(source: str, target: str, label: str = "", line: str = "-->") -> str:
    return f'{source} {line}|"{_text(label)}"| {target}' if label else f"{source} {line} {target}"


def _box(node: str, *lines: str) -> str:
    return f'{node}["{"<br>".join(map(_text, dict.fromkeys(lines)))}"]'


def _lead(mode: Orchestration, agents: dict[str, Agent], names: dict[str, str]) -> Iterator[str]:
    lead = agents[mode.lead or next(iter(agents))]
    others = list(dict.fromkeys(name for name, _ in mode.named_agents() if name != lead.name))
    yield from ("actor user as User", f"participant lead as {_text(names[lead.name])}")
    yield from (f"participant a{index} as {_text(names[name])}" for index, name in enumerate(others))
    yield from ["participant tools as Tools"] * bool(lead.tools)
    yield "user->>lead: message"
    if others or lead.tools:
        yield "loop until it can answer"
        for index in range(len(others)):
            yield from (f"    lead->>a{index}: task", f"    a{index}-->>lead: result")
        if lead.tools:
            yield from (f"    lead->>tools: {_text(', '.join(lead.tools))}", "    tools-->>lead: result")
        yield "end"
    yield "lead-->>user: answer"


def _discussion(mode: Discussion) -> Iterator[str]:
    yield from ("actor user as User", f"participant router as Router, {mode.routing.strategy}")
    yield from (f"participant a{index} as {_text(role)}" for index, role in enumerate(mode.roles))
    yield from ("user->>router: message", f"loop at most {mode.routing.max_rounds} rounds")
    for index in range(len(mode.roles)):
        yield from (f"    router->>a{index}: the discussion so far", f"    a{index}-->>user: speaks")
    yield from (f"    Note over router: ends if {_text(rule.condition.written)}" for rule in mode.termination)
    yield "end"


def _workflow(mode: Workflow, names: dict[str, str]) -> Iterator[str]:
    ids = {stage.name: f"s{index}" for index, stage in enumerate(mode.stages)}
    yield from ('query(["user_query"])', 'answer(["Answer"])')
    exits = [("query", "")]
    for group in mode.groups:
        entries, exits = exits, []
        for stage in group:
            node = ids[stage.name]
            yield _box(node, stage.name, names[str(stage.agent)])
            yield from (_arrow(source, node, label) for source, label in entries)
            exits.append((f"{node}g", "pass") if stage.gate else (node, stage.output))
            if gate := stage.gate:
                yield _arrow(node, f'{node}g{{"{_text(gate.condition.written)}"}}', stage.output)
                yield _arrow(f"{node}g", ids[gate.on_fail], f"fail, at most {how_often(gate.max_retries)}", "-.->")
    yield from (_arrow(source, "answer", label) for source, label in exits)


def _autonomous(mode: Autonomous, names: dict[str, str]) -> Iterator[str]:
    reflect, human = mode.reflect_phase, mode.human_in_loop
    yield _arrow('query(["user_query"])', _box("plan", "Plan", f"at most {mode.plan_phase.max_subtasks} subtasks"))
    yield _box("execute", "Execute", names[str(mode.lead)])
    if human.enabled:
        yield _arrow("plan", _box("person", f"Ask the {human.approver}"), human.trigger.written)
        yield from (_arrow("person", "execute", "approved"), _arrow("person", "answer", "denied"))
    yield from (_arrow("plan", "execute"), _arrow("execute", 'reflect{"Reflect"}'))
    yield _arrow(
        "reflect", "plan", f"{reflect.replan_threshold.written}, at most {how_often(reflect.max_replans)}", "-.->"
    )
    yield _arrow("reflect", 'answer(["Answer"])')


def _graph(mode: Graph, names: dict[str, str]) -> Iterator[str]:
    ids = {name: f"n{index}" for index, name in enumerate(mode.nodes)} | {END: "answer"}
    yield _arrow('query(["user_query"])', ids[mode.entry])
    for name, node in mode.nodes.items():
        yield _box(ids[name], name, names[node.agent] if node.agent else f"{node.function}()")
    yield f'answer(["{_text(mode.output)}"])'
    for name, edge in mode.edges.items():
        yield from (_arrow(ids[name], ids[target], label) for target, label, _ in edge.targets())
