"""Canaries on a real NATS: several judges, restarts, backups, people and workers that go."""

import asyncio
import contextlib
import itertools

import pytest

from moot_audit.exporting import Selection, as_json_lines
from moot_audit.importing import import_export
from moot_bus import routes
from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_bus.route_canaries import advance, list_canaries, reject, start_canary, stop_canary
from moot_bus.route_changes import roll_back, set_route, whole_history
from moot_bus.settings import NatsAccess
from moot_contracts import events as e
from moot_contracts.canaries import CanaryPlan
from moot_contracts.subjects import SANDBOX
from moot_contracts.workers import Announcement
from moot_followup.canary.judge import Evidence
from moot_followup.canary.watching import Canaries
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.messages import accept_message
from moot_log.log import Log
from tests.support.record import wipe

FIGURES = Evidence(CanaryPlan()).figures()


class Firm:
    """It stands for the roster too. Its judges look only when they are told to."""

    def __init__(self, bus):
        self.bus, self.log, self.numbers = bus, Log(bus), itertools.count()
        self.live = {(service, each) for service in ("coordinator", "specialists") for each in ("stable", "v1", "v2")}

    def workers(self):
        process = {"worker_id": "w", "pid": 1, "host": "h", "teams": {"shop": "x", "club": "y"}}
        return [Announcement(service=service, release=release, **process) for service, release in self.live]

    def judge(self, patience_s=1000):
        return Canaries(self.log, self, patience_s)

    async def look(self, *judges):
        await self.bus.routes.refresh()
        await asyncio.gather(*(each.catch_up() for each in judges or [self.judge()]))
        await self.bus.routes.refresh()
        return (await list_canaries(self.bus, self.bus.routes.table))[0]

    async def start(self, target="shop", release="v2", **plan):
        plan = CanaryPlan(**{"steps": [25, 50], "conversations": 4, "step_minutes": 0} | plan)
        return await start_canary(self.bus, self.workers(), target, release, plan, "ann")

    async def set(self, target="shop", **weights):
        return await set_route(self.bus, self.workers(), target, weights, "bob")

    async def roll_back(self):
        return (await roll_back(self.bus, self.workers(), "shop", "bob")).weights

    async def serve(self, release, count, *, fails=False, ends=True, kind="conv"):
        """New conversations that the route sends to a release."""

        def rule(draft):
            draft.add(e.ConversationCreated(user_id="u", team="shop"))
            accept_message(draft, e.UserMessage(message_id="m", content="Hi"), release)
            if fails:
                error = e.ToolError(tool_name="till", tool_use_id="t", duration_ms=1, code="failed", message="")
                draft.add(error, run_id=draft.turn.id)
            if ends:
                end_turn(draft, Ending(), release)

        await self.bus.routes.refresh()
        ids = (f"{kind}_{number}" for number in self.numbers)
        drawn = (each for each in ids if self.bus.routes.release("coordinator", each, "shop") == release)
        for conversation_id in itertools.islice(drawn, count):
            async with self.log.open(conversation_id) as conversation:
                await conversation.write(rule)

    async def history(self):
        await self.bus.routes.refresh()
        return await whole_history(self.bus, "shop", self.bus.routes.table.routes["shop"])


@contextlib.asynccontextmanager
async def connected(nats_server):
    async with Bus.connect(NatsAccess((nats_server.url,)), "test") as bus:
        yield Firm(bus)


@pytest.fixture(autouse=True)
def _no_wait_for_other_processes(monkeypatch):
    monkeypatch.setattr("moot_bus.route_changes._SEEN_S", 0)


@pytest.fixture
async def firm(nats_server):
    async with connected(nats_server) as firm:
        yield firm


async def test_two_judges_take_each_step_once_and_a_rollback_then_undoes_the_whole_canary(firm):
    await firm.set(v1=1)
    assert await firm.start() == await firm.start()
    judges = firm.judge(), firm.judge()
    for step in range(2):
        await firm.serve("v2", 2)
        waiting = await firm.look(*judges)
        assert (waiting.canary.step, waiting.progress.waits_for) == (step, "conversations")
        await firm.serve("v1", 3)
        last = await firm.look(*judges)

    assert (last.canary.status, last.by, last.canary.figures[0].canary.of) == ("promoted", "canary", 4)
    shares = [{"v1": 1}, {"v1": 75, "v2": 25}, {"v1": 50, "v2": 50}, {"v2": 100}]
    assert [each.weights for each in await firm.history()] == shares
    assert [await firm.roll_back(), await firm.roll_back()] == [{"v1": 1}, {}]


