"""Reading a message's headers. Every stored message comes with five or more."""

from nats.aio.client import Client


def read_headers_quickly(client: Client) -> None:
    """nats-py checks each character of a name in Python. A release of it without this hook just keeps its own way."""
    vars(client)["_parse_header_lines"] = _parse


def _parse(raw: bytes) -> dict[str, str]:
    headers = {}
    for line in raw.decode(errors="replace").split("\r\n"):
        name, colon, value = line.partition(":")
        if colon:
            headers[name.strip()] = value.strip()
    return headers
