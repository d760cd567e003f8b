"""The coordinator service: it runs turns, and the tools that a team offers as forms."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

from moot_agents.language import user_language
from moot_agents.models.catalogue import find_model, why_no_model
from moot_agents.models.client import ModelClient
from moot_agents.models.prefix import Prefix
from moot_agents.runs.direct_call import run_directly
from moot_agents.runs.run import Outside
from moot_agents.runs.sandbox import may_have_effects, may_run
from moot_agents.team_code.calls import TeamCodes
from moot_agents.teams.team import Team
from moot_agents.tools.context import Runtime
from moot_agents.workers.worker import WorkerHost, load_teams, models_of
from moot_bus.bus import Bus
from moot_bus.errors import MootError, Refused
from moot_bus.route_changes import roll_back, set_route
from moot_bus.routes import POLL_S
from moot_bus.service import Offer, Options, Service
from moot_bus.settings import DataFolder
from moot_contracts.events import ActionComplete, ActionFailed
from moot_contracts.http import DEFAULT_TEAM
from moot_contracts.requests import RUN_ACTION, ActionResult, RunAction
from moot_contracts.subjects import DEFAULT_RELEASE
from moot_coordinator.settings import CoordinatorSettings
from moot_coordinator.turn import take_turn
from moot_log.log import Log

SETTING = "USE_MULTI_AGENT"
_RELEASE = "solo"

logger = logging.getLogger("moot.models")

_LANGUAGES = ("en", "zh-Hans", "zh-Hant")


def with_multi_agent_switch(coordinator: Service) -> Service:
    """Chooses the default team's full or single-agent release at start, by a route that `moot route` can overrule."""

    @contextlib.asynccontextmanager
    async def service(bus: Bus, options: Options) -> AsyncIterator[Offer]:
        wanted = CoordinatorSettings.read().use_multi_agent if options.release == DEFAULT_RELEASE else None
        async with coordinator(bus, options) as offer:
            history = bus.routes.table.routes.get(DEFAULT_TEAM)
            if wanted is False and not (history and history[-1].running):  # A restart must not end a canary.
                if DEFAULT_TEAM not in offer.releases.get(_RELEASE, {}):
                    raise MootError(f"{SETTING} is false, but team {DEFAULT_TEAM} has no release {_RELEASE}: unset it")
                await set_route(bus, [], DEFAULT_TEAM, {_RELEASE: 100}, SETTING, force=True)
            elif wanted and history and history[-1].by == SETTING and not history[-1].rollback:
                await roll_back(bus, [], DEFAULT_TEAM, SETTING, force=True)
            else:
                yield offer
                return
            # The stack is ready only once the gateway has had time to read the route.
            await asyncio.sleep(2 * POLL_S)
            yield offer

    return service


@with_multi_agent_switch
@contextlib.asynccontextmanager
async def service(bus: Bus, options: Options) -> AsyncIterator[Offer]:
    settings = CoordinatorSettings.read()
    teams = list(load_teams(options))
    if (settings.model_sonnet or settings.model_haiku) and (fix := why_no_model()):
        logger.warning("the model that is named cannot be called, so teams give reference answers: %s", fix)
    async with (
        ModelClient.configured(models_of(team for _, team in teams)) as models,
        WorkerHost.working(bus, "coordinator", take_turn, Outside(models, options.data)) as host,
    ):
        await asyncio.gather(*(serve_team(bus, host, release, team) for release, team in teams))
        for release, team in teams:
            if models and release == options.release and wants_warming(team):
                bus.spawn(warm(models, team))
        yield host.offer(options.release)


async def serve_team(bus: Bus, host: WorkerHost, release: str, team: Team) -> None:
    worker = host.worker

    async def act(request: RunAction) -> ActionResult:
        place = worker.workplace
        return await run_action(
            place.log, worker.teams[release, team.name], request, place.code, release, data=place.outside.data
        )

    if await host.serve(release, team):
        await bus.answer(RUN_ACTION.for_team(team.name), release, act)


def wants_warming(team: Team) -> bool:
    # Unless asked, not for a compatible provider, which may charge for a call that caches nothing.
    chosen, provider = CoordinatorSettings.read().warm_cache, find_model(team.lead.model).provider
    wanted = provider.host == "api.anthropic.com" if chosen is None else chosen
    return team.spec.warm_cache and wanted and provider.speaks_messages and provider.is_set_up


async def warm(models: ModelClient, team: Team) -> None:
    """Have the model cache the lead's prompt before the first user waits for it."""
    model = find_model(team.lead.model)
    prefix = Prefix.of(model.id, team.lead, team.toolbox(team.lead))
    try:
        await models.warm(prefix.fields | {"messages": [{"role": "user", "content": "."}]}, model)
    except Exception as error:
        logger.warning("the prompt of %s could not be cached: %s", team.name, error)


async def run_action(
    log: Log,
    team: Team,
    request: RunAction,
    codes: TeamCodes | None = None,
    release: str = DEFAULT_RELEASE,
    *,
    data: DataFolder | None = None,
) -> ActionResult:
    if request.tool not in team.spec.actions or request.tool not in team.tools:
        raise Refused("unknown_action", f"the team {team.name} has no form named {request.tool}")

    async with log.open(request.conversation_id) as conversation:
        state = conversation.state
        if state.team != team.name:
            raise Refused("not_found", "there is no such conversation")

        async def connect() -> Bus:
            return log.bus

        language = request.language if request.language in _LANGUAGES else user_language(state)
        tool, timeout_s = team.tools[request.tool], team.spec.limits.handover_timeout
        if not may_run(state, tool):
            raise Refused("conflict", f"{tool.name} may have an effect outside this sandbox: fork again, and name it")
        runtime = Runtime(
            connect,
            conversation.write,
            lambda _: None,
            timeout_s,
            data=data,
            has_effects=may_have_effects(state, tool.name),
        )
        by = state.stranger(request.by)
        try:
            output = await run_directly(
                team, tool, request.input, runtime, state.user_id, conversation.id, language, codes, state.context, by
            )
        except Refused as refusal:
            if refusal.code in ("tool_failed", "tool_crashed"):
                failed = ActionFailed(tool_name=tool.name, release=release, by=request.by)
                with contextlib.suppress(MootError):
                    await conversation.write(lambda draft: draft.add(failed))
            raise
        done = ActionComplete(tool_name=tool.name, input=request.input, output=output, release=release, by=request.by)
        (stored,) = await conversation.write(lambda draft: draft.add(done))
    return ActionResult(seq=stored.seq, output=output)
