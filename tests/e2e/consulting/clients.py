"""Staff, and reminders whose time has come, for the tests of a client's record."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from urllib.parse import quote

from moot_bus.bus import Bus
from moot_bus.settings import DataFolder, NatsAccess
from moot_business.reminders import renewal_reminder
from moot_contracts.base import new_id, now
from moot_contracts.requests import SAVE_FACTS, NewFact, SaveFacts
from moot_log.log import Log
from tests.support.gateway import named_token

YES = "好的，请提醒我"


def in_days(days):
    return str(date.today() + timedelta(days=days))


def staff(office, **fields):
    """The name and the token of a new member of staff."""
    issued = named_token(office.stack, "staff", **fields)
    return issued["userId"].removeprefix("token:"), issued["token"]


def path_of(chat):
    return f"/v1/clients/{quote(chat.user, safe='')}"


def record_of(chat, **options):
    return chat.stack.call("GET", path_of(chat), **options)


def remind_now(chat):
    """The tool takes only a day to come, so this writes its event with the time changed. Returns the reminder."""
    reminder = renewal_reminder(new_id("reminder"), now() + timedelta(days=1), None, YES, "en")
    reminder.until = now()

    async def write(bus):
        async with Log(bus).open(chat.id) as conversation:
            await conversation.append(lambda _: [reminder])

    _on_bus(chat.stack, write)
    return reminder


def remember(chat, **fact):
    """As the memory manager does."""
    request = SaveFacts(user_id=chat.user, facts=[NewFact(**fact)], origin="test", conversation_id=chat.id)
    _on_bus(chat.stack, lambda bus: bus.request(SAVE_FACTS, request, chat.user))


def _on_bus(stack, work):
    async def connected():
        async with Bus.connect(NatsAccess.find(DataFolder(stack.data)), "test") as bus:
            await work(bus)

    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop.
        pool.submit(asyncio.run, connected()).result()
