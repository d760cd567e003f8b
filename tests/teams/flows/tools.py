"""The first word of a message names the flow that it runs."""

import asyncio
import json
import random
import re
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, field_validator

from moot_agents import Blocked, StepFailed, ToolContext, flow, guard, tool


class Address(BaseModel):
    city: str


class Order(BaseModel):
    number: str
    address: Address | None = None

    @field_validator("number")
    @classmethod
    def known(cls, number):
        if not number.startswith("A"):
            raise ValueError("it begins with A")
        return number


class Pickup(BaseModel):
    day: date
    slot: Literal["am", "pm"] = "am"

    @field_validator("day")
    @classmethod
    def weekday(cls, day):
        if day.weekday() == 6:
            raise ValueError("not on a Sunday")
        return day


def note(ctx, label):
    with Path(f"{ctx.conversation_id}.effects").open("a") as file:
        file.write(json.dumps({"what": "began", "label": label, "key": ctx.idempotency_key, "unsafe": True}) + "\n")


@tool
def book(ctx: ToolContext, order: str, day: date | None = None) -> Address:
    """Book."""
    note(ctx, f"book {order} {day}")
    return Address(city="Leeds")


@tool(needs_approval="operator")
def refund(ctx: ToolContext) -> str:
    """Refund."""
    note(ctx, "refund")
    return "100"


@tool(sandbox_safe=True)
async def remind(ctx: ToolContext, when: str | None = None) -> str:
    """Remind, or stop reminding."""
    return await ctx.schedule("Remind them.", when, "nudge") if when else str(await ctx.unschedule("nudge"))


@guard("input")
def no_secrets(ctx, text):
    if "password" in text:
        raise Blocked("Never send that.")
    return re.sub(r"\d{16}", "[card]", text)


@flow
async def by_name(ctx, text):
    return await globals()[text.split()[0]](ctx)


async def everything(ctx):
    order, lucky = await asyncio.gather(ctx.agent("triage", "Find it.", output=Order), ctx.step(random.random))
    pickup = await ctx.ask_user("Which day?", Pickup)
    try:
        city = (await ctx.tool(book, order=order.number, day=pickup.day)).city
    except StepFailed as failed:
        city = failed.code
    await ctx.say("Booked.")
    await ctx.sleep("10ms")
    parcel = await ctx.wait_for("delivered", timeout="7d")
    await ctx.hand_to("billing")
    at = await ctx.step("now", datetime.now, UTC)
    return {"order": order, "city": city, "by": parcel["by"], "sound": lucky < 1 and at.tzinfo is not None}


async def greet(ctx):
    return f"Hello, {await ctx.ask_user('Your name?')}."


class Survey(BaseModel):
    people: int
    pets: bool
    days: list[Literal["Mon", "Tue"]]
    stops: list[Address]
    home: Address | None = None
    note: str | None
    extra: dict[str, int] = {}


async def survey(ctx):
    return await ctx.ask_user("Tell us more.", Survey)


async def hurried(ctx):
    try:
        await ctx.ask_user("Quick?", bool, timeout=0.05)
    except TimeoutError:
        return await ctx.ask_user("Still there?", bool)


async def patient(ctx):
    return [await ctx.wait_for("news") for _ in range(2)]


async def impatient(ctx):
    try:
        await ctx.wait_for("news", timeout=0.05)
    except TimeoutError:
        return "No news."


async def nap(ctx):
    await ctx.wait_for("go")
    await ctx.sleep(0.05)
    return await ctx.wait_for("go")


async def race(ctx):
    waits = [asyncio.create_task(ctx.wait_for(name)) for name in ("left", "right")]
    done, rest = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    rest.pop().cancel()
    await ctx.wait_for("finish")
    return done.pop().result()


async def both(ctx):
    waits = {asyncio.create_task(ctx.wait_for(name)): name for name in ("left", "right")}
    done, rest = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    (loser := rest.pop()).cancel()
    return [done.pop().result(), await ctx.wait_for(waits[loser])]


async def gives_up(ctx):
    refunding = asyncio.create_task(ctx.tool(refund))
    await ctx.wait_for("enough")
    refunding.cancel()
    await ctx.wait_for("finish")


async def approved(ctx):
    try:
        return f"Refunded {await ctx.tool(refund)}."
    except StepFailed as failed:
        return failed.code


async def delegated(ctx):
    return await ctx.agent("clerk", "See to it.")


async def declared(ctx):
    return (await ctx.agent("typed", "Find it.")).number


async def handed(ctx):
    await ctx.hand_to("clerk")


async def handed_to_typed(ctx):
    await ctx.hand_to("typed")


async def broken(ctx):
    raise KeyError("a secret")