async def test_two_judges_roll_back_once_and_record_the_figures(firm):
    await firm.set(v1=1)
    await firm.start(conversations=99)
    await firm.serve("v2", 20, fails=True, kind=SANDBOX)
    await firm.serve("v1", 6)
    assert (await firm.look()).canary.is_running
    await firm.serve("v2", 2, fails=True)
    canary = (await firm.look(firm.judge(), firm.judge())).canary

    figure = next(each for each in canary.figures if each.measure == canary.cause)
    assert (canary.status, canary.cause, figure.detail) == ("rolled_back", "tool_failures", "till")
    assert (figure.canary.bad, figure.canary.of, figure.incumbent.bad, figure.incumbent.of) == (2, 2, 0, 6)
    assert figure.evidence >= figure.limit
    assert [(each.weights, each.rollback) for each in (await firm.history())[2:]] == [({"v1": 1}, True)]
    assert firm.bus.routes.was_rolled_back("v2", canary.started_at, "coordinator", "shop")


async def test_the_evidence_outlasts_a_restart_and_a_backup(nats_server, tmp_path):
    async with connected(nats_server) as firm:
        await firm.start(conversations=99)
        await firm.serve("stable", 3)
        await firm.serve("v2", 2, fails=True)
        before = (await firm.look()).progress.figures
        (backup := tmp_path / "backup").write_bytes(b"".join([x async for x in as_json_lines(firm.log, Selection())]))
    wipe(nats_server)
    async with connected(nats_server) as later:
        await import_export(later.log, backup)
        assert (await later.look(judge := later.judge())).progress.figures == before
        later.numbers = firm.numbers
        await later.serve("v2", 1, fails=True)
        assert (await later.look(judge)).canary.cause == "tool_failures"


async def test_a_route_that_a_person_sets_ends_the_canary_and_no_late_verdict_changes_it(firm):
    await firm.set(v1=1)
    judged = await firm.start()
    await firm.serve("v2", 1)
    await firm.look()
    pinned = await firm.set(**judged.weights)
    assert (pinned.canary.status, pinned.canary.figures[0].canary.of) == ("replaced", 1)
    assert await advance(firm.bus, "shop", judged, []) == await reject(firm.bus, "shop", judged, "cost", []) == pinned
    await firm.set(stable=1)
    assert [await firm.roll_back(), await firm.roll_back()] == [judged.weights, {"v1": 1}]


async def test_stopping_twice_goes_no_further_back_and_never_stops_a_later_canary(firm):
    await firm.set(v1=1)
    first = await firm.start()
    await advance(firm.bus, "shop", first, [])
    stopped = await stop_canary(firm.bus, "shop", "bob")
    assert (stopped.weights, stopped.canary.status, stopped.by) == ({"v1": 1}, "stopped", "bob")
    with pytest.raises(Refused, match="not running"):
        await stop_canary(firm.bus, "shop", "bob")
    await firm.start()
    with pytest.raises(Refused, match="not running"):
        await stop_canary(firm.bus, "shop", "bob", first.canary.id)
    assert (await firm.roll_back(), (await firm.look()).canary.status) == ({"v1": 1}, "stopped")


async def test_a_canary_that_loses_one_of_its_services_is_rolled_back_unless_the_incumbent_has_too(firm):
    await firm.start()
    firm.live -= {("specialists", "v2")}
    assert (await firm.look()).progress.waits_for == "canary_worker"
    firm.live -= {("coordinator", "stable")}
    assert (await firm.look(firm.judge(patience_s=0))).progress.waits_for == "incumbent_worker"
    firm.live |= {("coordinator", "stable")}
    assert (await firm.look(firm.judge(patience_s=0))).canary.cause == "no_worker"


async def test_a_release_with_only_specialists_is_not_missed_as_a_coordinator(firm):
    firm.live -= {("coordinator", "v2")}
    assert (await firm.start()).lacks == {"v2": ["coordinator"]}
    assert (await firm.look(firm.judge(patience_s=0))).progress.waits_for == "conversations"


async def test_turns_that_never_end_roll_the_canary_back(firm):
    await firm.start(stall_seconds=1e-6)
    await firm.serve("v2", 6, ends=False)
    canary = (await firm.look()).canary
    assert (canary.cause, canary.figures[0].detail) == ("errors", "stalled")


async def test_a_canary_that_could_not_be_judged_fairly_is_refused(firm):
    await firm.set("specialists", v1=1)
    for target, release, cause in [
        ("shop", "v2", "runs on both stable and v1"),
        ("specialists", "v1", "already has all the work"),
        ("context", "v2", "judges turns"),
        ("coordinator", "v9", "no live worker"),
    ]:
        with pytest.raises(Refused, match=cause):
            await firm.start(target, release)
    await firm.set("specialists", stable=1)
    await firm.set("shop", stable=9, v1=1)
    with pytest.raises(Refused, match="shop is split"):
        await firm.start("shop")
    await firm.start("club")
    await firm.set("shop", stable=1)
    with pytest.raises(Refused, match="running on club"):
        await firm.start("specialists")


async def test_many_canaries_keep_the_polled_table_small_and_lose_no_history(firm):
    await firm.set(v1=1)
    for _ in range(20):
        await reject(firm.bus, "shop", await firm.start(), "cost", FIGURES)
    assert len(await firm.bus.table("routes").get(routes.KEY)) < 22_000
    assert len(await firm.history()) == 41
    assert len(await list_canaries(firm.bus, firm.bus.routes.table)) == 20
    assert await firm.roll_back() == {}
