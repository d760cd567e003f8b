"""Pydantic AI, with specialists as tools. Only the lead streams, as in Moot.

`memory` stores nothing. `dbos` makes each turn a DBOS workflow on SQLite, and keeps the history out of its arguments,
which is the variant that stores least. Both have the SDK's faster transport, as Moot has.
"""

import contextlib

from anthropic import AsyncAnthropic, DefaultAioHttpClient
from pydantic_ai import Agent, FunctionToolset, Tool
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider

from tests.bench.workload import LARGE, LEAD_PROMPT, MAX_TOKENS, QUESTION, SMALL, SPECIALISTS

_hearing, _histories = {}, {}


async def pass_on(ctx, events):
    async for event in events:
        if event.event_kind == "part_delta" and event.delta.part_delta_kind == "text":
            _hearing[ctx.deps](event.delta.content_delta)
        elif event.event_kind == "part_start" and event.part.part_kind == "text":
            _hearing[ctx.deps](event.part.content)


def team(durable, provider):
    def agent(model, name, prompt, handler=None, **more):
        if durable:
            from pydantic_ai.durable_exec.dbos import DBOSDurability

            more["capabilities"] = [DBOSDurability(event_stream_handler=handler)]
        settings = {"max_tokens": MAX_TOKENS}
        return Agent(
            AnthropicModel(model, provider=provider), name=name, instructions=prompt, model_settings=settings, **more
        )

    def as_tool(name, prompt):
        expert, metadata = agent(SMALL, name, prompt), None
        if durable:
            from pydantic_ai.durable_exec.dbos import ChildWorkflowConfig

            metadata = {"dbos": {"child_workflow": ChildWorkflowConfig()}}

        async def consult(task: str) -> str:
            return (await expert.run(task)).output

        return Tool(consult, name=f"invoke_{name}", description=name, metadata=metadata)

    experts = FunctionToolset([as_tool(*each) for each in SPECIALISTS.items()], id="experts")
    return agent(LARGE, "lead", LEAD_PROMPT, pass_on, toolsets=[experts], deps_type=str)


@contextlib.asynccontextmanager
async def running(variant, database):
    durable = variant == "dbos"
    if durable:
        from dbos import DBOS

        DBOS(config={"name": "bench", "system_database_url": f"sqlite:///{database}", "log_level": "ERROR"})
    sdk = AsyncAnthropic(http_client=DefaultAioHttpClient())
    lead = team(durable, AnthropicProvider(anthropic_client=sdk))

    async def answer(conversation: str):
        streaming = {} if durable else {"event_stream_handler": pass_on}
        run = await lead.run(QUESTION, deps=conversation, message_history=_histories.get(conversation), **streaming)
        return run.new_messages()

    async def turn(conversation, hear):
        _hearing[conversation] = hear
        added = await answer(conversation)
        _histories[conversation] = [*_histories.get(conversation, []), *added]
        del _hearing[conversation]

    if durable:
        answer = DBOS.workflow(name="answer")(answer)
        DBOS.launch()
    try:
        yield turn
    finally:
        await sdk.close()
        if durable:
            DBOS.destroy()
