"""LangGraph with its SQLite checkpointer. Only the lead streams, as in Moot.

`tuned` makes each specialist one model call rather than an agent, stores only what each step adds to the messages, and
has the SDK's faster transport, as Moot has.
"""

import contextlib
from typing import Annotated

from anthropic import AsyncAnthropic, DefaultAioHttpClient
from langchain.agents import AgentState, create_agent
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import AIMessageChunk, HumanMessage, SystemMessage
from langchain_core.tools import StructuredTool
from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph.message import _messages_delta_reducer

from tests.bench.workload import LARGE, LEAD_PROMPT, MAX_TOKENS, QUESTION, SMALL, SPECIALISTS


class Deltas(AgentState):
    messages: Annotated[list, DeltaChannel(_messages_delta_reducer)]


def as_tool(name, prompt, model, tuned):
    expert = create_agent(model, system_prompt=prompt)

    async def one_call(task: str) -> str:
        return (await model.ainvoke([SystemMessage(prompt), HumanMessage(task)])).content

    async def an_agent(task: str) -> str:
        return (await expert.ainvoke({"messages": [HumanMessage(task)]}))["messages"][-1].content

    return StructuredTool.from_function(
        coroutine=one_call if tuned else an_agent, name=f"invoke_{name}", description=name
    )


@contextlib.asynccontextmanager
async def running(variant, database):
    tuned = variant == "tuned"
    async with (
        AsyncSqliteSaver.from_conn_string(str(database)) as checkpoints,
        AsyncAnthropic(http_client=DefaultAioHttpClient()) as sdk,
    ):
        options = {"max_tokens": MAX_TOKENS, "async_client": sdk if tuned else None}
        quiet = ChatAnthropic(model=SMALL, disable_streaming=True, **options)
        await checkpoints.setup()
        lead = create_agent(
            model=ChatAnthropic(model=LARGE, **options),
            tools=[as_tool(name, prompt, quiet, tuned) for name, prompt in SPECIALISTS.items()],
            checkpointer=checkpoints,
            system_prompt=LEAD_PROMPT,
            **({"state_schema": Deltas} if tuned else {}),
        )

        async def turn(conversation, hear):
            thread = {"configurable": {"thread_id": conversation}}
            async for chunk, _ in lead.astream({"messages": [HumanMessage(QUESTION)]}, thread, stream_mode="messages"):
                if isinstance(chunk, AIMessageChunk):
                    hear(chunk.text)

        yield turn
