"""A loopback stand-in for WeCom's customer service API, written from its documentation. It has not met the live one."""

import base64
import hashlib
import re
import secrets
import time
from urllib.parse import quote

from aiohttp import web
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.support.chat_app import Bubble, ChatApp

_WINDOW_S, _TRIES, _PAGE = 48 * 3600, 4, 3


class WeChatServer(ChatApp):
    name = "wechat"
    corp_id, secret, token, kf_id = "ww0123456789abcdef", "stand-in-corp-secret", "StandInToken", "wkStandInAccount"
    aes_key = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFG"

    def __init__(self):
        super().__init__()
        self.feed, self.sent_ids = [], set()
        self.access_tokens, self.pull_tokens = set(), set()
        self.pulls = []

    @property
    def settings(self):
        values = {"BASE_URL": self.url, "CORP_ID": self.corp_id, "SECRET": self.secret, "TOKEN": self.token}
        values |= {"AES_KEY": self.aes_key, "KF_ID": self.kf_id}
        return {f"MOOT_WECHAT_{name}": value for name, value in values.items()}

    def new_address(self):
        return f"wm{secrets.token_urlsafe(22)}"

    def contact_id(self, person):
        return person.id

    # What people send

    def text(self, text):
        return {"msgtype": "text", "text": {"content": text}}

    def file(self, id, name):
        return {"msgtype": (kind := "file" if name else "image"), kind: {"media_id": id}}

    def voice(self):
        return {"msgtype": "voice", "voice": {"media_id": "1"}}

    def button(self, id, title):
        return {"msgtype": "text", "text": {"content": title, "menu_id": id}}

    def add(self, person, content, ago_s=0, origin=3):
        """With no callback."""
        at = self.note_message(person, ago_s) if origin == 3 else int(time.time())
        message = {"msgid": secrets.token_urlsafe(18), "open_kfid": self.kf_id, "send_time": at, "origin": origin}
        self.feed.append(message | {"external_userid": person.id} | content)
        return self.feed[-1]

    def post(self, person, content, ago_s=0, wait=True):
        """Returns what `repeat` takes."""
        message = self.add(person, content, ago_s)
        done = self.call_back(_TRIES, **self.callback())
        assert not wait or done.result(60) == 200
        return message

    def repeat(self, message):
        """As a pull from an older cursor would give it."""
        self.feed.append(message)
        return self.call_back(_TRIES, **self.callback())

    def callback(self, **forged):
        self.pull_tokens.add(token := secrets.token_urlsafe(30))
        news = _xml(ToUserName=self.corp_id, MsgType="event", Event="kf_msg_or_event", Token=token, OpenKfId=self.kf_id)
        encrypted, params = self.seal(news, **forged)
        data = _xml(ToUserName=self.corp_id, Encrypt=encrypted, AgentID="").encode()
        return {"data": data, "params": params, "headers": {"Content-Type": "text/xml"}}

    def seal(self, text, token=None, corp_id=None):
        """The encrypted text, and the query that signs it."""
        key, data = base64.b64decode(self.aes_key + "="), text.encode()
        plain = secrets.token_bytes(16) + len(data).to_bytes(4) + data + (corp_id or self.corp_id).encode()
        plain += bytes([missing := 32 - len(plain) % 32]) * missing
        encrypted = base64.b64encode(
            Cipher(algorithms.AES(key), modes.CBC(key[:16])).encryptor().update(plain)
        ).decode()
        params = {"timestamp": str(int(time.time())), "nonce": str(secrets.randbits(32))}
        signed = "".join(sorted([token or self.token, *params.values(), encrypted]))
        return encrypted, params | {"msg_signature": hashlib.sha1(signed.encode()).hexdigest()}

    # The API. Its errors have the status 200.

    async def handle(self, request):
        query = request.query
        if request.path == "/cgi-bin/gettoken":
            if (query.get("corpid"), query.get("corpsecret")) != (self.corp_id, self.secret):
                return _answer(40001, "invalid credential")
            self.access_tokens.add(token := secrets.token_urlsafe(40))
            return _answer(access_token=token, expires_in=7200)
        if query.get("access_token") not in self.access_tokens:
            return _answer(42001, "access_token expired")
        body = await request.json() if request.method == "POST" else None
        try:
            return await self._handle(request.method, request.path.removeprefix("/cgi-bin/"), body, query)
        except (AssertionError, KeyError, ValueError) as error:
            self.refusals.append((error, body))
            return _answer(40058, "invalid request parameter")

    async def _handle(self, method, path, body, query):
        match method, path:
            case "POST", "kf/sync_msg":
                return self._pull(body)
            case "POST", "kf/send_msg":
                return await self._send(body)
            case "POST", "kf/customer/batchget":
                ids = body["external_userid_list"]
                return _answer(customer_list=[{"external_userid": id, "nickname": self.people[id].name} for id in ids])
            case "POST", "kf/account/list":
                return _answer(account_list=[{"open_kfid": self.kf_id, "name": "Stand-in Firm"}][body["offset"] :])
            case "GET", "media/get" if query["media_id"] in self.files:
                data, name = self.files[query["media_id"]]
                disposition = f'attachment; filename="{quote(name or "photo.jpg")}"'
                return web.Response(body=data, headers={"Content-Disposition": disposition})
            case "GET", "media/get":
                return _answer(40007, "invalid media_id")
        raise KeyError(path)

    def _pull(self, body):
        self.pulls.append(body)
        assert body["open_kfid"] == self.kf_id
        assert "token" not in body or body["token"] in self.pull_tokens
        start = int(body.get("cursor", "at0").removeprefix("at"))
        # A page may be shorter than was asked for, so only `has_more` says whether it is the last.
        end = min(start + _PAGE, len(self.feed))
        return _answer(next_cursor=f"at{end}", has_more=int(end < len(self.feed)), msg_list=self.feed[start:end])

    async def _send(self, body):
        person, id, content = self.people[body["touser"]], body["msgid"], body[body["msgtype"]]
        assert body["open_kfid"] == self.kf_id
        assert re.fullmatch("[0-9a-zA-Z_-]{1,32}", id)
        if body["msgtype"] == "text":
            assert 0 < len(content["content"].encode()) <= 2048
            bubble = Bubble(content["content"])
        else:
            items = [each["click"] for each in content["list"] if each["type"] == "click"]
            assert body["msgtype"] == "msgmenu"
            assert len(content["head_content"].encode()) <= 1024
            assert len(items) <= 10
            assert all(0 < len(each[name].encode()) <= 128 for each in items for name in ("id", "content"))
            bubble = Bubble(content["head_content"], {each["content"]: each["id"] for each in items})
        if self.outages:
            self.outages -= 1
            return _answer(45009, "api freq out of limit")
        if id in self.sent_ids:
            return _answer(95033, "repeated msgid")
        if person.replies >= 5:
            self.refusals.append(("a sixth reply", body))
            return _answer(95001, "send msg count limit")
        self.sent_ids.add(id)
        # Accepted all the same: the failure comes as an event.
        if fail_type := 4 if time.time() - person.wrote_at > _WINDOW_S else 10 * person.blocks_the_firm:
            event = {"event_type": "msg_send_fail", "open_kfid": self.kf_id, "external_userid": person.id}
            event |= {"fail_msgid": id, "fail_type": fail_type}
            self.add(person, {"msgtype": "event", "event": event}, origin=4)
            self.call_back(_TRIES, **self.callback())
        else:
            person.replies += 1
            person.bubbles.append(bubble)
        await self.perhaps_lose_the_answer()
        return _answer(msgid=id)


def _xml(**fields):
    return f"<xml>{''.join(f'<{name}><![CDATA[{value}]]></{name}>' for name, value in fields.items())}</xml>"


def _answer(errcode=0, errmsg="ok", **fields):
    return web.json_response({"errcode": errcode, "errmsg": errmsg, **fields})
