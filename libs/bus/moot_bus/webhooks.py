"""Requests that are signed as standardwebhooks.com specifies, so that its libraries can verify them."""

import base64
import hmac
import time
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator

from moot_bus.errors import Unavailable

_TIMEOUT_S = 15
_TRY_LATER = (408, 409, 423, 425, 429)


class Rejected(Unavailable):
    """A receiver said that the request itself is wrong, so the same one would be turned down again."""

    def __init__(self, service: str, cause: str, status: int) -> None:
        super().__init__(service, cause)
        self.cause, self.status = cause, status


def is_url(text: str, *schemes: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _web_address(url: str | None) -> str | None:
    if url is not None and not is_url(url, "http", "https"):
        raise ValueError("must be an address that starts with https:// or http://")
    return url


def _signing_key(secret: str) -> bytes:
    try:
        return base64.b64decode(secret[6:], validate=True) if secret.startswith("whsec_") else secret.encode()
    except ValueError:
        raise ValueError("starts with whsec_, so the rest must be base64") from None


WebAddress = Annotated[str | None, AfterValidator(_web_address)]
SigningKey = Annotated[bytes | None, BeforeValidator(_signing_key)]


@dataclass(frozen=True)
class Receiver:
    title: str
    """What an error calls it."""
    url: str = field(repr=False)
    key: bytes = field(repr=False)

    async def post(self, message_id: str, body: bytes) -> None:
        """Raises Unavailable unless it answers with a 2xx status: Rejected, if it is no use trying again."""
        import aiohttp

        timestamp = str(int(time.time()))
        signature = hmac.digest(self.key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        try:
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_TIMEOUT_S), trust_env=True) as http,
                http.post(self.url, data=body, headers=headers, allow_redirects=False) as response,
            ):
                if 300 <= response.status < 500 and response.status not in _TRY_LATER:
                    raise Rejected(self.title, f"it answered {response.status}", response.status)
                if response.status >= 300:
                    raise Unavailable(self.title, f"it answered {response.status}")
        except (aiohttp.ClientError, TimeoutError) as error:
            # Not the error's text, which can hold the address and any token in it.
            raise Unavailable(self.title, type(error).__name__) from error
