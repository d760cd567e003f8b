"""An agent file: frontmatter (YAML or, if that fails, read key by key), then the prompt, taken literally."""

import dataclasses
import hashlib
import json
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic.alias_generators import to_camel

from moot_agents.teams.claude_code import instead_of, is_descriptive
from moot_agents.teams.files import Findings, TeamError, Yaml, closest, read_text
from moot_agents.teams.prompt_spec import PromptSpec, write_prompt
from moot_agents.tools.definition import Tool

INVOKE, HAND_TO = "invoke_", "hand_to_"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,56}")
# `Agent(a, b)` is one tool.
_TOOL = re.compile(r"[^,，、;\s()]+(?:\([^)]*\)?)?")

_FENCE = re.compile(r"^---[^\S\n]*(?:\n|\Z)", re.MULTILINE)
_KEY = re.compile(r"([A-Za-z][\w-]*):(.*)")
_RESTRICTION = re.compile(r"\W*disallowed[_ -]?tools", re.IGNORECASE)
_FREE_TEXT = ("name", "description", "displayName", "display_name")
_KEYS = {*_FREE_TEXT, "tools", "disallowedTools", "disallowed_tools", "model", "effort", "include", "spec", "color"}
_KEYS |= {"maxTurns", "max_turns", "maxTokens", "max_tokens", "timeoutMs", "timeout_ms", "prompt"}
_KEYS |= {"modelRetries", "model_retries", "stopOnToolError", "stop_on_tool_error", "finalMarker", "final_marker"}


class Agent(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, frozen=True, coerce_numbers_to_str=True)

    name: str = Field(pattern=f"^{_NAME.pattern}$")
    """By default the file's name."""
    description: str = ""
    """What it does, by which a lead chooses it."""
    display_name: str = ""
    """The name that users see."""
    model: str = "sonnet"
    """An alias, or `PROVIDER:MODEL`.

    A bare id must have a price. An alias that has none here, such as `opus`, runs on `sonnet`, with a warning.
    """
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    """How much it thinks, from `low` to `max`.

    Thinking is billed as output, and counts toward `maxTokens`.
    """
    tools: tuple[str, ...] = ()
    """The tools that it may call.

    A list, or names with commas. `Agent(a, b)` stands for `invoke_a` and `invoke_b`.
    """
    disallowed_tools: tuple[str, ...] = ()
    """Tools that it may not call.

    Barring part of a tool, as `run_command(rm:*)` does, bars all of it.
    """
    max_turns: int | None = Field(None, ge=1)
    """Its model calls in a task; 5 for a delegated agent."""
    max_tokens: int = Field(4096, ge=1)
    """The longest reply."""
    timeout_ms: int | None = Field(None, ge=1, le=10**10)
    """Its time for a task; 60000 for a delegated agent."""
    include: tuple[str, ...] = ()
    """Files whose text follows the prompt, relative to this one."""
    spec: PromptSpec | None = None
    """What the prompt is written from. The body, if there is one, follows it."""
    prompt: str = ""
    """The prompt, which is usually the file's body."""
    model_retries: int = Field(2, ge=0, le=20)
    """How often each model is tried again.

    A 429 does not count.
    """
    stop_on_tool_error: bool = False
    """Whether a tool's error ends its work."""
    final_marker: str | None = None
    """Text that marks a reply as its answer.

    The user does not see it.
    """
    output: Any = None
    """The name of a pydantic model in tools.py, which its answer must fit."""

    @field_validator("tools", "disallowed_tools", mode="before")
    @classmethod
    def _split_tools(cls, value: Any) -> Any:
        return _TOOL.findall(value) if isinstance(value, str) else value

    @field_validator("include", mode="before")
    @classmethod
    def _split_files(cls, value: Any) -> Any:
        return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value

    @field_validator("description", mode="before")
    @classmethod
    def _join(cls, value: Any) -> Any:
        """YAML takes `[Draft]` and `- Reviews code` for lists."""
        return " ".join(map(str, value)) if isinstance(value, list) else value


def slug(name: str) -> str:
    """A name that can be part of a tool's or a route's. `Code Reviewer` becomes `code-reviewer`."""
    if _NAME.fullmatch(name):
        return name
    plain = "-".join(re.findall("[a-z0-9]+", name.lower()))
    if plain and len(plain) <= 57 and not any(char.isalnum() and not char.isascii() for char in name):
        return plain
    return f"{plain[:48] or 'agent'}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"


def make_agent(source: Yaml, fields: dict[str, Any], *within: str | int) -> Agent:
    written = str(fields["name"]).strip()
    agent = source.validate(Agent, fields | {"name": slug(written)}, *within)
    return agent.model_copy(update={"display_name": agent.display_name or written})


def read_agent(path: Path, findings: Findings | None = None) -> tuple[Agent, Yaml]:
    findings = findings or Findings()
    head, prompt = split_frontmatter(path, read_text(path), findings)
    fields = {"name": path.stem} | {str(key): value for key, value in head.value.items() if value not in (None, "")}
    _check_keys(fields, head, findings)
    agent = make_agent(head, fields)
    parts = [agent.prompt, prompt]
    for name in agent.include:
        try:
            parts.append(split_frontmatter(path.parent / name, read_text(path.parent / name), Findings())[1])
        except TeamError as error:
            raise head.error(f"include: {name}: {error.cause}", "include") from error
    if not (agent.spec or any(parts)):
        findings.add("warning", head, "it has no prompt: write one under the frontmatter, or give a `spec:`")
    return agent.model_copy(update={"prompt": "\n\n".join(filter(None, parts)).strip()}), head


