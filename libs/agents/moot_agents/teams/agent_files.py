"""An agent file: frontmatter, then the prompt, taken literally."""

import re
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic.alias_generators import to_camel

from moot_agents.teams.files import TeamError, Yaml, read_text

_FRONTMATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_PLAIN_LINE = re.compile(r"^(description|displayName):[ \t]+(?![\"'|>])(.*\S)", re.MULTILINE)


class Agent(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, frozen=True, coerce_numbers_to_str=True)

    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,56}$")
    description: str = ""
    display_name: str = ""
    model: str = "sonnet"
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    tools: tuple[str, ...] = ()
    max_turns: int | None = Field(None, ge=1)
    max_tokens: int = Field(4096, ge=1)
    timeout_ms: int | None = Field(None, ge=1, le=10**10)
    include: tuple[str, ...] = ()
    """Files whose text follows the prompt, relative to this one."""
    prompt: str = ""

    @field_validator("tools", "include", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


def read_agent(path: Path) -> tuple[Agent, Yaml]:
    head, prompt = _split(path)
    fields = {"name": path.stem} | {key: value for key, value in head.value.items() if value is not None}
    agent = head.validate(Agent, fields)
    prompt = "\n\n".join([prompt, *(_split(path.parent / name)[1] for name in agent.include)]).strip()
    return agent.model_copy(update={"prompt": prompt, "display_name": agent.display_name or agent.name}), head


def _split(path: Path) -> tuple[Yaml, str]:
    text = read_text(path)
    if not (found := _FRONTMATTER.match(text)):
        if text.lstrip().startswith("---"):
            raise TeamError(path, "its frontmatter is never closed: end it with a line of ---", 1)
        return Yaml(path, ""), text.strip()
    first_line = text.count("\n", 0, found.start(1)) + 1
    try:
        head = Yaml(path, found[1], first_line)
    except TeamError:
        # People write a colon in an unquoted description all the time.
        quoted = _PLAIN_LINE.sub(lambda line: "{}: '{}'".format(line[1], line[2].replace("'", "''")), found[1])
        head = Yaml(path, quoted, first_line)
    return head, text[found.end() :].strip()
