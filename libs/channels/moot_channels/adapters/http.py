"""One request to a platform."""

import json
from dataclasses import dataclass
from typing import Any

import aiohttp

from moot_bus.errors import Refused, Unavailable
from moot_contracts.base import Json

_TIMEOUT_S = 20
_MAX_BYTES = 20_000_000


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    file_name: str | None

    def json(self) -> Json:
        """Empty unless the body is a JSON object."""
        try:
            value = json.loads(self.body)
        except ValueError:
            return {}
        return value if isinstance(value, dict) else {}


async def request(
    platform: str, url: str, body: Json | None = None, *, max_bytes: int = _MAX_BYTES, **options: Any
) -> Reply:
    """A POST if there is a body, and else a GET."""
    data = None if body is None else aiohttp.JsonPayload(body, dumps=lambda v: json.dumps(v, ensure_ascii=False))
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_TIMEOUT_S), trust_env=True) as http,
            http.request("GET" if body is None else "POST", url, data=data, **options) as response,
        ):
            content = bytearray()
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > max_bytes:
                    raise Refused("too_large", f"{platform} sent over {max_bytes:,} bytes")
            disposition = response.content_disposition
            return Reply(response.status, bytes(content), disposition.filename if disposition else None)
    except (aiohttp.ClientError, TimeoutError) as error:
        # Not the error itself, which can hold the address and the token in it.
        raise Unavailable(platform, type(error).__name__) from None
