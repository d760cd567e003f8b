"""WhatsApp, through Meta's Cloud API."""

import hmac
import json
import logging
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from urllib.parse import quote

from moot_bus.errors import Refused, Unavailable
from moot_channels.adapter import (
    OUTSIDE_WINDOW,
    Callback,
    Contact,
    File,
    Inbound,
    Incoming,
    Outgoing,
    Receipt,
    Rules,
    Undelivered,
)
from moot_channels.adapters.http import Reply, request
from moot_channels.settings import WhatsAppSettings
from moot_contracts.base import Json
from moot_contracts.text import clean

logger = logging.getLogger("moot.channels")

_WINDOW_CLOSED = 131047
_CREDENTIALS = {0, 3, 10, 190, 131005, *range(200, 300)}
_RATE_LIMITS = {4, 80007, 130429, 131056}
_OUTAGES = {1, 2, 131000, 131016, 131057, 133004}
_TRY_AGAIN = _CREDENTIALS | _RATE_LIMITS | _OUTAGES
_NOT_MESSAGES = ("reaction", "system", "request_welcome")
_LANGUAGE_OF_PREFIX = {"852": "zh-Hant", "853": "zh-Hant", "886": "zh-Hant", "86": "zh-Hans"}
_TEMPLATE_LANGUAGES = {"zh-Hant": ("zh_HK", "zh_TW", "zh"), "zh-Hans": ("zh_CN", "zh"), "en": ("en",)}


class Adapter:
    name, title = "whatsapp", "WhatsApp"

    def __init__(self, settings: WhatsAppSettings) -> None:
        self._settings, self.team = settings, settings.whatsapp_team
        self._headers = {"Authorization": f"Bearer {settings.whatsapp_token}"}
        self.rules = Rules(
            window=timedelta(hours=24),
            messages=None,
            # Meta says "characters". An emoji is taken for two, which is right whichever way it counts.
            size=lambda text: len(text.encode("utf-16-le")) // 2,
            text=4096,
            text_with_buttons=1024,
            buttons=3,
            button_title=20,
            has_styles=True,
            has_template=bool(settings.whatsapp_template),
        )

    async def verify(self, callback: Callback, inbound: Inbound) -> str:
        given, wanted = callback.query.get("hub.verify_token", ""), self._settings.whatsapp_verify_token
        if callback.query.get("hub.mode") != "subscribe" or not hmac.compare_digest(given.encode(), wanted.encode()):
            raise Refused("forbidden", "hub.verify_token is not MOOT_WHATSAPP_VERIFY_TOKEN.")
        return callback.query.get("hub.challenge", "")

    async def receive(self, callback: Callback, inbound: Inbound) -> None:
        digest = hmac.new(self._settings.whatsapp_app_secret.encode(), callback.body, "sha256").hexdigest()
        given = callback.headers.get("x-hub-signature-256", "")
        if not hmac.compare_digest(given.encode(), f"sha256={digest}".encode()):
            raise Refused("forbidden", "X-Hub-Signature-256 was not made with MOOT_WHATSAPP_APP_SECRET.")
        try:
            readers = [*self._readers(clean(json.loads(callback.body)))]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Refused("invalid_request", "This is not a webhook of the WhatsApp Cloud API.") from None
        items = []
        for read in readers:
            try:
                items.append(read())
            except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
                # To refuse the batch would hold back its other messages for days.
                logger.error("a WhatsApp webhook has an item that cannot be read (%s)", type(error).__name__)
        await inbound.store([each for each in items if each])

    def _readers(self, webhook: Json) -> Iterator[Callable[[], Incoming | Receipt | None]]:
        for change in (change for entry in webhook["entry"] for change in entry.get("changes", ())):
            value = change["value"]
            is_ours = value.get("metadata", {}).get("phone_number_id") == self._settings.whatsapp_phone_id
            if is_ours and change.get("field") == "messages":
                yield from (partial(_incoming, each, value.get("contacts", [])) for each in value.get("messages", ()))
                yield from (partial(_receipt, each) for each in value.get("statuses", ()))

    async def catch_up(self, inbound: Inbound) -> None:
        """Meta sends a webhook again for up to seven days."""

    async def describe(self, contact: Contact) -> Mapping[str, str]:
        return contact.details

    async def download(self, file: File, max_bytes: int) -> tuple[bytes, str]:
        try:
            media = await self._call(quote(file.id, safe=""), phone_number_id=self._settings.whatsapp_phone_id)
        except Undelivered as error:
            raise Refused("not_found", str(error)) from None
        if int(media.get("file_size", 0)) > max_bytes:
            raise Refused("too_large", f"the file is over {max_bytes:,} bytes")
        reply = await request(self.title, media["url"], max_bytes=max_bytes, headers=self._headers)
        if reply.status != 200:
            # The address lasts five minutes, and the next try asks for a new one.
            raise Unavailable(self.title, f"it answered {reply.status} for a file")
        return reply.body, file.name

    async def send(self, message: Outgoing) -> str:
        body = {
            "messaging_product": "whatsapp",
            "recipient_type": "individual",
            "to" if message.address.isdigit() else "recipient": message.address,
            # It comes back in each status, even of a message whose id was lost in a crash.
            "biz_opaque_callback_data": f"moot {message.id} {message.contact_id}",
        }
        sent = await self._call(f"{self._settings.whatsapp_phone_id}/messages", body | self._content(message))
        return str(sent["messages"][0]["id"])

    def _content(self, message: Outgoing) -> Json:
        if message.text is None:
            approved = self._settings.whatsapp_template_languages
            fitting = (
                each for start in _TEMPLATE_LANGUAGES[message.language] for each in approved if each.startswith(start)
            )
            template = {"name": self._settings.whatsapp_template, "language": {"code": next(fitting, approved[0])}}
            return {"type": "template", "template": template}
        if not message.buttons:
            return {"type": "text", "text": {"body": message.text, "preview_url": False}}
        buttons = [{"type": "reply", "reply": {"id": id, "title": title}} for id, title in message.buttons.items()]
        interactive = {"type": "button", "body": {"text": message.text}, "action": {"buttons": buttons}}
        return {"type": "interactive", "interactive": interactive}

    async def check(self) -> str:
        number = await self._call(self._settings.whatsapp_phone_id, fields="display_phone_number,verified_name")
        return f"{number.get('verified_name')}, {number.get('display_phone_number')}"

    async def _call(self, path: str, body: Json | None = None, **query: str) -> Json:
        url = f"{str(self._settings.whatsapp_base_url).rstrip('/')}/{path}"
        return self._result(await request(self.title, url, body, params=query, headers=self._headers))

    def _result(self, reply: Reply) -> Json:
        result = reply.json()
        if reply.status == 200 and result:
            return result
        if not isinstance(error := result.get("error"), dict):
            raise Unavailable(self.title, f"it answered {reply.status}")
        failure = _failure(error, "refused")
        words = str(failure).replace(self._settings.whatsapp_token, "[token]")
        if reply.status >= 500 or reply.status == 429 or error.get("code") in _TRY_AGAIN:
            raise Unavailable(self.title, words)
        raise Undelivered(failure.code, words)


