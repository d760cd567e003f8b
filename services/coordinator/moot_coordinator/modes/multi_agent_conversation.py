"""Agents take turns to speak, in front of the user, until a condition holds or the rounds are used."""

from moot_agents.teams import prose, schemas
from moot_agents.teams.orchestrations import Discussion
from moot_agents.teams.orchestrations.base import END, ROUTER
from moot_contracts.base import Json
from moot_coordinator.director import Director, Stopped, directed
from moot_coordinator.tasks import background, instruction, joined, tagged
from moot_log.decisions.closing import Ending


@directed
async def answer(director: Director) -> Ending:
    run, mode = director.run, director.run.team.orchestration
    assert isinstance(mode, Discussion)
    said: list[Json] = []
    for number in range(1, mode.routing.max_rounds + 1):
        if (role := await _next_speaker(director, mode, said)) == END:
            return Ending() if said else run.failure("step_failed", "the routing ended before anyone had spoken")
        seen = [each for each in said if role in mode.shared_state.visible_to or each["role"] == role]
        floor = instruction("speak", role=role, roles=", ".join(mode.roles), round=number, most=mode.routing.max_rounds)
        agent = run.team.agents[mode.agent_of(role)]
        await director.say(f"heading:{number}", f"**{agent.display_name if role == agent.name else role}**")
        task = joined(background(run), _transcript(director, seen), floor)
        text = await director.ask(f"round:{number}", agent.name, task, speaks=True, files=True)
        said.append({"role": role, "content": text})
        if await _is_over(director, mode, said):
            return Ending()
    # With nothing else to reach, using the rounds is how it was meant to end.
    return Ending("max_turns") if mode.has_goal else Ending()


async def _next_speaker(director: Director, mode: Discussion, said: list[Json]) -> str:
    routing, key, values = mode.routing, f"route:{len(said) + 1}", _values(director, mode, said, len(said) + 1)
    in_order = mode.roles[(mode.roles.index(said[-1]["role"]) + 1) % len(mode.roles) if said else 0]
    if routing.strategy == "llm_based" and len(mode.roles) > 1:
        agents = director.run.team.agents
        cast = {
            role: agents[mode.agent_of(role)].description or agents[mode.agent_of(role)].prompt[:300]
            for role in mode.roles
        }
        task = joined(tagged("context", cast, "participants"), _transcript(director, said))
        try:
            return str(
                (await director.ask(key, ROUTER, task, schema=schemas.record(next={"enum": mode.roles})))["next"]
            )
        except Stopped as stopped:
            if stopped.is_final:
                raise
    elif routing.strategy == "rule_based":
        material = joined(tagged("context", values["round"], "next_round"), _transcript(director, said))
        for index, rule in enumerate(routing.rules):
            holds = not rule.when or (await director.holds(f"{key}:{index}", rule.when, values, material, False))[0]
            # "Nothing new is being said" is true of a discussion that has not begun.
            if holds and (said or rule.next != END):
                return rule.next
    elif routing.strategy == "function_based" and (name := routing.function):
        state = values | {"messages": said, "roles": mode.roles}
        chosen = await director.call(key, name, director.run.team.code[name], state)
        if chosen not in (*mode.roles, END, None):
            cause = f"{name} returned {chosen!r}: return one of {', '.join(mode.roles)}, or None to end"
            raise Stopped(director.run.failure("step_failed", cause))
        return str(chosen or END)
    return in_order


async def _is_over(director: Director, mode: Discussion, said: list[Json]) -> bool:
    values = _values(director, mode, said, len(said))
    if mode.has_goal:
        # Reaching the limit ends the discussion in any case, and must not pass for reaching the goal.
        values["max_rounds"] += len(said) == mode.routing.max_rounds
    alone = len({each["role"] for each in said}) < min(2, len(mode.roles))
    for index, condition in enumerate(rule.condition for rule in mode.termination):
        if alone and condition.question and prose.mentions("consensus", condition.question):
            if condition.join == "and" or not condition.expression:
                continue
            condition = condition.model_copy(update={"question": None})
        if (await director.holds(f"end:{len(said)}:{index}", condition, values, _transcript(director, said), False))[0]:
            return True
    return False


def _values(director: Director, mode: Discussion, said: list[Json], number: int) -> Json:
    last = said[-1] if said else {"role": "", "content": ""}
    return {
        "user_query": director.run.task,
        "round": number,
        "max_rounds": mode.routing.max_rounds,
        "last_speaker": last["role"],
        "last_message": last["content"],
    }


def _transcript(director: Director, said: list[Json]) -> str:
    return joined(
        tagged("request", director.run.task), *(tagged("message", each["content"], each["role"]) for each in said)
    )
