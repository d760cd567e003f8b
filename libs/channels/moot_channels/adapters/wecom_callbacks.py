"""Opening WeCom's callbacks, which are signed with SHA-1 and encrypted with AES-256 in CBC mode."""

import base64
import hashlib
import hmac
from collections.abc import Mapping

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from defusedxml import ElementTree

from moot_bus.errors import Refused
from moot_channels.settings import WeChatSettings


def fields_of(xml: bytes) -> dict[str, str]:
    try:
        return {each.tag: each.text or "" for each in ElementTree.fromstring(xml, forbid_dtd=True)}
    except (ElementTree.ParseError, ValueError, LookupError):
        raise Refused("invalid_request", "This is not the XML of a WeCom callback.") from None


def decrypt(settings: WeChatSettings, query: Mapping[str, str], encrypted: str) -> bytes:
    signed = sorted([settings.wechat_token, query.get("timestamp", ""), query.get("nonce", ""), encrypted])
    digest = hashlib.sha1("".join(signed).encode()).hexdigest()
    if not hmac.compare_digest(digest.encode(), query.get("msg_signature", "").encode()):
        raise Refused("forbidden", "msg_signature was not made with MOOT_WECHAT_TOKEN.")
    key = base64.b64decode(settings.wechat_aes_key + "=")
    # WeCom pads to 32 bytes, not to the cipher's 16.
    cipher, unpadder = Cipher(algorithms.AES(key), modes.CBC(key[:16])).decryptor(), padding.PKCS7(256).unpadder()
    try:
        plain = unpadder.update(cipher.update(base64.b64decode(encrypted)) + cipher.finalize()) + unpadder.finalize()
    except ValueError:
        plain = b""
    # 16 random bytes, the length, the message, and whom it is for.
    end = 20 + int.from_bytes(plain[16:20])
    if plain[end:] != settings.wechat_corp_id.encode():
        raise Refused("forbidden", "This was not encrypted with MOOT_WECHAT_AES_KEY for MOOT_WECHAT_CORP_ID.")
    return plain[20:end]
