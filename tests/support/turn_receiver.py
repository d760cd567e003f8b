"""A receiver of the webhook for turns, which verifies each request with the Standard Webhooks library."""

import base64

from aiohttp import web
from standardwebhooks import Webhook

from tests.support.loopback_http import LoopbackServer

KEY = b"a signing key of thirty-two bytes"
SECRET = "whsec_" + base64.b64encode(KEY).decode()


class TurnReceiver(LoopbackServer):
    def __init__(self):
        self.taken, self.refused = [], []
        """Each as (webhook-id, body)."""
        self.refuses = set()
        """Texts of turns."""
        self.refusal = 500

    def turns(self):
        return [body["data"] for _, body in self.taken]

    async def handle(self, request):
        body = Webhook(SECRET).verify(await request.read(), dict(request.headers))
        is_refused = body["data"].get("text") in self.refuses
        (self.refused if is_refused else self.taken).append((request.headers["webhook-id"], body))
        return web.Response(status=self.refusal if is_refused else 204)
