"""The documents in `contracts/schemas`, by file name."""

import importlib
import pkgutil
from collections.abc import Iterable, Sequence
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

import moot_contracts
from moot_contracts import subjects
from moot_contracts.base import VERSION, Json
from moot_contracts.events import EVENT_TYPES
from moot_contracts.http_socket import ClientFrame, ServerFrame
from moot_contracts.requests import RUN_ACTION, Refusal, Verb
from moot_contracts.visibility import CUSTOMER_FIELDS, ENVELOPE
from moot_contracts.workers import Announcement, ModelLoad
from moot_gateway.app import create_app

_COMMIT = {"Commit": {"payload": {"type": "array", "items": {"$ref": "./events.json"}}}}
_PARAMETERS = {
    "conversationId": "A conversation.",
    "partition": "From 1. A conversation whose id ends in `_p3` is in partition 3.",
    "service": "The service that must act.",
    "release": "The release that the route chose.",
    "team": "A team.",
}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        """Code generators make a type of everything that has a title."""
        return False


def generate() -> dict[str, Json]:
    verbs = _verbs()
    bodies = [model for verb in verbs for model in (verb.request, verb.reply)]
    frames = [*get_args(ClientFrame), *get_args(ServerFrame)]
    return {
        "events.json": _schema("Event", "An event, as stored and as staff see it.", EVENT_TYPES.values(), "oneOf"),
        "customer-events.json": _customer_events(),
        "requests.json": _schema(
            "Request", "What services say to each other.", [*bodies, Refusal, Announcement, ModelLoad]
        ),
        "websocket.json": _schema("Frame", "A frame of the WebSocket at /v1/ws.", frames, "oneOf"),
        "asyncapi.json": asyncapi(verbs),
        "openapi.json": create_app().openapi(),
    }


def _schema(title: str, description: str, models: Iterable[type[BaseModel]], choice: str = "anyOf") -> Json:
    ordered = sorted(set(models), key=lambda model: model.__name__)
    references, definitions = models_json_schema([(each, "validation") for each in ordered], schema_generator=_Untitled)
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": title,
        "description": description,
        choice: list(references.values()),
        **definitions,
    }


def _customer_events() -> Json:
    models = {EVENT_TYPES[name]: {*ENVELOPE, *fields} for name, fields in CUSTOMER_FIELDS.items()}
    document = _schema("CustomerEvent", "An event, as a customer sees it.", models, "oneOf")
    for model, seen in models.items():
        schema = document["$defs"][model.__name__]
        schema["properties"] = {name: field for name, field in schema["properties"].items() if name in seen}
        schema["required"] = [name for name in schema["required"] if name in seen]
    used = str(document)
    document["$defs"] = {name: schema for name, schema in document["$defs"].items() if f"/{name}'" in used}
    return document


def _verbs() -> list[Verb[Any, Any]]:
    """Found by looking, so that none can be left out of a list."""
    names = [module.name for module in pkgutil.walk_packages(moot_contracts.__path__, "moot_contracts.")]
    found = {each for name in names for each in vars(importlib.import_module(name)).values() if isinstance(each, Verb)}
    return sorted(found, key=lambda verb: (verb.service, verb.name))


def asyncapi(verbs: Sequence[Verb[Any, Any]]) -> Json:
    """The NATS subjects and the WebSocket. FastStream's document has only one process's subscribers, not the log."""
    plain, order = "{conversationId}.log", "{conversationId}.{service}.{release}.{team}"
    heard = {
        "commits": _channel(f"{subjects.EVENTS}.{plain}", _COMMIT, "Events that were stored together."),
        "orders": _channel(f"{subjects.EVENTS}.{order}", _COMMIT, "A commit that a service must act on."),
        "partitionCommits": _channel(f"{subjects.EVENTS}-{{partition}}.{plain}", _COMMIT, "In a further partition."),
        "partitionOrders": _channel(f"{subjects.EVENTS}-{{partition}}.{order}", _COMMIT, "In a further partition."),
        "liveCommits": _channel(f"{subjects.LIVE}.{plain}", _COMMIT, "A commit, once it is stored. It may be missed."),
        "liveOrders": _channel(f"{subjects.LIVE}.{order}", _COMMIT, "An order, once it is stored. It may be missed."),
        "announcements": _channel(subjects.ANNOUNCE, _messages("requests", Announcement), "Who is alive."),
        "modelLoad": _channel(subjects.MODEL_LOAD, _messages("requests", ModelLoad), "Who uses a limited model."),
        "socketOut": _channel("/v1/ws", _messages("websocket", *get_args(ServerFrame)), "The gateway's frames."),
    }
    channels = heard | {
        "socketIn": _channel("/v1/ws", _messages("websocket", *get_args(ClientFrame)), "A client's frames.")
    }
    operations: Json = {name: _operation("send" if name in heard else "receive", name) for name in channels}
    for verb in verbs:
        name = f"{verb.service}_{verb.name}"
        last = verb.for_team("{team}").name if verb == RUN_ACTION else verb.name
        address = subjects.request(verb.service, "RELEASE", last).replace("RELEASE", "{release}")
        channels[name] = _channel(address, _messages("requests", verb.request), f"Answered in {verb.timeout_s:g} s.")
        channels[f"{name}_reply"] = _channel(None, _messages("requests", verb.reply, Refusal), "The asker's inbox.")
        operations[name] = _operation("receive", name) | {"reply": {"channel": {"$ref": f"#/channels/{name}_reply"}}}
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Moot", "version": str(VERSION)},
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
    }


def _channel(address: str | None, messages: Json, description: str) -> Json:
    parameters = {name: {"description": text} for name, text in _PARAMETERS.items() if f"{{{name}}}" in (address or "")}
    channel = {"address": address, "description": description, "messages": messages}
    return channel | {"parameters": parameters} if parameters else channel


def _messages(file: str, *models: type) -> Json:
    return {model.__name__: {"payload": {"$ref": f"./{file}.json#/$defs/{model.__name__}"}} for model in models}


def _operation(action: str, channel: str) -> Json:
    return {"action": action, "channel": {"$ref": f"#/channels/{channel}"}}
