"""A loopback stand-in for Stripe Checkout, which the official SDK talks to."""

import asyncio
import hmac
import json
import secrets
import time

from aiohttp import web

from moot_bus.webhooks import is_url
from tests.support.loopback_http import LoopbackServer

SESSIONS = "/v1/checkout/sessions"


class StripeServer(LoopbackServer):
    key, webhook_secret = "sk_test_stand_in", "whsec_stand_in"

    def __init__(self):
        self.sessions = {}
        """By id. Each has the `form` that created it."""
        self._by_key = {}
        self.reset()

    def reset(self):
        self.keys = []
        """The idempotency key of every attempt to create a session."""
        self.requests = []
        """Each as "METHOD PATH"."""
        self.refusing = False
        self.restricted = False
        """The key is valid, but has no permission for Checkout."""
        self.refusing_to_close = False
        self.answers_to_lose = 0
        self.lifetime_s = 24 * 3600
        self.together = 0
        """No creation is answered until this many have been asked for."""

    @property
    def settings(self):
        names = ("MOOT_STRIPE_BASE_URL", "MOOT_STRIPE_SECRET_KEY", "MOOT_STRIPE_WEBHOOK_SECRET")
        return dict(zip(names, (self.url, self.key, self.webhook_secret), strict=True))

    def session_at(self, url):
        return next(session for session in self.sessions.values() if session["url"] == url)

    def pay(self, session):
        """As the payer does. It sends no event."""
        assert session["status"] == "open"
        session |= {"status": "complete", "payment_status": "paid"}

    def event(self, session_id, type="checkout.session.completed", status="paid", *, secret=None, age_s=0):
        """The `content` and `headers` of a webhook request."""
        session = {"id": session_id, "object": "checkout.session", "payment_status": status}
        session["client_reference_id"] = self.sessions.get(session_id, {}).get("form", {}).get("client_reference_id")
        body = json.dumps({"id": f"evt_{secrets.token_hex(8)}", "type": type, "data": {"object": session}})
        at = int(time.time() - age_s)
        signature = hmac.new((secret or self.webhook_secret).encode(), f"{at}.{body}".encode(), "sha256").hexdigest()
        headers = {"Stripe-Signature": f"t={at},v1={signature}", "Content-Type": "application/json; charset=utf-8"}
        return {"content": body, "headers": headers}

    async def handle(self, request):
        self.requests.append(f"{request.method} {request.path}")
        if self.refusing or request.headers.get("Authorization") != f"Bearer {self.key}":
            return _error(401, f"Invalid API Key provided: {self.key}")
        if self.restricted:
            return _error(403, f"The provided key '{self.key}' does not have the required permissions.")
        if (request.method, request.path) == ("GET", SESSIONS):
            return self._list(request.query)
        if request.method == "GET" and (session := self.sessions.get(request.path.removeprefix(f"{SESSIONS}/"))):
            return web.json_response(session)
        if request.method != "POST":
            return _error(404, f"Unrecognized request URL ({request.method}: {request.path}).")
        if request.path == SESSIONS:
            return await self._create(dict(await request.post()), request.headers["Idempotency-Key"])
        if self.refusing_to_close:
            return _error(403, "The provided key does not have the required permissions.")
        session = self.sessions.get(request.path.removeprefix(f"{SESSIONS}/").removesuffix("/expire"))
        if not (session and request.path.endswith("/expire") and session["status"] == "open"):
            return _error(400, "Only an open session can be expired.")
        session["status"] = "expired"
        return web.json_response(session)

    def _list(self, query):
        if unknown := query.keys() - {"limit"}:
            return _error(400, f"Received unknown parameter: {min(unknown)}")
        if not ((limit := query.get("limit", "10")).isdecimal() and 1 <= int(limit) <= 100):
            return _error(400, "The limit must be a whole number from 1 to 100.")
        newest = [*self.sessions.values()][::-1]
        page = {"data": newest[: int(limit)], "has_more": len(newest) > int(limit)}
        return web.json_response({"object": "list", "url": SESSIONS, **page})

    async def _create(self, form, key):
        from stripe.params.checkout import SessionCreateParams

        self.keys.append(key)
        if unknown := {name.partition("[")[0] for name in form} - SessionCreateParams.__annotations__.keys():
            return _error(400, f"Received unknown parameter: {min(unknown)}")
        if "success_url" not in form:  # Only an embedded page may leave it out.
            return _error(400, "Missing required param: success_url.")
        if not is_url(form["success_url"], "http", "https"):
            return _error(400, "Not a valid URL")
        if key not in self._by_key:
            id = f"cs_test_{secrets.token_hex(8)}"
            link = {"url": f"{self.url}/pay/{id}", "status": "open", "expires_at": int(time.time() + self.lifetime_s)}
            link["payment_status"] = "unpaid"
            self._by_key[key] = self.sessions[id] = {"id": id, "object": "checkout.session", "form": form, **link}
        if self._by_key[key]["form"] != form:
            return _error(400, "An idempotency key can be used again only with the same parameters.")
        while len(self.keys) < self.together:  # noqa: ASYNC110 - the test's thread sets it
            await asyncio.sleep(0.01)
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            return _error(500, "The session exists, but its answer was lost.")
        return web.json_response(self._by_key[key])


def _error(status, message):
    kind = "api_error" if status >= 500 else "invalid_request_error"
    return web.json_response({"error": {"type": kind, "message": message}}, status=status)
