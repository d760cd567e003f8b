"""From an order to the end of its run: claim it, work on it while it is ours, and close it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import partial

from moot_agents.crew.members import member_agent
from moot_agents.phrases import phrase
from moot_agents.runs.run import Run, RunLost, Suspended, Workplace
from moot_agents.runs.speaker import say
from moot_agents.teams.team import Team
from moot_bus.errors import Refused, Unavailable
from moot_bus.orders import Delivery, Disposition, Done, Lost
from moot_contracts import subjects
from moot_contracts.events import Event, RunClaimed, RunOrdered, parse_event
from moot_log.commits import decode
from moot_log.conversation import TURN_POSITION, Conversation
from moot_log.decisions.approvals import suspend_run
from moot_log.decisions.claims import MAX_IDLE_CLAIMS, claim_run, is_wanted
from moot_log.decisions.closing import Ending, close_run, end_turn
from moot_log.decisions.ordering import start_turn
from moot_log.decisions.tasks import end_task
from moot_log.decisions.waking import wake_member
from moot_log.draft import Draft
from moot_log.state import State, is_task

logger = logging.getLogger("moot.runs")

Work = Callable[[Run], Awaitable[Ending]]

_UNFINISHED = ("budget", "max_turns", "timeout")


class Worker:
    def __init__(self, workplace: Workplace, work: Work) -> None:
        self.workplace, self._work = workplace, work
        self.teams: dict[tuple[str, str], Team] = {}
        """By release and name."""

    async def handle(self, delivery: Delivery) -> Disposition:
        log, stored = self.workplace.log, delivery.commit
        records = (await decode(stored.position, stored.data, log.blobs)).records
        order = next((parse_event(each) for each in reversed(records) if each["type"] == "run_ordered"), None)
        if not isinstance(order, RunOrdered) or order.run_id is None or (order.release, order.team) not in self.teams:
            return Done()
        turn_position = None if order.turn_id in (order.run_id, None) else int(stored.headers.get(TURN_POSITION, 0))
        async with log.watch(subjects.conversation_of(stored.subject), stored.position, turn_position) as conversation:
            if is_wanted(conversation.state, order.run_id, order.seq):
                if run := await self._claim(conversation, order, delivery.count):
                    await self._while_held(run)
                    await log.snapshot_if_due(conversation)
                if is_wanted(conversation.state, order.run_id, order.seq):
                    return Lost()
        return Done()

    async def _claim(self, conversation: Conversation, order: RunOrdered, delivery: int) -> Run | None:
        team, state = self.teams[order.release, order.team], conversation.state.run(order.run_id)
        assert state
        name = state.start.agent_name if state.start else team.lead.name
        agent = member_agent(team, conversation.state, state.id) if is_task(state.id) else team.agents.get(name)
        routes = self.workplace.log.bus.routes
        claim = RunClaimed(
            order=order.seq,
            delivery=delivery,
            holder=secrets.token_hex(8),
            release=order.release,
            team_hash=team.hash,
            agent_name=name,
        )

        def decide(current: State) -> list[Event]:
            draft = Draft(current)
            if claim_run(draft, state.id, claim) and state.start is None:
                start_turn(draft, order.release, team.spec.limits.max_budget_usd)
            if current.crew and draft.events:
                wake_member(draft, partial(routes.release, "specialists", conversation.id, team.name))
            return draft.events

        try:
            claimed = await conversation.append(decide)
        except Refused as refusal:
            if refusal.code == "not_found":
                return None
            raise Unavailable("NATS", str(refusal)) from refusal
        return Run(self.workplace, conversation, state.id, claim.holder, team, agent or team.lead) if claimed else None

    async def _while_held(self, run: Run) -> None:
        """A cancel, a deadline or a takeover is an event, and stops the work wherever it is."""
        working = asyncio.create_task(self._finish(run))
        lost = asyncio.create_task(run.conversation.until(lambda state: not run.is_held(state)))
        try:
            await asyncio.wait([working, lost], return_when=asyncio.FIRST_COMPLETED)
        finally:
            working.cancel()
            lost.cancel()
            await asyncio.wait([working])
        if not working.cancelled() and (error := working.exception()) and not isinstance(error, RunLost):
            raise error

    async def _finish(self, run: Run) -> None:
        # A turn's own time counts from its claim: a stack that was off overnight still answers.
        deadline = run.state.deadline or time.time() + run.team.spec.limits.timeout
        while True:
            try:
                ending = await self._attempt(run, deadline)
                return await run.write(partial(_close, run=run, ending=ending))
            except Suspended as waiting:
                # If a decision has just been made, this adds nothing, and the work goes on.
                release = run.release("coordinator")
                await run.write(partial(suspend_run, run_id=run.id, decision_ids=waiting.decision_ids, release=release))

    async def _attempt(self, run: Run, deadline: float) -> Ending:
        if run.state.idle_claims > MAX_IDLE_CLAIMS:
            return run.failure("stuck", f"claimed {run.state.idle_claims} times with no progress")
        if run.state.agent != run.agent.name:
            return run.failure("release_changed", f"the team no longer has the agent {run.state.agent}")
        try:
            async with asyncio.timeout(deadline - time.time()) as limit:
                return await self._work(run)
        except (RunLost, Suspended, Unavailable):
            raise
        except Exception as error:
            if limit.expired():
                return Ending("timeout", output=run.unfinished_text() or None)
            logger.exception("a run of %s failed", run.agent.name)
            return run.failure("internal_error", f"{type(error).__name__}: {error}"[:500])


def _close(draft: Draft, run: Run, ending: Ending) -> None:
    if is_task(run.id):
        return end_task(draft, run.id, ending, run.release("coordinator"), partial(run.release, "specialists"))
    if draft.run(run.id).start:
        return close_run(draft, run.id, ending)
    if ending.reason in _UNFINISHED:
        say(draft, run, phrase(ending.reason, run.language))
    return end_turn(draft, ending, run.release("coordinator"))
