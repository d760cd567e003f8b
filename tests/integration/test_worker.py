"""A worker with an order in hand, on a real NATS."""

import asyncio

from moot_agents.runs.run import Workplace
from moot_agents.runs.worker import Worker
from moot_agents.teams.loading import load_team
from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_bus.orders import Delivery, Done
from moot_bus.settings import NatsAccess
from moot_contracts import subjects
from moot_contracts.events import AgentStart, ConversationCreated, UserMessage
from moot_log.decisions.closing import Ending
from moot_log.decisions.messages import accept_message
from moot_log.decisions.ordering import order_run
from moot_log.draft import Draft
from moot_log.log import Log


def begin(state):
    (draft := Draft(state)).add(ConversationCreated(user_id="ann", team="shop"))
    accept_message(draft, UserMessage(message_id="m", content="Hello"), "stable")
    return draft.events


def ask_two(state):
    draft = Draft(state)
    task = {"agent_name": "lead", "display_name": "Lead", "task": "Help.", "language": "en", "timeout_ms": 600_000}
    for key in ("unlucky", "slow"):
        draft.add(AgentStart(tool_use_id=key, parent_run_id=state.turn.id, coordinator_turn=1, **task), run_id=key)
        order_run(draft, key, "specialists", "stable")
    return draft.events


async def test_a_run_that_meets_an_outage_does_not_wait_for_the_others_of_its_order(nats_server, tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents/lead.md").write_text("---\ndescription: Leads.\n---\nYou lead.")
    (tmp_path / "team.yaml").write_text("name: shop\n")
    tries = []

    async def work(run):
        tries.append(run.id)
        if run.id == "slow":
            await run.conversation.until(lambda state: state.run("unlucky").result)
        elif tries.count(run.id) == 1:
            raise Unavailable("NATS")
        return Ending(output="Done.")

    async with Bus.connect(NatsAccess((nats_server.url,)), "test") as bus, (log := Log(bus)).open("c") as conversation:
        await conversation.append(begin)
        await conversation.append(ask_two)
        *_, order = [each async for each in bus.reader.read(streams.LOG, subjects.conversation("c"))]
        worker = Worker(Workplace(log, None, None), work)
        worker.teams["stable", "shop"] = load_team(tmp_path)
        async with asyncio.timeout(20):
            assert await worker.handle(Delivery(order, 1)) == Done()
    assert sorted(tries) == ["slow", "unlucky", "unlucky"]
