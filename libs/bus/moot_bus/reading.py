"""Reading a stream without a consumer: batched direct gets, for which nats-py has no wrapper."""

import asyncio
import base64
import contextlib
import itertools
import json
import math
from collections.abc import AsyncIterator, Iterator
from datetime import datetime
from typing import Any, NamedTuple

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg

from moot_bus.errors import Unavailable

_TIMEOUT_S = 3
_PAGE_BYTES = 2 << 20


class Stored(NamedTuple):
    position: int
    """The stream's own sequence number."""
    subject: str
    data: bytes
    headers: dict[str, str]


async def wait_for_replica(attempt: int) -> None:
    """In a cluster, a read may be answered by a server that lacks the latest writes."""
    if attempt > 8:
        raise Unavailable("NATS", "a server of the cluster is behind")
    await asyncio.sleep(0.02 * attempt)


class Reader:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._inbox = client.new_inbox()
        self._numbers = itertools.count()
        self._pages: dict[str, tuple[list[Stored], asyncio.Future[bool]]] = {}

    async def start(self) -> None:
        await self._client.subscribe(f"{self._inbox}.*", cb=self._receive, pending_bytes_limit=1 << 30)

    async def read(self, stream: str, subject: str, after: int = 0) -> AsyncIterator[Stored]:
        """The messages on `subject` (which may hold wildcards) after a position, in order, as far as a replica has."""
        more = True
        while more:
            page, more = await self.page(stream, subject, after)
            for stored in page:
                after = stored.position
                yield stored

    async def read_to_end(self, stream: str, subject: str, after: int = 0) -> AsyncIterator[Stored]:
        """As `read`, with all that was stored before the call: only the stream's leader knows where that ends."""
        end = math.inf
        for attempt in itertools.count():
            # Often nothing follows a position. A reader from the start may stop early, and then needs no leader.
            if after or attempt:
                with contextlib.suppress(Unavailable):  # A leader is being elected.
                    end = min(end, await self.last_position(stream, subject))  # The last may have been removed.
            if after < end:
                async for stored in self.read(stream, subject, after):
                    after = stored.position
                    yield stored
            if after >= end:
                return
            if attempt:
                await wait_for_replica(attempt - 1)

    async def first_since(self, stream: str, subject: str, time: datetime) -> int:
        """The position of the first message that was stored since then. 0 if the leader has none."""
        attempt = 0
        while not (page := (await self.page(stream, subject, time, limit=1))[0]):
            if not (last := await self._last(stream, subject)) or datetime.fromisoformat(last["time"]) < time:
                return 0
            await wait_for_replica(attempt := attempt + 1)
        return page[0].position

    async def page(
        self, stream: str, subject: str, after: int | datetime, limit: int = 500, size: int | None = None
    ) -> tuple[list[Stored], bool]:
        """Up to `limit` messages, ending with the one that reaches `size` bytes, and whether more follow."""
        inbox = f"{self._inbox}.{next(self._numbers)}"
        page, done = self._pages[inbox] = [], asyncio.get_running_loop().create_future()
        start = {"seq": after + 1} if isinstance(after, int) else {"start_time": after.isoformat()}
        request = {**start, "next_by_subj": subject, "batch": limit, "max_bytes": size or _PAGE_BYTES}
        try:
            async with asyncio.timeout(_TIMEOUT_S):
                await self._client.publish(f"$JS.API.DIRECT.GET.{stream}", json.dumps(request).encode(), reply=inbox)
                return page, await done
        except (TimeoutError, nats.errors.Error) as error:
            raise Unavailable("NATS") from error
        finally:
            del self._pages[inbox]

    async def last_position(self, stream: str, subject: str) -> int:
        """Asked of the stream's leader, which unlike a direct get never lags. 0 if there is no message."""
        return int((await self._last(stream, subject)).get("seq", 0))

    async def last(self, stream: str, subject: str) -> tuple[int, bytes] | None:
        """The last message's position and data, also from the leader."""
        message = await self._last(stream, subject)
        return (int(message["seq"]), base64.b64decode(message.get("data", ""))) if message else None

    async def at(self, stream: str, position: int) -> Stored | None:
        """Also from the leader, and without its headers. None if it was removed."""
        message = await self._ask_leader(stream, {"seq": position})
        return Stored(position, message["subject"], base64.b64decode(message.get("data", "")), {}) if message else None

    async def _last(self, stream: str, subject: str) -> dict[str, Any]:
        return await self._ask_leader(stream, {"last_by_subj": subject})

    async def _ask_leader(self, stream: str, wanted: dict[str, Any]) -> dict[str, Any]:
        request = json.dumps(wanted).encode()
        try:
            reply = await self._client.request(f"$JS.API.STREAM.MSG.GET.{stream}", request, timeout=_TIMEOUT_S)
        except nats.errors.Error as error:
            raise Unavailable("NATS") from error
        answer = json.loads(reply.data)
        if "error" not in answer:
            return dict(answer["message"])
        if answer["error"].get("err_code") == 10037:  # no message found
            return {}
        raise Unavailable("NATS", answer["error"]["description"])

    async def _receive(self, message: Msg) -> None:
        page, done = self._pages.get(message.subject, (None, None))
        if page is None or done is None or done.done():
            return
        headers = message.headers or {}
        match headers.get("Status"):
            case None:
                page.append(Stored(int(headers["Nats-Sequence"]), headers["Nats-Subject"], message.data, headers))
            case "204":
                done.set_result(bool(page) and int(headers.get("Nats-Num-Pending", 0)) > 0)
            case "404":
                done.set_result(False)
            case status:
                done.set_exception(Unavailable("NATS", headers.get("Description", f"status {status}")))


@contextlib.contextmanager
def nats_errors() -> Iterator[None]:
    """Raises Unavailable in place of an error of the NATS client."""
    try:
        yield
    except nats.errors.Error as error:
        raise Unavailable("NATS", str(error)) from error
