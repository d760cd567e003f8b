"""What a team does, as rows for its documents."""

from dataclasses import dataclass, field

from moot_agents.teams import prose
from moot_agents.teams.orchestrations import Autonomous, Discussion, Graph, SingleAgent, Workflow
from moot_agents.teams.orchestrations.team import LeaderAndCrew
from moot_agents.teams.team import Team

_PARTIAL = "The best result so far is handed in, marked unfinished."


@dataclass
class Behaviour:
    summary: str = ""
    limits: list[tuple[str, object]] = field(default_factory=list)
    routing: list[tuple[str, str, str]] = field(default_factory=list)
    errors: list[tuple[str, str]] = field(default_factory=list)
    endings: list[tuple[str, str]] = field(default_factory=list)


def describe_behaviour(team: Team) -> Behaviour:
    match mode := team.orchestration:
        case Discussion():
            own = _discussion(mode)
        case Workflow():
            own = _workflow(mode)
        case Autonomous():
            own = _autonomous(mode)
        case Graph():
            own = _graph(mode)
        case LeaderAndCrew():
            own = _crew(team, mode)
        case _:
            own = _led(team)
    limits, lead = team.spec.limits, team.lead
    own.limits += [
        ("Time for a turn", f"{limits.timeout:g} s"),
        ("Budget for a turn", f"US$ {limits.max_budget_usd:.4g}"),
    ]
    tool_error = (
        "The turn ends with an error." if lead.stop_on_tool_error else "The model is told, and may try another way."
    )
    own.errors += [
        ("A tool fails", tool_error),
        (
            "The model fails",
            f"It is retried {prose.how_often(lead.model_retries)}, as is the fallback model. Then the user is told.",
        ),
        ("The time or the budget runs out", _PARTIAL),
        ("A worker dies", "Another goes on from the log. Finished steps are not done again."),
    ]
    own.endings += [
        ("The time runs out", "timeout"),
        ("The budget is used", "budget"),
        ("Somebody cancels", "cancelled"),
    ]
    return own


def _led(team: Team) -> Behaviour:
    mode, lead = team.orchestration, team.lead
    most = min(team.spec.limits.max_turns, lead.max_turns or team.spec.limits.max_turns)
    goals = [rule.condition.question for rule in mode.execution.termination] if isinstance(mode, SingleAgent) else []
    return Behaviour(
        f"{lead.name} answers the user, calling what it needs.",
        [(f"Model calls of {lead.name}", most)],
        [("User", "always", lead.name), *((lead.name, "it chooses to", name) for name in team.toolbox(lead))],
        endings=[
            (f"{lead.name} gives a final answer", "completed"),
            *((f"{lead.name} judges that: {goal}", "completed") for goal in goals if goal),
            (f"It still wants tools after {most} model calls", "max_turns"),
        ],
    )


def _crew(team: Team, mode: LeaderAndCrew) -> Behaviour:
    own = _led(team)
    own.summary = f"{team.lead.name} answers the user, and hires sub-agents that go on working between its turns."
    own.limits += [
        ("Tools that a role may have", ", ".join(mode.tools) or "none"),
        ("Sub-agents at a time", mode.max_agents),
        ("Model calls in a sub-agent's task", mode.max_rounds),
        ("Wait for an answer", f"{mode.question_timeout:g} s"),
        ("Budget for the conversation", f"US$ {mode.max_total_usd:.4g}"),
    ]
    return own


def _discussion(mode: Discussion) -> Behaviour:
    routing, most = mode.routing, mode.routing.max_rounds
    in_order = "the next in this order: " + ", ".join(mode.roles)
    rows = {
        "round_robin": [("always", in_order)],
        "llm_based": [(f"a model chooses. {routing.router_prompt}", ", ".join(mode.roles))],
        "function_based": [(f"`{routing.function}` in tools.py chooses", ", ".join(mode.roles))],
        "rule_based": [(rule.when.meaning() if rule.when else "otherwise", rule.next) for rule in routing.rules]
        + [("no rule applies", in_order)],
    }[routing.strategy]
    return Behaviour(
        f"agents take turns to speak. These see all that is said: {', '.join(mode.shared_state.visible_to)}.",
        [("Rounds", most)],
        [("Any speaker", when, to) for when, to in rows],
        [
            ("The router gives no usable choice", "The next in order speaks."),
            ("A speaker fails", "The discussion ends there, and says why."),
        ],
        [(rule.condition.meaning(), "completed") for rule in mode.termination if not mode.is_limit(rule.condition)]
        + [(f"{most} rounds are used", "max_turns" if mode.has_goal else "completed")],
    )


