"""The Messages API: Anthropic's, or any server that imitates it."""

import anthropic
import httpx2
from anthropic import AsyncAnthropic
from pydantic_core import to_json

from moot_agents.models.catalogue import Model
from moot_agents.models.providers import Provider
from moot_agents.models.stream import Reply
from moot_agents.models.wires.endpoint import Endpoint
from moot_agents.models.wires.transport import client_options, exchange
from moot_agents.phrases import notice
from moot_contracts.base import Json
from moot_log.history import THINKING


class MessagesWire:
    def __init__(self, sdk: AsyncAnthropic) -> None:
        self._sdk = sdk
        self._endpoint = Endpoint(sdk, f"{str(sdk.base_url).rstrip('/').removesuffix('/v1/messages')}/v1/messages")

    async def ask(self, model: Model, request: Json, reply: Reply, *, streamed: bool) -> None:
        # Not `messages.create`, which walks and copies the whole history in Python on every call.
        body = to_json(messages_body(model, request, streamed=streamed))
        await exchange(self._endpoint.post(body, streamed=streamed), reply, streamed=streamed)

    async def close(self) -> None:
        await self._sdk.close()


class CloudWire:
    """The same API on a cloud, whose client makes the address and the signature from the body."""

    def __init__(self, sdk: "anthropic.AsyncAnthropicBedrock | anthropic.AsyncAnthropicVertex") -> None:
        self._sdk = sdk

    async def ask(self, model: Model, request: Json, reply: Reply, *, streamed: bool) -> None:
        body = messages_body(model, request, streamed=streamed)
        sending = self._sdk.post("/v1/messages", cast_to=httpx2.Response, body=body, stream=streamed)
        await exchange(sending, reply, streamed=streamed)

    async def close(self) -> None:
        await self._sdk.close()


def connect(provider: Provider, timeout_s: float) -> MessagesWire:
    options = client_options(anthropic, provider, timeout_s)
    return MessagesWire(AsyncAnthropic(api_key=provider.key or "none", **options))


def messages_body(model: Model, request: Json, *, streamed: bool) -> Json:
    dialect = model.dialect
    body: Json = request | {"model": model.name}
    if streamed:
        body["stream"] = True
    if output := body.pop("output_config", None):
        taken = {"effort": dialect.effort_field, "format": dialect.json_mode == "schema"}
        if output := {key: value for key, value in output.items() if taken[key]}:
            body["output_config"] = output
    if dialect.reasoning != "echo":
        body["messages"] = [_with_reasoning(each, dialect.reasoning == "required") for each in body["messages"]]
    return body | dialect.extra_body


def _with_reasoning(message: Json, required: bool) -> Json:
    """Every reply with thinking, signed or not, or none with any."""
    if message["role"] != "assistant":
        return message
    blocks = [block for block in message["content"] if block["type"] not in THINKING]
    thinking = [
        {"type": "thinking", "thinking": block["thinking"], "signature": block.get("signature", "")}
        for block in message["content"]
        if block.get("thinking")
    ]
    stand_in = {"type": "thinking", "thinking": notice("no_reasoning"), "signature": ""}
    return message | {"content": [*(thinking or [stand_in]), *blocks] if required else blocks}
