"""JSON Schemas for what a model must return, and for checking what it did return."""

import json
from collections.abc import Iterable
from typing import Any

from moot_contracts.base import Json, describe
from moot_contracts.patterns import WRONG_FORM

_KINDS = {str: "string", bool: "boolean", int: "integer"}


def record(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def nested(fields: Iterable[tuple[list[str], Json]]) -> Json:
    """The object that has each of these paths."""
    root = record()
    for path, leaf in fields:
        owner = root
        for depth, key in enumerate(path, 1):
            if key not in owner["required"]:
                owner["required"].append(key)
            if depth == len(path):
                owner["properties"][key] = leaf
            elif "properties" not in owner["properties"].get(key, {}):
                owner["properties"][key] = record()
            owner = owner["properties"][key]
    return root


def strict(schema: Json) -> Json:
    """As structured output wants it: every value typed, and every object closed."""
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return {"anyOf": [*map(strict, options)]}
    schema = schema | {"enum": [schema["const"]]} if "const" in schema else schema
    kind = schema.get("type") or _KINDS.get(type(schema.get("enum", [""])[0]), "string")
    made = {key: schema[key] for key in ("enum", "description") if key in schema} | {"type": kind}
    if kind == "array":
        made["items"] = strict(schema.get("items") or {})
    elif kind == "object":
        properties = {key: strict(each) for key, each in schema.get("properties", {}).items()}
        made |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    if "$defs" in schema:
        made["$defs"] = {name: strict(each) for name, each in schema["$defs"].items()}
    return made


def is_open(schema: Json) -> bool:
    """Whether it allows what structured output cannot give: keys of any name, any value, a tuple, or itself."""
    named = schema.get("$defs", {})
    inner = [*schema.get("properties", {}).values(), *named.values(), *schema.get("anyOf", ())]
    return (
        (schema.get("type") == "object" and not schema.get("properties"))
        or ("title" in schema and not schema.keys() & {"type", "enum", "const", "anyOf", "oneOf", "$ref"})
        or "prefixItems" in schema
        or any(f'"#/$defs/{name}"' in json.dumps(each) for name, each in named.items())
        or any(map(is_open, [*inner, *([schema["items"]] if "items" in schema else [])]))
    )


def structured(schema: Json | None) -> Json | None:
    """What to ask a provider for. None if only the prompt can ask for it."""
    return strict(schema) if schema and not is_open(schema) else None


def mismatch(value: Any, schema: Json, *, formats: bool = False) -> str | None:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    # With a registry of its own, a `$ref` in a schema is never fetched.
    checker = Draft202012Validator.FORMAT_CHECKER if formats else None
    error = best_match(Draft202012Validator(schema, registry=Registry(), format_checker=checker).iter_errors(value))
    if error is None:
        return None
    return describe(list(error.absolute_path), WRONG_FORM if error.validator == "pattern" else error.message[:300])


def schema_fault(schema: Json) -> str | None:
    from jsonschema import Draft202012Validator, SchemaError

    if not schema.keys() & {"items", "properties"}:
        return None
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        return f"it is not JSON Schema: {error.message[:300]}"
    return None
