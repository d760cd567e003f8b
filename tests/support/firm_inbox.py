"""Where a firm is notified, on loopback: a webhook that checks signatures, and a mail server."""

import base64
import email
import email.policy
import hmac
import json
import time

from aiohttp import web
from aiosmtpd.controller import Controller

from tests.support.loopback_http import LoopbackServer
from tests.support.ports import free_port

_KEY = b"a stand-in's signing key"


class FirmInbox(LoopbackServer):
    def __init__(self):
        self.webhooks, self.mails = [], []
        self.down = set()
        """Of "webhook" and "email"."""
        self.turned_away = []
        """Each attempt while a channel was down, as (channel, text)."""
        self._smtp = Controller(self, hostname="127.0.0.1", port=free_port(), ready_timeout=30)

    def __enter__(self):
        self._smtp.start()
        return super().__enter__()

    def __exit__(self, *error):
        self._smtp.stop()
        super().__exit__(*error)

    @property
    def settings(self):
        return {
            "MOOT_NOTIFY_WEBHOOK_URL": f"{self.url}/moot",
            "MOOT_NOTIFY_WEBHOOK_SECRET": "whsec_" + base64.b64encode(_KEY).decode(),
            "MOOT_NOTIFY_EMAIL": "staff@firm.example",
            "MOOT_SMTP_URL": f"smtp://127.0.0.1:{self._smtp.port}",
        }

    def webhooks_about(self, chat):
        return [each for each in self.webhooks if each["conversationId"] == chat.id]

    def mails_about(self, chat):
        return [each for each in self.mails if chat.id in each.get_content()]

    async def handle(self, request):
        body, headers = await request.read(), request.headers
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        signature = "v1," + base64.b64encode(hmac.digest(_KEY, signed, "sha256")).decode()
        if headers["webhook-signature"] != signature or abs(time.time() - int(headers["webhook-timestamp"])) > 300:
            return web.Response(status=401)
        if "webhook" in self.down:
            self.turned_away.append(("webhook", body.decode()))
            return web.Response(status=503)
        self.webhooks.append(json.loads(body))
        return web.Response(status=204)

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if "email" in self.down:
            self.turned_away.append(("email", message.get_content()))
            return "451 Try again later"
        self.mails.append(message)
        return "250 OK"
