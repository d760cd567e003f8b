"""Whether a newer schema document only adds to an older one.

Every message has both old readers and old writers, so a field may neither become required nor stop being so.
"""

from collections.abc import Iterator
from typing import Any

from moot_contracts.base import Json

_PROSE = {"title", "description", "summary", "examples", "tags", "info", "deprecated"}
_UPPER_BOUNDS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
_LOWER_BOUNDS = {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}
_LIMITS = {*_UPPER_BOUNDS, *_LOWER_BOUNDS, "pattern", "enum", "multipleOf"}
_NARROWING = {*_LIMITS, "type", "const", "$ref", "anyOf", "oneOf", "allOf", "security"}
# The keys under these are names of ours, so a field may be called `title` or `type`.
_NAMED = {"properties", "$defs", "schemas", "paths", "channels", "operations", "messages", "responses", "parameters"}


def breaks(old: Json, new: Json) -> list[str]:
    return list(_compare(old, new, ""))


def new_values(old: Json, new: Json) -> list[str]:
    """What was added to an enum or a field's union. A released reader rejects the whole message that has one."""
    known, only_sent = set(_values(old, "")), tuple(_request_bodies(new))
    closed = {path for path, _ in known if not path.startswith(only_sent)}
    added = [(path, value) for path, value in _values(new, "") if path in closed and (path, value) not in known]
    return [f"{path} now allows {value}, which a release cannot read: add a field or an event" for path, value in added]


def _request_bodies(document: Json) -> Iterator[str]:
    """The paths of the schemas that only the gateway reads. One that is older refuses a new value, and says why."""
    uses: dict[str, set[bool]] = {}
    for path, value in _values(document, ""):
        if value.startswith("'#/components/"):
            uses.setdefault(value[2:-1] + "/", set()).add("/requestBody/" in path)
    return (schema for schema, in_request in uses.items() if all(in_request))


def _values(node: Any, path: str) -> Iterator[tuple[str, str]]:
    """Each path in a document, with each value or type that it allows."""
    if not isinstance(node, dict):
        return
    if allowed := node.get("enum") or [node[key] for key in ("const", "$ref", "type") if key in node][:1]:
        yield from ((path, repr(value)) for value in allowed)
    for key, child in node.items():
        if key in _NAMED and isinstance(child, dict):
            for name, member in child.items():
                yield from _values(member, f"{path}/{key}/{name}")
        # The union at the root lists the messages, and readers skip a message that they do not know.
        elif key in ("anyOf", "oneOf") and path:
            for choice in child:
                yield from _values(choice, path)
        elif key != "default":
            yield from _values(child, f"{path}/{key}")


def _compare(old: Any, new: Any, path: str) -> Iterator[str]:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        if old != new:
            yield f"{path} changed from {old!r} to {new!r}"
        return
    for key in sorted((old.keys() | new.keys()) - _PROSE):
        yield from _compare_keyword(key, old.get(key), new.get(key), f"{path}/{key}")


def _compare_keyword(key: str, old: Any, new: Any, path: str) -> Iterator[str]:
    if old == new:
        return
    if key == "required":
        if isinstance(old or new, list):
            for name in sorted(set(old or ()) ^ set(new or ())):
                yield f"{path}: {name} is {'now' if name in (new or ()) else 'no longer'} required"
        elif new:
            yield f"{path} is new"
    elif key in _NAMED:
        yield from _compare_named(_by_name(old), _by_name(new), path)
    elif old is None:
        if key in _NARROWING or (key, new) == ("additionalProperties", False):
            yield f"{path} is a new restriction"
        elif key == "requestBody" and new.get("required"):
            yield f"{path} is new and required"
    elif new is None:
        if key not in _LIMITS:
            yield f"{path} is gone"
    elif key in _UPPER_BOUNDS | _LOWER_BOUNDS:
        if (new < old) == (key in _UPPER_BOUNDS):
            yield f"{path} narrowed from {old} to {new}"
    elif key in ("enum", "anyOf", "oneOf"):
        for choice in old:
            if all(any(_compare(choice, other, "")) for other in new):
                yield f"{path} lost {choice!r}"
    else:
        yield from _compare(old, new, path)


def _compare_named(old: Json, new: Json, path: str) -> Iterator[str]:
    for name, value in old.items():
        yield from _compare(value, new[name], f"{path}/{name}") if name in new else [f"{path}/{name} is gone"]
    for name in new.keys() - old.keys():
        if isinstance(new[name], dict) and new[name].get("required") is True:
            yield f"{path}/{name} is new and required"


def _by_name(members: Json | list[Json] | None) -> Json:
    if isinstance(members, list):
        return {each.get("name") or each["$ref"]: each for each in members}
    return members or {}
