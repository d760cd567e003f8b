"""Chat Completions: OpenAI's, or any server that imitates it. Requests are translated from the log's format."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any, get_args

import openai
from pydantic_core import to_json

from moot_agents.models.catalogue import Model
from moot_agents.models.providers import Dialect, Effort, Provider
from moot_agents.models.stream import Reply
from moot_agents.models.wires.chat_reply import ChatReader
from moot_agents.models.wires.endpoint import Endpoint
from moot_agents.models.wires.transport import client_options, exchange
from moot_agents.phrases import notice
from moot_contracts.base import Json

_LONGEST_CALL_ID = 40


class ChatWire:
    def __init__(self, sdk: openai.AsyncOpenAI) -> None:
        self._sdk = sdk
        # People paste the whole address of the endpoint as often as its base.
        base = str(sdk.base_url).rstrip("/").removesuffix("/chat/completions")
        self._endpoint = Endpoint(sdk, f"{base}/chat/completions")

    async def ask(self, model: Model, request: Json, reply: Reply, *, streamed: bool) -> None:
        reply.translate = ChatReader(model, reply).read
        body = to_json(chat_body(model, request, streamed=streamed))
        await exchange(self._endpoint.post(body, streamed=streamed), reply, streamed=streamed)

    async def close(self) -> None:
        await self._sdk.close()


def connect(provider: Provider, timeout_s: float) -> ChatWire:
    return ChatWire(openai.AsyncOpenAI(api_key=provider.key or "none", **client_options(openai, provider, timeout_s)))


def chat_body(model: Model, request: Json, *, streamed: bool) -> Json:
    dialect, output = model.dialect, request.get("output_config", {})
    body: Json = {"model": model.name, dialect.max_tokens_field: request["max_tokens"]}
    system = list(request.get("system", ()))
    if tools := request.get("tools"):
        body["tools"] = [{"type": "function", "function": _function(tool)} for tool in tools]
    if schema := output.get("format", {}).get("schema"):
        # Many servers enforce a JSON mode with a grammar, under which a model cannot call a tool.
        mode = "prompt" if tools else dialect.json_mode
        if mode == "schema":
            described = {"name": "reply", "schema": schema, "strict": True}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        else:
            system.append({"type": "text", "text": notice("as_json", schema=json.dumps(schema, ensure_ascii=False))})
            body |= {"response_format": {"type": "json_object"}} if mode == "object" else {}
    body |= _effort(dialect, output.get("effort"), has_tools=bool(tools))
    if streamed:
        body |= {"stream": True} | ({"stream_options": {"include_usage": True}} if dialect.stream_usage else {})
    messages = [{"role": "system", "content": _content(system, dialect)}] if system else []
    for message in request["messages"]:
        blocks = message["content"]
        messages += [_assistant(blocks, model)] if message["role"] == "assistant" else _user(blocks, dialect)
    return body | {"messages": messages} | dialect.extra_body


def _function(tool: Json) -> Json:
    parameters = {"properties": {}} | tool["input_schema"]
    return {"name": tool["name"], "description": tool["description"], "parameters": parameters}


def _effort(dialect: Dialect, wanted: Effort | None, *, has_tools: bool) -> Json:
    """The lowest level that the model has and that is enough, or else its highest."""
    levels = get_args(Effort)
    value: Any = dialect.effort_with_tools if has_tools else None
    if wanted and not value:
        offered = sorted(dialect.efforts, key=levels.index)
        value = next((each for each in offered if levels.index(each) >= levels.index(wanted)), offered[-1])
    if not (value and dialect.effort_field):
        return {}
    for key in reversed(dialect.effort_field.split(".")):
        value = {key: value}
    return dict(value)


def _user(blocks: list[Json], dialect: Dialect) -> Iterator[Json]:
    for block in blocks:
        if block["type"] == "tool_result":
            text = f"Error: {block['content']}" if block.get("is_error") else block["content"]
            content = _content([block | {"type": "text", "text": text}], dialect)
            yield {"role": "tool", "tool_call_id": _call_id(block["tool_use_id"]), "content": content}
    if rest := [block for block in blocks if block["type"] != "tool_result"]:
        yield {"role": "user", "content": _content(rest, dialect)}


def _content(blocks: list[Json], dialect: Dialect) -> str | list[Json]:
    """Plain text wherever that is enough, because not every server takes a list of parts."""
    if not dialect.cache_marks and all(block["type"] == "text" for block in blocks):
        return "\n\n".join(block["text"] for block in blocks)
    marks = ("cache_control",) if dialect.cache_marks else ()
    return [_part(block) | {key: block[key] for key in marks if key in block} for block in blocks]


def _part(block: Json) -> Json:
    if block["type"] == "text":
        return {"type": "text", "text": block["text"]}
    url = f"data:{block['source']['media_type']};base64,{block['source']['data']}"
    if block["type"] == "image":
        return {"type": "image_url", "image_url": {"url": url}}
    return {"type": "file", "file": {"filename": "document.pdf", "file_data": url}}


def _assistant(blocks: list[Json], model: Model) -> Json:
    message: Json = {"role": "assistant", "content": "".join(each["text"] for each in blocks if each["type"] == "text")}
    if calls := [_call(block) for block in blocks if block["type"] == "tool_use"]:
        message |= {"content": message["content"] or None, "tool_calls": calls}
    thinking = [block for block in blocks if block["type"] == "thinking"]
    reasoning = "".join(block["thinking"] for block in thinking)
    origin = thinking[0].get("origin", {}) if thinking else {}
    if model.dialect.reasoning == "required":
        message["reasoning_content"] = reasoning or notice("no_reasoning")
    if origin.get("model") != model.id or model.dialect.reasoning == "never":
        return message
    if origin.get("field") and reasoning:
        message[origin["field"]] = reasoning
    for call, extra in zip(calls, origin.get("calls", ()), strict=False):
        call |= extra
    details = origin.get("message", {}).get("reasoning_details", ())
    # Behind a router too, Claude's signature holds only for the history that it saw.
    if thinking[0].get("stale") and any(str(each.get("format")).startswith("anthropic") for each in details):
        return {key: value for key, value in message.items() if key != origin.get("field")}
    return message | dict(origin.get("message", {}))


def _call(block: Json) -> Json:
    function = {"name": block["name"], "arguments": json.dumps(block["input"], ensure_ascii=False)}
    return {"id": _call_id(block["id"]), "type": "function", "function": function}


def _call_id(given: str) -> str:
    """Another provider's may be longer than this API allows."""
    return given if len(given) <= _LONGEST_CALL_ID else f"call_{hashlib.sha256(given.encode()).hexdigest()[:24]}"
