"""The WebSocket. Its frames are in `moot_contracts.http_socket`."""

from fastapi import APIRouter, WebSocket

from moot_gateway.access import Shared
from moot_gateway.socket.connection import Connection

router = APIRouter(prefix="/v1")


@router.websocket("/ws")
async def connect(socket: WebSocket, gateway: Shared) -> None:
    await Connection(gateway, socket).serve()
