"""No framework and no storage: what the five model calls cost by themselves."""

import asyncio
import contextlib

from anthropic import AsyncAnthropic, DefaultAioHttpClient

from tests.bench.workload import LARGE, LEAD_PROMPT, MAX_TOKENS, QUESTION, SMALL, SPECIALISTS

TASK = {"type": "object", "required": ["task"], "properties": {"task": {"type": "string"}}}
LEAD = {
    "model": LARGE,
    "system": LEAD_PROMPT,
    "max_tokens": MAX_TOKENS,
    "tools": [{"name": f"invoke_{name}", "input_schema": TASK} for name in SPECIALISTS],
}


@contextlib.asynccontextmanager
async def running(variant, database):
    async def consult(call):
        task = [{"role": "user", "content": call.input["task"]}]
        prompt = SPECIALISTS[call.name.partition("_")[2]]
        advice = await sdk.messages.create(model=SMALL, system=prompt, max_tokens=MAX_TOKENS, messages=task)
        return {"type": "tool_result", "tool_use_id": call.id, "content": advice.content[0].text}

    async def turn(conversation, hear):
        messages = [{"role": "user", "content": QUESTION}]
        plan = await sdk.messages.create(messages=messages, **LEAD)
        results = await asyncio.gather(*map(consult, plan.content))
        messages += [{"role": "assistant", "content": plan.content}, {"role": "user", "content": results}]
        async for event in await sdk.messages.create(messages=messages, stream=True, **LEAD):
            if event.type == "content_block_delta":
                hear(event.delta.text)

    async with AsyncAnthropic(http_client=DefaultAioHttpClient()) as sdk:
        yield turn
