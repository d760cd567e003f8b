"""What a subscriber that has stopped reading costs the gateway: `python -m tests.bench.subscribers`.

In one run on two shared cores, each of 50, half SSE and half WebSocket, added 0.84 MB, whether the conversation had 20
MB or 40 MB.
"""

import asyncio
import contextlib
import subprocess
import tempfile
import time

from moot_contracts.events import HumanMessage
from moot_log.log import Log
from tests.support.gateway import bare_request, event_stream
from tests.support.stack import Stack

SUBSCRIBERS = 50
MESSAGE = "x" * 30_000
UPGRADE = ("Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13", f"Sec-WebSocket-Key: {'A' * 22}==")


def resident_mb(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


async def append(stack, chat, megabytes):
    async with stack.bus() as bus, Log(bus).open(chat.id) as conversation:
        for _ in range(megabytes * 10**6 // len(MESSAGE)):
            await conversation.append(lambda state: [HumanMessage(message_id=str(state.seq), content=MESSAGE, by="b")])
        return conversation.state.seq


def stall(held, stack, chat, number):
    if number % 2:
        url = f"{stack.url}{chat.path}/events"
        return held.enter_context(bare_request(url, "GET", chat.token, "Accept: text/event-stream"))
    connection = held.enter_context(bare_request(f"{stack.url}/v1/ws", "GET", chat.token, *UPGRADE))
    assert connection.recv(4096).startswith(b"HTTP/1.1 101")
    frame = b'{"type": "subscribe", "conversationId": "%b"}' % chat.id.encode()
    return connection.sendall(bytes([0x81, 0x80 | len(frame)]) + bytes(4) + frame)


def measure(stack):
    chat, gateway = stack.chat("frontdesk"), stack.pid("gateway")
    asyncio.run(append(stack, chat, 10))
    before = resident_mb(gateway)
    with contextlib.ExitStack() as held:
        for number in range(SUBSCRIBERS):
            stall(held, stack, chat, number)
        time.sleep(15)
        for behind_mb in (20, 40):
            seq = asyncio.run(append(stack, chat, behind_mb // 2))
            with event_stream(f"{stack.url}{chat.path}/events?after={seq - 1}", chat.token) as events:
                next(events)
            each_mb = (resident_mb(gateway) - before) / SUBSCRIBERS
            print(f"{SUBSCRIBERS} stalled subscribers of a {behind_mb} MB conversation: {each_mb:.2f} MB each")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(folder)
        try:
            measure(stack.start())
        finally:
            stack.stop()
