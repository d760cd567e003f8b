"""An agent described by `spec:`, and the prompt that is written from it."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from moot_agents.teams.spec import Section, Texts
from moot_agents.teams.wording import wording
from moot_agents.tools.definition import Tool
from moot_contracts.base import Json


def _as_text(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict) else value


class Output(Section):
    language: str = ""
    format: str = ""
    citations: str = ""
    when_unsure: str = ""


class ToolAdvice(Section):
    """It replaces what the tool says of itself, but can only lower its `max_calls`."""

    when_to_use: str | None = None
    caveats: str | None = None
    priority: Literal["high", "medium", "low"] | None = None
    max_calls: int | None = Field(None, ge=1)


class Example(Section):
    user: str
    thinking: str = ""
    action: Annotated[str, BeforeValidator(_as_text)] = ""
    reply: str


class PromptSpec(Section):
    responsibilities: Texts = Field(default_factory=list)
    rules: Texts = Field(default_factory=list)
    tone: str = ""
    refuses: Texts = Field(default_factory=list)
    escalates: Texts = Field(default_factory=list)
    output: Output = Output()
    tools: dict[str, ToolAdvice] = Field(default_factory=dict)
    examples: list[Example] = Field(default_factory=list)


def write_prompt(name: str, description: str, spec: PromptSpec, tools: Mapping[str, Tool]) -> str:
    """In Chinese if the spec is."""
    own_words = " ".join([description, *spec.responsibilities, *spec.rules, spec.tone])
    chinese = len(re.findall("[\u4e00-\u9fff]", own_words)) > len(re.findall("[A-Za-z]+", own_words))
    words = wording("prompt")["zh" if chinese else "en"]
    escalation = words["hand_over" if "request_human" in tools else "refer"]
    ranked = sorted(tools.values(), key=lambda each: ("high", "medium", "low").index(each.priority or "medium"))
    sections = {
        "responsibilities": _bullets(spec.responsibilities),
        "rules": _bullets(spec.rules),
        "tone": spec.tone,
        "refuses": spec.refuses and f"{words['decline']}\n\n{_bullets(spec.refuses)}",
        "escalates": spec.escalates and f"{escalation}\n\n{_bullets(spec.escalates)}",
        "tools": "\n\n".join(_tool(each, words) for each in ranked),
        "output": _labelled(spec.output.model_dump(), words),
        "examples": "\n\n".join(
            f"### {words['example']} {number}\n\n{_labelled(each.model_dump(), words)}"
            for number, each in enumerate(spec.examples, 1)
        ),
    }
    opening = f"{words['identity'].format(name=name)} {description}".strip()
    return "\n\n".join([opening, *(f"## {words[key]}\n\n{text}" for key, text in sections.items() if text)])


def _tool(tool: Tool, words: Mapping[str, str]) -> str:
    facts = {
        "when_to_use": tool.when_to_use,
        "input": "; ".join(_parameters(tool.input_schema, words)) or words["none"],
        "caveats": tool.caveats,
        "approval": tool.needs_approval and words[f"approved_by_{tool.needs_approval}"],
        "priority": tool.priority and words[tool.priority],
        "max_calls": tool.max_calls and words["calls"].format(count=tool.max_calls),
    }
    return "\n\n".join(filter(None, [f"### {tool.name}", tool.description, _labelled(facts, words)]))


def _parameters(schema: Json, words: Mapping[str, str]) -> Iterator[str]:
    for name, each in schema.get("properties", {}).items():
        options = each.get("anyOf", [each]) if isinstance(each, dict) else []
        kind = " | ".join(str(value) for one in options for value in one.get("enum", [one.get("type", "object")]))
        optional = "" if name in schema.get("required", ()) else f", {words['optional']}"
        yield f"`{name}` ({kind}{optional}) {each.get('description', '') if options else ''}".strip()


def _bullets(items: list[str]) -> str:
    return "\n".join("- " + item.strip().replace("\n", "\n  ") for item in items)


def _labelled(facts: Mapping[str, object], words: Mapping[str, str]) -> str:
    return _bullets([f"{words[key]}: {value}" for key, value in facts.items() if value])