def _failure(error: Json, code: str) -> Undelivered:
    words = error.get("error_data", {}).get("details") or error.get("message") or error.get("title") or "no reason"
    return Undelivered(
        OUTSIDE_WINDOW if error.get("code") == _WINDOW_CLOSED else code, f"{words} ({error.get('code')})"
    )


def _contact(message: Json, contacts: list[Json]) -> Contact:
    # Somebody with a username may hide their number, at any time. Their user id always comes.
    phone, user_id = message.get("from", ""), message.get("from_user_id", "")
    if not (phone or user_id):
        raise KeyError("from")
    theirs = (each for each in contacts if each.get("wa_id", 0) == phone or each.get("user_id", 0) == user_id)
    profile = next(theirs, {}).get("profile", {})
    details = {"name": profile.get("name") or profile.get("username"), "phone": phone and f"+{phone}"}
    language = next((each for prefix, each in _LANGUAGE_OF_PREFIX.items() if phone.startswith(prefix)), "en")
    return Contact(user_id or phone, phone or user_id, language, {key: text for key, text in details.items() if text})


def _incoming(message: Json, contacts: list[Json]) -> Incoming | None:
    if (kind := message["type"]) in _NOT_MESSAGES or "group_id" in message:
        return None
    sent_at, content = datetime.fromtimestamp(int(message["timestamp"]), UTC), message.get(kind) or {}
    incoming = partial(Incoming, _contact(message, contacts), str(message["id"]), sent_at)
    match kind:
        case "text":
            return incoming(text=content["body"])
        case "image" | "document":
            file = File(content["id"], content.get("filename") or kind)
            return incoming(text=content.get("caption", ""), file=file)
        case "interactive" if pressed := content.get("button_reply"):
            return incoming(text=pressed["title"], button=pressed["id"])
        case "button":
            return incoming(text=content["text"])
        case "location":
            place = (content.get("name"), content.get("address"), f"{content['latitude']}, {content['longitude']}")
            return incoming(text="\n".join(filter(None, place)))
    return incoming(text=content.get("caption", "") if kind == "video" else "", unsupported=kind)


def _receipt(status: Json) -> Receipt | None:
    if status["status"] not in ("sent", "delivered", "failed"):
        return None
    failure = _failure((status.get("errors") or [{}])[0], "undeliverable") if status["status"] == "failed" else None
    match status.get("biz_opaque_callback_data", "").split(" ", 2):
        case ["moot", delivery_id, contact_id]:
            return Receipt(contact_id, status["id"], delivery_id, failure)
    return Receipt(status.get("recipient_user_id") or status["recipient_id"], status["id"], None, failure)
