"""Publishing in the moment between a socket's closing and nats-py's noticing it."""

import contextlib

from nats.aio.client import Client


def survive_closed_sockets(client: Client) -> None:
    """Under uvloop such a write raises RuntimeError in whoever publishes. It is treated as any lost message instead.

    A request then times out, which every caller expects, and the client's reader starts the reconnection.
    """
    flush = client._flush_pending

    async def flush_if_open(force_flush: bool = False) -> None:
        with contextlib.suppress(RuntimeError, ConnectionError):
            await flush(force_flush)

    vars(client)["_flush_pending"] = flush_if_open
