"""A link that signs in to the console, with a token that soon expires in place of the operator's own."""

import contextlib
import http.client
import json
from urllib.parse import urlsplit


def console_link(url: str, operator_token: str) -> str | None:
    try:
        with contextlib.closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=5)) as gateway:
            gateway.request("POST", "/v1/tokens/console", headers={"Authorization": f"Bearer {operator_token}"})
            return f"{url}/console#token={json.load(gateway.getresponse())['token']}"
    except (OSError, http.client.HTTPException, ValueError, KeyError):
        return None
