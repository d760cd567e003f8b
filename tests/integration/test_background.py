"""A background command's report, on a real NATS."""

import asyncio

from moot_bus.bus import Bus
from moot_bus.settings import NatsAccess
from moot_contracts.events import ConversationCreated
from moot_log.log import Log
from moot_log.state import LEADER
from moot_workspace.background import Background
from moot_workspace.journal import Journal

LONGER_THAN_A_READ_WAITS_S = 4


async def test_a_command_that_ends_while_nats_is_away_is_reported_when_it_is_back(nats_server, tmp_path):
    async with Bus.connect(NatsAccess((nats_server.url,)), "test") as bus:
        log, ended = Log(bus), asyncio.Event()

        async def command():
            await asyncio.to_thread(nats_server.kill)
            ended.set()
            return "built"

        async with log.watch("c", 0) as conversation, asyncio.timeout(60):
            await conversation.append(lambda _: [ConversationCreated(user_id="ann", team="shop")])
            Background(log).start("c", LEADER, Journal(tmp_path).entry("key"), command)
            await ended.wait()
            await asyncio.sleep(LONGER_THAN_A_READ_WAITS_S)
            await asyncio.to_thread(nats_server.start)
            await conversation.until(lambda state: state.crew)
            assert [mail.content for mail in conversation.state.crew.mail_for(LEADER)] == ["built"]
