"""A stack with both channels, and a firm's side of a conversation on one."""

import contextlib

from moot_contracts.subjects import key_of
from tests.support.stack import Chat, running_stack, wait_until
from tests.support.wechat_server import WeChatServer
from tests.support.whatsapp_server import WhatsAppServer

CHANNELS = ("whatsapp", "wechat")


@contextlib.contextmanager
def stack_with_channels(folder, **env):
    """Its `apps` are the stand-ins, by name. Both lead to the team `workshop`."""
    with WhatsAppServer() as whatsapp, WeChatServer() as wechat:
        env |= whatsapp.settings | wechat.settings | {f"MOOT_{name.upper()}_TEAM": "workshop" for name in CHANNELS}
        with running_stack(folder, env=env) as stack:
            stack.apps = {"whatsapp": whatsapp, "wechat": wechat}
            whatsapp.gateways, wechat.gateways = [stack.url], [stack.url]
            yield stack


def chat_of(stack, person):
    """As the operator."""
    user = f"{person.app.name}_{key_of(person.app.contact_id(person))[:20]}"

    def listed():
        found = stack.call("GET", "/v1/conversations", params={"userId": user})["conversations"]
        return [each["conversationId"] for each in found if person.app.name in each["conversationId"]]

    return Chat(stack, wait_until(listed, "their conversation")[0], stack.token, user)


def take_over(chat):
    chat.stack.call("POST", f"{chat.path}/handover/take")


def reply(chat, content, **fields):
    return chat.stack.call("POST", f"{chat.path}/handover/messages", json={"content": content, **fields})


def settle(chat):
    """Until each delivery that has begun has its outcome."""

    def settled():
        events = [each for each in chat.events() if "deliveryId" in each]
        ended = {each["deliveryId"] for each in events if each["type"] != "delivery_started"}
        return ended == {each["deliveryId"] for each in events}

    wait_until(settled, "the deliveries to end")
