"""A flow whose output holds what each of its steps gave."""

import asyncio
import json
import random
import time
from pathlib import Path

from moot_agents import StepFailed, ToolContext, flow, tool


@tool
def book(ctx: ToolContext, label: str, drawn: float) -> str:
    """Must never run twice."""
    note = {"what": "began", "label": label, "drawn": drawn, "key": ctx.idempotency_key, "unsafe": True}
    with Path(f"{ctx.conversation_id}.effects").open("a") as file:
        file.write(json.dumps(note) + "\n")
    time.sleep(0.3)
    return "booked"


async def or_its_code(step):
    try:
        return await step
    except StepFailed as failed:
        return failed.code


@flow
async def errand(ctx, mark):
    advice, drawn = await asyncio.gather(or_its_code(ctx.agent("beta", mark)), ctx.step(random.random))
    answer = await ctx.ask_user("Which one?", str)
    booking = await or_its_code(ctx.tool(book, label=mark, drawn=drawn))
    await ctx.sleep(0.5)
    signal = await ctx.wait_for(mark)
    return {"advice": advice, "drawn": drawn, "answer": answer, "booking": booking, "signal": signal}
