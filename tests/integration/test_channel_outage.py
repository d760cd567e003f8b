"""A platform that does not take messages for a while."""

import asyncio
from datetime import timedelta

from moot_bus.bus import Bus
from moot_bus.settings import NatsAccess
from moot_channels import delivery
from moot_channels.settings import open_channel
from moot_contracts import events as e
from moot_contracts.base import now
from moot_log.log import Log
from tests.support.wechat_server import WeChatServer


async def test_staff_are_told_once_and_the_messages_still_arrive_in_order(nats_server, monkeypatch):
    monkeypatch.setattr(delivery, "TELL_STAFF_AFTER", timedelta(0))
    with WeChatServer() as app:
        for name, value in app.settings.items():
            monkeypatch.setenv(name, value)
        app.note_message(person := app.person(), 0)
        app.outages = 2
        who = {"contact_id": person.id, "reply_to": person.id, "language": "en"}
        async with Bus.connect(NatsAccess((nats_server.url,)), "test") as bus:
            log = Log(bus)
            async with delivery.delivering(log, open_channel("wechat")), log.open("conv_wechat_1") as conversation:
                created = e.ConversationCreated(user_id="u", team="t")
                received = e.ChannelReceived(channel="wechat", message_id="m", sent_at=now(), **who)
                for event in (created, received, *(e.HumanMessage(message_id=n, content=n, by="amy") for n in "12")):
                    await conversation.append(lambda _, event=event: [event])
                await asyncio.to_thread(person.sees, "2")
            failures = [each async for each in log.read(conversation.id) if each["type"] == "delivery_failed"]
    assert person.screen == "1\n\n2"
    assert [(each["code"], each["reason"]) for each in failures] == [
        ("unavailable", "WeChat is unavailable: api freq out of limit (45009)")
    ]
