"""A loopback stand-in for WhatsApp's Cloud API, written from Meta's documentation. It has not met the live service."""

import hmac
import json
import secrets
import time

from aiohttp import web

from tests.support.chat_app import Bubble, ChatApp

_WINDOW_S, _TRIES = 24 * 3600, 600


class WhatsAppServer(ChatApp):
    name = "whatsapp"
    token, app_secret, verify_token, phone_id = "EAAstandintoken", "stand-in-app-secret", "stand-in-verify", "1065403"
    template, template_languages = "reply_waiting", ("en_GB", "zh_HK")

    def __init__(self):
        super().__init__()
        self.hides_number = set()
        """The people with a username, of whom only the user id is given."""
        self.template_is_paused = False

    @property
    def settings(self):
        values = {"BASE_URL": f"{self.url}/v25.0", "TOKEN": self.token, "APP_SECRET": self.app_secret}
        values |= {"VERIFY_TOKEN": self.verify_token, "PHONE_ID": self.phone_id, "TEMPLATE": self.template}
        values["TEMPLATE_LANGUAGES"] = ",".join(self.template_languages)
        return {f"MOOT_WHATSAPP_{name}": value for name, value in values.items()}

    def new_address(self):
        return f"852{secrets.randbelow(10**8):08}"

    def contact_id(self, person):
        return _user_id(person)

    # What people send

    def text(self, text):
        return {"type": "text", "text": {"body": text}}

    def file(self, id, name):
        return {"type": "document", "document": {"id": id, "filename": name}} if name else _typed("image", id=id)

    def voice(self):
        return _typed("audio", id="1", mime_type="audio/ogg; codecs=opus", voice=True)

    def button(self, id, title):
        return _typed("interactive", type="button_reply", button_reply={"id": id, "title": title})

    def value(self, person, content, ago_s=0):
        contact = {"profile": {"name": person.name}, "user_id": _user_id(person), "wa_id": person.id}
        message = {"from": person.id, "from_user_id": _user_id(person), "id": f"wamid.{secrets.token_urlsafe(30)}"}
        if person.id in self.hides_number:
            del contact["wa_id"], message["from"]
        message["timestamp"] = str(self.note_message(person, ago_s))
        return {"contacts": [contact], "messages": [message | content]}

    def post(self, person, content, ago_s=0, wait=True):
        """Returns what `repeat` takes."""
        webhook = self.webhook(self.value(person, content, ago_s))
        done = self.call_back(_TRIES, **webhook)
        assert not wait or done.result(30) == 200
        return webhook

    def repeat(self, webhook):
        return self.call_back(_TRIES, **webhook)

    def webhook(self, *values, phone_id=None, secret=None):
        """One entry for each value."""
        metadata = {"display_phone_number": "85230000000", "phone_number_id": phone_id or self.phone_id}
        shared = {"messaging_product": "whatsapp", "metadata": metadata}
        entries = [{"id": "1022901", "changes": [{"field": "messages", "value": shared | each}]} for each in values]
        data = json.dumps({"object": "whatsapp_business_account", "entry": entries}).encode()
        signature = hmac.new((secret or self.app_secret).encode(), data, "sha256").hexdigest()
        return {"data": data, "headers": {"X-Hub-Signature-256": f"sha256={signature}", "Content-Type": _JSON}}

    # The API

    async def handle(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            return _error(190, "Invalid OAuth access token", 401)
        match request.method, request.path.split("/")[1:]:
            case "POST", ["v25.0", self.phone_id, "messages"] if request.content_type == _JSON:
                return await self._send(await request.json())
            case "GET", ["v25.0", self.phone_id]:
                return web.json_response({"verified_name": "Stand-in Firm", "display_phone_number": "+852 3000 0000"})
            case "GET", ["v25.0", id] if id in self.files:
                return web.json_response(
                    {"id": id, "url": f"{self.url}/files/{id}", "file_size": len(self.files[id][0])}
                )
            case "GET", ["files", id]:
                return web.Response(body=self.files[id][0])
        return _error(100, "Unsupported request. The object does not exist")

    async def _send(self, body):
        try:
            by_user_id = {_user_id(each): each for each in self.people.values() if each.id in self.hides_number}
            person = self.people[body["to"]] if "to" in body else by_user_id[body["recipient"]]
            assert body["messaging_product"] == "whatsapp"
            assert len(body.get("biz_opaque_callback_data", "")) <= 512
            bubble = self._bubble(body["type"], body[body["type"]])
        except (AssertionError, KeyError) as error:
            self.refusals.append((error, body))
            return _error(100, "Invalid parameter")
        if self.outages:
            self.outages -= 1
            return _error(131056, "Too many messages were sent from this phone number to the same phone number")
        if body["type"] == "template" and self.template_is_paused:
            return _error(132015, "The template is paused")
        status = {"id": f"wamid.{secrets.token_urlsafe(30)}", "status": "sent", "timestamp": str(int(time.time()))}
        status |= {"recipient_id": person.id, "biz_opaque_callback_data": body.get("biz_opaque_callback_data", "")}
        # Both of these are accepted, and fail only later.
        if body["type"] != "template" and time.time() - person.wrote_at > _WINDOW_S:
            status |= _failed(131047, "More than 24 hours have passed since the customer last replied")
        elif person.blocks_the_firm:
            status |= _failed(131026, "Message undeliverable")
        else:
            person.bubbles.append(bubble)
        self.call_back(_TRIES, **self.webhook({"statuses": [status]}))
        await self.perhaps_lose_the_answer()
        return web.json_response({"messaging_product": "whatsapp", "messages": [{"id": status["id"]}]})

    def _bubble(self, kind, content):
        if kind == "text":
            assert content["body"].strip()
            assert len(content["body"]) <= 4096
            return Bubble(content["body"])
        if kind == "template":
            assert content["name"] == self.template
            assert content["language"]["code"] in self.template_languages
            return Bubble(f"template {content['language']['code']}")
        replies = [each["reply"] for each in content["action"]["buttons"] if each["type"] == "reply"]
        buttons = {each["title"]: each["id"] for each in replies}
        assert (kind, content["type"]) == ("interactive", "button")
        assert 0 < len(content["body"]["text"]) <= 1024
        assert 0 < len(replies) == len(buttons) == len({*buttons.values()}) <= 3
        assert all(0 < len(title) <= 20 and len(id) <= 256 for title, id in buttons.items())
        return Bubble(content["body"]["text"], buttons)


_JSON = "application/json"


def _user_id(person):
    return f"HK.{person.id[::-1]}77"


def _typed(kind, **content):
    return {"type": kind, kind: content}


def _failed(code, details):
    return {"status": "failed", "errors": [{"code": code, "title": "Failed", "error_data": {"details": details}}]}


def _error(code, details, status=400):
    error = {"message": f"(#{code})", "type": "OAuthException", "code": code, "error_data": {"details": details}}
    return web.json_response({"error": error}, status=status)
