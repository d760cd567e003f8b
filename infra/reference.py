"""The pages of docs/reference, written from the code: `python -m infra.reference --write` and `--check`.

Each entry is the first sentence of a description, whose rest is in the place that the page names.
"""

import ast
import inspect
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import click
from pydantic import BaseModel

from moot_agents.teams.agent_files import Agent
from moot_agents.teams.spec import Section, TeamSpec
from moot_cli.main import moot
from moot_contracts.events import EVENT_TYPES
from moot_contracts.visibility import CUSTOMER_FIELDS

ROOT = Path(__file__).parents[1]
_SETTING = re.compile(r"(?:# )?([A-Z_]+)=(.*)")


def first_sentence(text: str | None, of: str) -> str:
    if not (text := " ".join((text or "").split())):
        raise click.ClickException(f"{of} has no description: write one where it is defined")
    return re.split(r"(?<=\.) ", text, maxsplit=1)[0]


def settings(example: str) -> Iterator[str]:
    """From the example file, which a test holds to the names and defaults that the code has."""
    yield "# Settings\n"
    yield "Flags win over the environment, which wins over `.env` in the working folder."
    yield "[.env.example](../../.env.example) says more about each."
    for section in example.split("\n## ")[1:]:
        heading, *lines = filter(None, section.splitlines())
        title, _, guide = heading.partition(": docs/")
        yield f"\n## [{title}](../{guide})\n"
        comment = ""
        for are_settings, group in itertools.groupby(lines, lambda line: bool(_SETTING.fullmatch(line))):
            if are_settings:
                names = ", ".join(f"`{line.removeprefix('# ').removesuffix('=')}`" for line in group)
                yield f"- {names}: {first_sentence(comment, names)}"
            else:
                comment = " ".join(line.lstrip("#") for line in group)


def commands() -> Iterator[str]:
    yield "# Commands\n"
    yield "`moot COMMAND --help` gives the options and the details. In a clone, `moot` is `.venv/bin/moot`.\n"
    assert isinstance(moot, click.Group)
    yield from _subcommands(moot, "")


def _subcommands(group: click.Group, prefix: str) -> Iterator[str]:
    context = click.Context(group)
    for name in group.list_commands(context):
        if not (command := group.get_command(context, name)) or command.hidden:
            continue
        if not isinstance(command, click.Group) or command.invoke_without_command:
            yield f"- `{prefix}{name}`: {first_sentence(command.help, f'moot {prefix}{name}')}"
        if isinstance(command, click.Group):
            yield from _subcommands(command, f"{prefix}{name} ")


def events() -> Iterator[str]:
    yield "# Events\n"
    yield "[events.json](../../contracts/schemas/events.json) describes every field. Customers see only the types in"
    yield "bold, and only [some of their fields](../../contracts/schemas/customer-events.json).\n"
    for name, kind in sorted(EVENT_TYPES.items()):
        mark = "**" if name in CUSTOMER_FIELDS else ""
        yield f"- {mark}`{name}`{mark}: {first_sentence(kind.__doc__, name)}"


def team_files() -> Iterator[str]:
    yield "# Team files\n"
    yield "Defaults are in brackets. A duration is `500ms`, `60s`, `5m`, `2h`, `3d` or a number of seconds."
    for title, model in ("team.yaml", TeamSpec), ("An agent's file", Agent):
        yield f"\n## {title}\n"
        yield f"[The source](../../libs/agents/{model.__module__.replace('.', '/')}.py) says more about each key.\n"
        yield from _keys(model, "")


def _keys(model: type[BaseModel], prefix: str) -> Iterator[str]:
    body = next(node for node in ast.walk(ast.parse(inspect.getsource(model))) if isinstance(node, ast.ClassDef)).body
    described = {
        ast.unparse(field.target): str(text.value.value)
        for field, text in itertools.pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr) and isinstance(text.value, ast.Constant)
    }
    for name, field in model.model_fields.items():
        key, default = prefix + (field.alias or name), field.default
        if isinstance(default, Section):
            yield from _keys(type(default), f"{key}.")
        else:
            written = str(default).lower() if isinstance(default, bool) else default
            shown = f" ({written})" if isinstance(default, str | int | float) and default != "" else ""
            yield f"- `{key}`{shown}: {first_sentence(described.get(name), key)}"


def pages() -> dict[str, str]:
    lines = {
        "settings.md": settings((ROOT / ".env.example").read_text(encoding="utf-8")),
        "commands.md": commands(),
        "events.md": events(),
        "team-files.md": team_files(),
    }
    return {name: "\n".join(["<!-- Generated: make schemas -->", *each, ""]) for name, each in lines.items()}


@click.command()
@click.option("--write/--check", default=False, help="Bring the pages up to date, or only say whether they are.")
@click.option("--folder", type=click.Path(exists=True, path_type=Path), default=ROOT / "docs/reference")
def main(write: bool, folder: Path) -> None:
    present = {file.name: file.read_text(encoding="utf-8") for file in folder.glob("*.md")}
    stale = {name: text for name, text in pages().items() if text != present.get(name)}
    if stale and not write:
        raise click.ClickException(f"stale in {folder}: {', '.join(stale)}. Run `make schemas` and commit the result.")
    for name, text in stale.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