def is_notes(path: Path, head: Yaml) -> bool:
    return not head.value and path.stem.lower() == "readme"


def _check_keys(fields: dict[str, Any], head: Yaml, findings: Findings) -> None:
    """Other runtimes' keys are welcome, but their author must know that they do nothing."""
    keys = [*Agent.model_fields, *map(to_camel, Agent.model_fields)]
    for key in (key for key in fields if key not in keys and not is_descriptive(key)):
        fix = instead_of(key)
        if not fix and (close := closest(key, keys, 0.8)):
            if close.startswith("disallowed"):  # To ignore it would give the agent more than was meant.
                raise head.error(f"there is no key named {key}: did you mean {close}?", key)
            findings.add("warning", head, f"the key {key} is ignored: did you mean {close}?", key)
        elif fields[key] not in ([], {}):
            fix = fix or "remove it, or move it under `metadata:` if it is only a note"
            findings.add("warning", head, f"the key {key} has no effect in Moot: {fix}", key)


def advised(agent: Agent, tool: Tool) -> Tool:
    """The tool as this agent's spec has it."""
    if not (advice := agent.spec and agent.spec.tools.get(tool.name)):
        return tool
    most = min(filter(None, (advice.max_calls, tool.max_calls)), default=None)
    return dataclasses.replace(tool, max_calls=most, **advice.model_dump(exclude_none=True, exclude={"max_calls"}))


def with_prompt(agent: Agent, tools: dict[str, Tool]) -> Agent:
    if agent.spec is None:
        return agent
    own = {name: advised(agent, tools[name]) for name in agent.tools if name in tools}
    written = write_prompt(agent.display_name, agent.description, agent.spec, own)
    return agent.model_copy(update={"prompt": f"{written}\n\n{agent.prompt}".strip()})


def whole_tool(restriction: str) -> str:
    """One such as `Bash(rm:*)` cannot be honoured in part, so it bars the whole tool."""
    return restriction.partition("(")[0]


def split_frontmatter(path: Path, text: str, findings: Findings) -> tuple[Yaml, str]:
    """The head and the body."""
    if not (opening := _FENCE.match(text, len(text) - len(text.lstrip()))):
        if re.match(r"\s*---", text):
            raise TeamError(path, "its frontmatter must begin with a line that has only ---", 1)
        return Yaml(path, ""), text.strip()
    first_line = text.count("\n", 0, opening.end()) + 1
    if not (closing := _FENCE.search(text, opening.end())):
        raise TeamError(path, "its frontmatter is never closed: end it with a line of ---", first_line - 1)
    written = text[opening.end() : closing.start()]
    try:
        head = Yaml(path, written, first_line)
    except TeamError as error:
        head = Yaml(path, "\n".join(_quote_free_text(path, written, first_line)), first_line)
        message = f"{error.cause}, so it was read line by line: put the value in quotes"
        findings.add("warning", Yaml(path, "", error.line or first_line), message)
    return head, text[closing.end() :].strip()


def _quote_free_text(path: Path, written: str, first_line: int) -> list[str]:
    """The same lines, with each name and description that is not YAML in quotes. Nothing else is guessed at."""
    blocks: list[list[str]] = []
    for number, line in enumerate(written.split("\n"), first_line):
        key = _KEY.match(line)
        in_text = bool(blocks) and blocks[-1][0].startswith("description:")
        # A description's examples have lines such as `user: ...`, and could have one that says `tools: ...`.
        in_example = in_text and sum(each.count("<example>") - each.count("</example>") for each in blocks[-1]) > 0
        if key and in_example and _is_key(key[1]) and "</example>" in written.split(line, 1)[1]:
            blocks[-1].append(line)
        elif not blocks or (key and (_is_key(key[1]) or not in_text)):
            blocks.append([line])
        else:
            blocks[-1].append(line)
        if len(blocks[-1]) > 1 and blocks[-1][0].startswith(_FREE_TEXT) and _RESTRICTION.match(line):
            raise TeamError(
                path, "this restriction would be read as part of the text above: put that in quotes", number
            )
        if len(blocks[-1]) > 500:
            raise TeamError(path, "this value is not valid YAML, and too long to guess at: put it in quotes", number)
    lines = []
    for block in blocks:
        key = _KEY.match(block[0])
        if key and key[1] in _FREE_TEXT and not _is_text(path, block, key[1]):
            value = "\n".join([key[2].strip(), *(each.strip() for each in block[1:])]).strip()
            quoted = json.dumps(value, ensure_ascii=False)
            quoted = re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda char: f"\\u{ord(char[0]):04x}", quoted)
            block = [f"{key[1]}: {quoted}", *[""] * (len(block) - 1)]
        lines += block
    return lines


def _is_key(word: str) -> bool:
    """Rather than the start of a line of prose, such as `Memory:`."""
    return word in _KEYS or (word[0].islower() and instead_of(word) is not None)


def _is_text(path: Path, block: list[str], key: str) -> bool:
    try:
        value = Yaml(path, "\n".join(block)).value
    except TeamError:
        return False
    return list(value) == [key] and isinstance(value[key], str)
