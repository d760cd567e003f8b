"""WeChat, through WeCom's customer service API. A callback only says that there is news, which is then pulled."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import unquote

from moot_bus.errors import MootError, Refused, Unavailable
from moot_channels.adapter import (
    MESSAGE_LIMIT,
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
from moot_channels.adapters.wecom_callbacks import decrypt, fields_of
from moot_channels.settings import WeChatSettings
from moot_contracts.base import Contract, Json, now
from moot_contracts.subjects import key_of
from moot_contracts.text import clean

logger = logging.getLogger("moot.channels")

_FROM_CUSTOMER = 3
_STALE_TOKEN = (40001, 40014, 42001)
_TRY_AGAIN = (-1, 45009, 45033, 48002, 48007, 60020, *_STALE_TOKEN)
"""Busy, rate limits, and what the firm can put right: permissions, and the list of trusted IP addresses."""
_SENT_BEFORE = 95033
_CODES = {95001: MESSAGE_LIMIT, 95002: OUTSIDE_WINDOW}
_FAILURES = {
    1: ("undeliverable", "the customer service account was deleted"),
    2: ("undeliverable", "the app is turned off"),
    4: (OUTSIDE_WINDOW, "the client last wrote over 48 hours ago"),
    5: ("undeliverable", "the session was closed"),
    6: (MESSAGE_LIMIT, "five messages were sent since the client last wrote"),
    8: ("undeliverable", "the firm is not verified"),
    10: ("undeliverable", "the client refuses messages"),
    11: ("undeliverable", "nobody in the firm has signed in to the WeCom app"),
    12: ("undeliverable", "this kind of message is not allowed"),
    13: ("undeliverable", "a security restriction"),
}
_CLOCK_ERROR, _FIRST_LOOK_BACK = timedelta(minutes=1), timedelta(hours=1)


class _Position(Contract):
    since: datetime
    """With no cursor, WeCom gives three days of messages, which somebody else has probably answered."""
    cursor: str = ""


class _Failed(MootError):
    def __init__(self, result: Json) -> None:
        # The rest is a request id and an address to look it up at.
        super().__init__(f"{str(result.get('errmsg')).partition(', hint:')[0]} ({result['errcode']})")
        self.number: int = result["errcode"]


class Adapter:
    name, title = "wechat", "WeChat"
    rules = Rules(
        window=timedelta(hours=48),
        messages=5,
        size=lambda text: len(text.encode()),
        text=2048,
        text_with_buttons=1024,
        buttons=10,
        button_title=128,
        has_styles=False,
    )

    def __init__(self, settings: WeChatSettings) -> None:
        self._settings, self.team = settings, settings.wechat_team
        self._key = f"wechat.{key_of(settings.wechat_kf_id)}"
        self._access, self._access_until = "", 0.0
        self._signing_in, self._pulling = asyncio.Lock(), asyncio.Lock()

    async def verify(self, callback: Callback, inbound: Inbound) -> str:
        echo = decrypt(self._settings, callback.query, callback.query.get("echostr", "").replace(" ", "+"))
        await self._begin(inbound, _CLOCK_ERROR)
        return echo.decode()

    async def receive(self, callback: Callback, inbound: Inbound) -> None:
        news = fields_of(decrypt(self._settings, callback.query, fields_of(callback.body).get("Encrypt", "")))
        ours = self._settings.wechat_kf_id
        if news.get("Event") == "kf_msg_or_event" and news.get("OpenKfId", ours) == ours:
            await self._begin(inbound, _FIRST_LOOK_BACK)
            await self.catch_up(inbound, news.get("Token"))

    async def _begin(self, inbound: Inbound, look_back: timedelta) -> None:
        await inbound.table.update(self._key, lambda stored: stored or _Position(since=now() - look_back).encode())

    async def catch_up(self, inbound: Inbound, token: str | None = None) -> None:
        """A stack that WeCom has never called pulls nothing, so a trial with the same settings answers nobody."""
        async with self._pulling:
            while stored := await inbound.table.get(self._key):
                position = _Position.model_validate_json(stored)
                asked = {"cursor": position.cursor, "token": token, "open_kfid": self._settings.wechat_kf_id}
                try:
                    page = await self._call("kf/sync_msg", {name: value for name, value in asked.items() if value})
                except _Failed as error:
                    raise Unavailable(self.title, str(error)) from None
                items = [_read(each, position.since) for each in clean(page.get("msg_list", []))]
                await inbound.store([each for each in items if each])
                position.cursor = page.get("next_cursor") or position.cursor
                await inbound.table.update(self._key, partial(_advance, stored, position.encode()))
                if not page.get("has_more"):
                    return

    async def describe(self, contact: Contact) -> Mapping[str, str]:
        # A name is not worth holding a message back for.
        with contextlib.suppress(MootError, LookupError):
            found = await self._call("kf/customer/batchget", {"external_userid_list": [contact.id]})
            if name := found["customer_list"][0]["nickname"]:
                return {**contact.details, "name": clean(name)}
        return contact.details

    async def download(self, file: File, max_bytes: int) -> tuple[bytes, str]:
        try:
            reply = await self._request("media/get", None, {"media_id": file.id}, max_bytes=max_bytes)
        except _Failed as error:
            raise Refused("not_found", str(error)) from None
        return reply.body, file.name or unquote(reply.file_name or "")

    async def send(self, message: Outgoing) -> str:
        content: Json = {"msgtype": "text", "text": {"content": message.text}}
        if message.buttons:
            items = [{"type": "click", "click": {"id": id, "content": title}} for id, title in message.buttons.items()]
            content = {"msgtype": "msgmenu", "msgmenu": {"head_content": message.text, "list": items}}
        envelope = {"touser": message.address, "open_kfid": self._settings.wechat_kf_id, "msgid": message.id}
        try:
            await self._call("kf/send_msg", envelope | content)
        except _Failed as error:
            if error.number != _SENT_BEFORE:
                raise Undelivered(_CODES.get(error.number, "refused"), str(error)) from None
        return message.id

    async def check(self) -> str:
        offset = 0
        while accounts := (await self._call("kf/account/list", {"offset": offset, "limit": 100})).get("account_list"):
            if ours := [each for each in accounts if each["open_kfid"] == self._settings.wechat_kf_id]:
                return str(ours[0].get("name"))
            offset += len(accounts)
        raise MootError("the firm has no customer service account with the id in MOOT_WECHAT_KF_ID")

    async def _call(self, path: str, body: Json) -> Json:
        if "errcode" not in (result := (await self._request(path, body, {})).json()):
            raise Unavailable(self.title, "its answer is not the API's")
        return result

    async def _request(self, path: str, body: Json | None, query: dict[str, str], **options: Any) -> Reply:
        access = await self._sign_in()
        try:
            try:
                return await self._once(path, body, query | {"access_token": access}, **options)
            except _Failed as error:
                if error.number not in _STALE_TOKEN:
                    raise
            # WeCom may end a token before its time.
            return await self._once(path, body, query | {"access_token": await self._sign_in(access)}, **options)
        except _Failed as error:
            raise (Unavailable(self.title, str(error)) if error.number in _TRY_AGAIN else error) from None

    async def _sign_in(self, stale: str = "") -> str:
        async with self._signing_in:
            if self._access == stale or time.monotonic() > self._access_until:
                credentials = {"corpid": self._settings.wechat_corp_id, "corpsecret": self._settings.wechat_secret}
                try:
                    granted = (await self._once("gettoken", None, credentials)).json()
                except _Failed as error:
                    raise Unavailable(self.title, str(error)) from None
                if "access_token" not in granted:
                    raise Unavailable(self.title, "its answer is not the API's")
                self._access, self._access_until = granted["access_token"], time.monotonic() + granted["expires_in"]
            return self._access

    async def _once(self, path: str, body: Json | None, query: dict[str, str], **options: Any) -> Reply:
        url = f"{str(self._settings.wechat_base_url).rstrip('/')}/cgi-bin/{path}"
        reply = await request(self.title, url, body, params=query, **options)
        if reply.status != 200:
            raise Unavailable(self.title, f"it answered {reply.status}")
        if not reply.file_name and (result := reply.json()).get("errcode"):
            raise _Failed(result)
        return reply


def _advance(read_from: bytes, reached: bytes, stored: bytes | None) -> bytes | None:
    """Another gateway may have gone further meanwhile."""
    return reached if stored == read_from else stored


def _read(message: Json, since: datetime) -> Incoming | Receipt | None:
    try:
        if message["msgtype"] == "event":
            return _receipt(message["event"])
        return _incoming(message, since) if message["origin"] == _FROM_CUSTOMER else None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        # To stop here would hold back every later message.
        logger.error("WeChat gave a message that cannot be read (%s)", type(error).__name__)
        return None


def _receipt(event: Json) -> Receipt | None:
    if event["event_type"] != "msg_send_fail":
        return None
    code, reason = _FAILURES.get(event["fail_type"], ("undeliverable", "no reason"))
    failure = Undelivered(code, f"{reason} ({event['fail_type']})")
    return Receipt(event["external_userid"], event["fail_msgid"], event["fail_msgid"], failure)


def _incoming(message: Json, since: datetime) -> Incoming:
    who, kind = message["external_userid"], message["msgtype"]
    sent_at, content = datetime.fromtimestamp(message["send_time"], UTC), message.get(kind) or {}
    contact, is_backlog = Contact(who, who, "zh-Hans", {"wechat": who}), sent_at < since
    incoming = partial(Incoming, contact, message["msgid"], sent_at, is_backlog=is_backlog)
    match kind:
        case "text":
            return incoming(text=content["content"], button=content.get("menu_id"))
        case "image" | "file":
            return incoming(file=File(content["media_id"], "image" if kind == "image" else ""))
        case "location" | "link":
            lines = (content.get(name) for name in ("name", "address", "title", "desc", "url"))
            return incoming(text="\n".join(filter(None, lines)))
    return incoming(unsupported=kind)
