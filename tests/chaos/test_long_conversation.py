"""The work of a turn, counted rather than timed, does not grow with its conversation."""

import asyncio

import pytest

from moot_bus import streams
from moot_contracts import subjects
from moot_log.log import Log
from tests.support.workshop import calls_of, script


@pytest.mark.parametrize("turns", [100, pytest.param(1000, marks=pytest.mark.chaos)])
def test_late_turns_send_store_and_reread_no_more_than_early_ones(stack, turns):
    chat, part = stack.chat("workshop"), turns // 4
    script(stack.model, lead=["One plain sentence. " * 40], compaction=["A summary."])
    for _ in range(turns):
        chat.ask("Another plain question. " * 30)

    async def read():
        async with stack.bus() as bus:
            commits = [each.data async for each in bus.reader.read(streams.LOG, subjects.conversation(chat.id))]
            return commits, await Log(bus).snapshots.load(chat.id)

    commits, snapshot = asyncio.run(read())
    ends = [index for index, data in enumerate(commits) if b'"type":"end"' in data]
    assert len(ends) == turns
    early, late = commits[ends[0] : ends[part]], commits[ends[-part - 1] : ends[-1]]
    assert sum(map(len, late)) < 1.15 * sum(map(len, early))
    sent = [len(call.request.text) for call in calls_of(stack.model, "lead")]
    assert max(sent[-part:]) < 1.15 * max(sent[:part])
    assert chat.events()[-1]["seq"] - snapshot.seq < 350
    assert len(snapshot.history) < 50
