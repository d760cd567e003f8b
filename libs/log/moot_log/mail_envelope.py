"""Mail as a model sees it. Whatever a sender writes, it stays inside its own element or attribute."""

import re
from xml.sax.saxutils import escape, quoteattr

from moot_contracts.events import UserMessage

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def envelope(mail: UserMessage) -> str:
    fields = {
        "sender": mail.sender_id,
        "name": mail.display_name,
        "role": mail.role_id,
        "type": mail.mail_type,
        "id": mail.message_id,
        "in_reply_to": mail.in_reply_to,
    }
    attributes = " ".join(f"{name}={quoteattr(value)}" for name, value in fields.items() if value is not None)
    content = escape(mail.content, {"\r": "&#13;"})
    return _NOT_XML.sub("\ufffd", f"<mail {attributes}><content>{content}</content></mail>")
