"""Reaching a test's gateway in the ways that `Stack` does not: a second one, SSE, WebSocket, bare sockets."""

import contextlib
import functools
import json
import secrets
import socket
import threading
from urllib.parse import urlsplit

import httpx2
from websockets.sync.client import connect

from tests.support.model_server import Reply
from tests.support.ports import free_port
from tests.support.stack_waiting import PATIENCE_S


def another_gateway(stack, **env):
    """The URL of one more gateway on the stack, with settings of its own."""
    port = free_port()
    stack.serve("gateway", env={"MOOT_PORT": port, **env})
    return f"http://127.0.0.1:{port}"


def named_token(stack, role, **fields):
    body = {"name": f"{role}-{secrets.token_hex(4)}", "role": role, **fields}
    return stack.call("POST", "/v1/named-tokens", json=body)


def problem(response):
    """`(status, code)`, once it is seen to be a well-formed problem."""
    assert response.headers.get("content-type") == "application/problem+json", (response, response.text)
    body = response.json()
    assert body["status"] == response.status_code
    assert body["detail"].strip()
    return response.status_code, body["code"]


def paused(deltas, after):
    """A reply that stops after so many deltas, and the event that lets it go on."""
    go_on = threading.Event()
    return Reply(deltas, hold=go_on, hold_after=after), go_on


@contextlib.contextmanager
def event_stream(url, token, **headers):
    """Yields an iterator of the events of an SSE stream."""

    def events(response):
        last_id = None
        for line in response.iter_lines():
            if line.startswith("id: "):
                last_id = line[4:]
            elif line.startswith("data: "):
                event = json.loads(line[6:])
                assert last_id == (
                    str(event["seq"]) if "seq" in event and "cursor" not in event else event.get("cursor")
                )
                yield event

    headers |= {"Authorization": f"Bearer {token}", "Accept": "text/event-stream"}
    with _client().stream("GET", url, headers=headers) as response:
        assert response.status_code == 200, response.read()
        yield events(response)


def until(items, type):
    """The events or frames up to and including the first of a type."""
    seen = []
    for item in items:
        seen.append(item)
        if item["type"] == type:
            return seen
    raise AssertionError(f"it ended with no {type}, after {seen[-5:]}")


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def send(self, type, **fields):
        self.connection.send(json.dumps({"type": type, **fields}))

    def ask(self, type, **fields):
        """Send a frame and return the next one."""
        self.send(type, **fields)
        return next(self)

    def __iter__(self):
        return self

    def __next__(self):
        return json.loads(self.connection.recv(PATIENCE_S))


@contextlib.contextmanager
def web_socket(url, token=None, **options):
    """With a token, it is sent as a header and `ready` is read."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with connect(f"ws{url[4:]}/v1/ws", additional_headers=headers, proxy=None, max_size=None, **options) as connection:
        opened = Socket(connection)
        assert token is None or next(opened)["type"] == "ready"
        yield opened


@contextlib.contextmanager
def bare_request(url, method, token, *headers):
    """A connection on which only the head of a request has been sent, and which buffers little of the answer."""
    parts = urlsplit(url)
    lines = [f"{method} {parts.path} HTTP/1.1", f"Host: {parts.netloc}", f"Authorization: Bearer {token}", *headers]
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.settimeout(PATIENCE_S)
        connection.connect((parts.hostname, parts.port))
        connection.sendall(("\r\n".join(lines) + "\r\n\r\n").encode())
        yield connection


@functools.cache
def _client():
    return httpx2.Client(timeout=PATIENCE_S, trust_env=False, headers={"Connection": "close"})
