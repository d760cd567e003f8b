"""Conversations of many kinds, taken through a real stack."""

import asyncio
import io
import threading
from types import SimpleNamespace

from PIL import Image, PngImagePlugin

from moot_contracts.requests import SAVE_FACTS, NewFact, SaveFacts
from tests.support.model_server import Fault, Reply
from tests.support.workshop import calls, decide, script

MARKER = "zebra7731"
"""In all that Ann writes, sends and is remembered by."""


def picture():
    (text := PngImagePlugin.PngInfo()).add_text("Comment", MARKER)
    Image.new("RGB", (8, 8), "teal").save(file := io.BytesIO(), "PNG", pnginfo=text)
    return file.getvalue()


def make_history(stack):
    """Ann's conversation is idle, and Bob's waits for an approval."""
    model, ann, bob = stack.model, stack.chat("workshop", "ann"), stack.chat("workshop", "bob")
    upload = {"token": ann.token, "params": {"name": f"{MARKER}.png"}, "content": picture()}
    file = stack.call("POST", f"{ann.path}/attachments", **upload)["attachmentId"]
    report = '<work_state>{"currentStage": "advised"}</work_state>'
    script(
        model,
        lead=[calls(f"invoke_alpha {MARKER}", "act once", "explode", thinking="Hm."), f"好的 🙂 {MARKER}. {report}"],
        alpha=[calls("look around"), "Seen."],
    )
    ann.ask(f"我是 {MARKER}", attachments=[file])
    stack.call("POST", f"{ann.path}/actions/look", token=ann.token, json={"label": MARKER})
    script(model, lead=[calls("subscribe news"), "Subscribed."])
    sent = ann.send("Sign me up")
    decide(ann, ann.wait_for("approval_requested"))
    ann.answer(sent)
    asyncio.run(_remember(stack, {"ann": MARKER, "bob": "高才通"}))

    script(model, lead=[Reply(["Never ", "ends"], hold=(hold := threading.Event()), hold_after=1)])
    bob.wait_for("text", after=bob.send("Tell me a story")["seq"])
    bob.cancel()
    hold.set()
    for step, body in ("/take", None), ("/messages", {"content": "A person here."}), ("/return", None):
        stack.call("POST", f"{bob.path}/handover{step}", json=body)
    model.faults.append(Fault("drop", after_deltas=1))
    script(model, lead=[calls(("produce", {"codes": [128578], "times": 70_000}), text="One moment."), "Long."])
    bob.ask("Something large")
    script(model, lead=[calls("refund order"), "Refunded."])
    bob.wait_for("run_suspended", after=bob.send("A refund, please")["seq"])
    return SimpleNamespace(ann=ann, bob=bob, file=file)


async def _remember(stack, notes):
    async with stack.bus() as bus:
        for user, note in notes.items():
            request = SaveFacts(user_id=user, facts=[NewFact(key="note", value=note)], origin="form")
            await bus.request(SAVE_FACTS, request, user)