def _workflow(mode: Workflow) -> Behaviour:
    handling, names = mode.error_handling, [", ".join(stage.name for stage in group) for group in mode.groups]
    own = Behaviour(
        "stages run in order, and a gate may send work back.",
        [("Time for a stage", f"{handling.stage_timeout:g} s"), ("Retries of a stage", handling.stage_retry)],
        [("User", "always", names[0])],
        [
            (
                "A stage fails, times out or gives unusable output",
                f"It is retried {prose.how_often(handling.stage_retry)}. {_PARTIAL}",
            )
        ],
        [("The last stage is done", "completed")],
    )
    for group, following in zip(mode.groups, [*names[1:], "Answer"], strict=True):
        for stage in group:
            own.routing.append((stage.name, stage.gate.condition.meaning() if stage.gate else "always", following))
            if gate := stage.gate:
                own.routing.append(
                    (stage.name, f"otherwise, at most {prose.how_often(gate.max_retries)}", gate.on_fail)
                )
                then = _PARTIAL if gate.on_exhausted == "stop" else "The work goes on, and the answer says so."
                own.errors.append((f"The gate of {stage.name} keeps failing", then))
                own.endings += [(f"The gate of {stage.name} keeps failing", "max_turns")] * (
                    gate.on_exhausted == "stop"
                )
    return own


def _autonomous(mode: Autonomous) -> Behaviour:
    reflect, human = mode.reflect_phase, mode.human_in_loop
    asking = [("Plan or reflection", human.trigger.meaning(), f"the {human.approver}, for approval")] * human.enabled
    return Behaviour(
        f"work is planned, carried out by {mode.lead}, reflected on, and planned again if it falls short.",
        [
            ("Subtasks in a plan", mode.plan_phase.max_subtasks),
            ("Time for a subtask", f"{mode.execute_phase.per_subtask_timeout:g} s"),
            ("New plans", reflect.max_replans),
        ],
        [
            ("User", "always", "Plan"),
            *asking,
            ("Plan", "in parallel" if mode.execute_phase.parallel_execution else "one by one", "Subtasks"),
            ("Subtasks", "always", "Reflection"),
            ("Reflection", reflect.replan_threshold.meaning(), "Plan"),
            ("Reflection", "otherwise", "Answer"),
        ],
        [
            ("A subtask fails or times out", "It is noted as unfinished, and the others go on."),
            ("A plan or a reflection is unusable", "It is asked for once more. Then the turn ends with an error."),
        ],
        [
            ("The result will do", "completed"),
            (f"It still falls short after {reflect.max_replans} new plans", "max_turns"),
        ]
        + [("Approval is denied, or expires", "completed")] * human.enabled,
    )


def _graph(mode: Graph) -> Behaviour:
    edges = [
        (name, f"{edge.switch} is {label}" if at[0] == "cases" else label or "always", target)
        for name, edge in mode.edges.items()
        for target, label, at in edge.targets()
    ]
    return Behaviour(
        f"nodes write a shared state, and `{mode.output}` is the answer.",
        [
            ("Steps", mode.max_steps),
            *((f"Time for {name}", f"{node.timeout:g} s") for name, node in mode.nodes.items()),
        ],
        [("User", "always", mode.entry), *edges],
        [
            ("An agent's reply does not fit its fields", "It is asked once more. Then the turn ends with an error."),
            ("A function raises, or writes another's field", "The turn ends with an error."),
        ],
        [("An edge leads to END", "completed"), (f"{mode.max_steps} steps are used", "max_turns")],
    )
