"""Where a firm is notified, on loopback: a webhook that checks signatures, and a mail server."""

import base64
import email
import email.policy
import hmac
import json
import time
from urllib.parse import quote

from aiohttp import web
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.loopback_http import LoopbackServer
from tests.support.ports import free_port

_KEY = b"a stand-in's signing key"


class FirmInbox(LoopbackServer):
    def __init__(self, login=None, tls=None):
        """`login` is the (user, password) that the mail server takes. With `tls`, an SSLContext, it is smtps."""
        self.webhooks, self.mails = [], []
        self.logins = []
        """The user of each login that succeeded."""
        self._login, self._scheme = login, "smtps" if tls else "smtp"
        self.down = set()
        """Of "webhook" and "email"."""
        self.refusing = set()
        """The same, for good."""
        self.turned_away = []
        """Each attempt while a channel was down, as (channel, text)."""
        # aiosmtpd counts only STARTTLS as encryption.
        logging_in = {"authenticator": self._authenticate, "auth_require_tls": False}
        self._smtp = Controller(
            self, "127.0.0.1", free_port(), ready_timeout=30, ssl_context=tls, **(logging_in if login else {})
        )

    def __enter__(self):
        self._smtp.start()
        return super().__enter__()

    def __exit__(self, *error):
        self._smtp.stop()
        super().__exit__(*error)

    @property
    def settings(self):
        login = "{}:{}@".format(*(quote(each, safe="") for each in self._login)) if self._login else ""
        return {
            "MOOT_NOTIFY_WEBHOOK_URL": f"{self.url}/moot",
            "MOOT_NOTIFY_WEBHOOK_SECRET": "whsec_" + base64.b64encode(_KEY).decode(),
            "MOOT_NOTIFY_EMAIL": "staff@firm.example",
            "MOOT_SMTP_URL": f"{self._scheme}://{login}127.0.0.1:{self._smtp.port}",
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
        if "webhook" in self.refusing:
            self.turned_away.append(("webhook", body.decode()))
            return web.Response(status=410)
        self.webhooks.append(json.loads(body))
        return web.Response(status=204)

    def _authenticate(self, server, session, envelope, mechanism, given):
        if success := (given.login.decode(), given.password.decode()) == self._login:
            self.logins.append(self._login[0])
        return AuthResult(success=success, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self._login and "@" in self._login[0] and address != self._login[0]:
            return "553 Mail from must equal the authorized user"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if "email" in self.down:
            self.turned_away.append(("email", message.get_content()))
            return "451 Try again later"
        if "email" in self.refusing:
            self.turned_away.append(("email", message.get_content()))
            return "554 Message refused"
        self.mails.append(message)
        return "250 OK"
