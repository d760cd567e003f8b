"""`moot kb`: a team's knowledge. Each command starts a stack for the purpose if none runs."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from moot_bus.errors import MootError, Refused
from moot_bus.options import data_option, teams_option
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.console import counted, progress_bar
from moot_cli.options import confirm, json_option, on_stack, yes_option

if TYPE_CHECKING:
    from moot_agents.teams.files import Finding
    from moot_bus.bus import Bus
    from moot_contracts.requests import Document

team_option = click.option("--team", default="consulting", show_default=True, help="Whose knowledge.")


@click.group("kb")
def command() -> None:
    """Add, list, remove and search a team's knowledge."""


@command.command()
@click.argument("text")
@click.option("--limit", type=click.IntRange(1, 50), default=5, show_default=True, help="The most passages to show.")
@team_option
@teams_option
@json_option
@data_option
def search(text: str, limit: int, team: str, teams: Sequence[Path], as_json: bool, data: DataFolder) -> None:
    """Find the passages that answer a question, best first."""
    from moot_contracts.requests import SEARCH_KNOWLEDGE, Passages, SearchKnowledge
    from moot_log.knowledge import list_documents

    async def ask(bus: "Bus") -> Passages:
        # Waits for the index, which a stack that has only just started may still be building.
        await list_documents(bus, team)
        return await bus.request(SEARCH_KNOWLEDGE, SearchKnowledge(team=team, query=text[:32_000], limit=limit), team)

    if not text.strip():
        raise MootError("there is nothing to search for: give a question or some words")
    passages = on_stack(data, ask, start=True, teams=teams).passages
    if as_json:
        console.say_json([passage.as_json() for passage in passages])
        return
    if not any(passage.relevant for passage in passages):
        console.note("Nothing relevant was found.")
    for number, passage in enumerate(passages, 1):
        score = f"score {passage.score:.1f}{'' if passage.relevant else ', a weak match'}"
        citation = ", ".join(filter(None, (passage.source, passage.date, passage.status, passage.url)))
        console.say(f"{number}. {passage.title or passage.source} ({score})\n{passage.text}\nSource: {citation}\n")


@command.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(readable=False, path_type=Path))
@team_option
@teams_option
@json_option
@data_option
def add(paths: Sequence[Path], team: str, teams: Sequence[Path], as_json: bool, data: DataFolder) -> None:
    """Add or update files and folders: Markdown, text, HTML, PDF, DOCX, PPTX, CSV, XLSX and XLS.

    A file that cannot be read is reported, the rest go in, and the exit status is 1.

    The same path again updates a document. A file may have 100 MB, 20,000 passages and 20 million characters, and gets
    1 GB of memory and 120 s to be read. Its encoding is detected, with a warning if that was a guess.

    Left out, with a warning: pictures, charts, comments, speaker notes, and hidden text, rows and slides. In a sheet
    with columns for a question and its answer, other columns are left out too. Tracked changes are accepted. There is
    no OCR, so a PDF that is mostly scanned is refused.

    Lost with no warning: meaning that is only in colour, bold type or the place of a shape; linked style sheets; a
    sheet's print header; a PDF's sticky notes and small pictures. A PDF's white text is read like any other. If a PDF
    does not embed its Chinese font, install one on the server.

    Frontmatter, a list at the end of a section, or a sheet's columns may give a title, source, url, date, review_after,
    search_terms and status. The status `illustration` marks an invented example, which ranks lower.
    """
    from moot_search.documents import find_documents

    if not (files := find_documents(paths)):
        raise MootError("there are no documents there: give Markdown, text, HTML, PDF, CSV or Office files")
    added, failed = on_stack(data, lambda bus: _add_all(bus, team, files), start=True, teams=teams)
    if as_json:
        console.say_json({"added": [document.as_json() for document in added], "failed": failed})
    else:
        passages = sum(document.passages for document in added)
        console.say(f"Added {len(added)} of {counted(len(files), 'file')} to {team}: {counted(passages, 'passage')}.")
    if failed:
        raise click.exceptions.Exit(1)


@command.command("list")
@team_option
@teams_option
@json_option
@data_option
def list_(team: str, teams: Sequence[Path], as_json: bool, data: DataFolder) -> None:
    """List the team's own documents, and those that were added."""
    from moot_log.knowledge import list_documents

    documents = on_stack(data, lambda bus: list_documents(bus, team), start=True, teams=teams)
    if as_json:
        console.say_json([document.as_json() for document in documents])
        return
    rows = [(d.name, d.passages, d.date or "", d.added_at.date() if d.added_at else "bundled") for d in documents]
    console.say_table(("DOCUMENT", "PASSAGES", "DATE", "ADDED"), rows)
    for document in documents:
        _warn(document)


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@team_option
@teams_option
@yes_option
@json_option
@data_option
def remove(names: Sequence[str], team: str, teams: Sequence[Path], yes: bool, as_json: bool, data: DataFolder) -> None:
    """Remove added documents: by path, by folder, or by a file name that only one of them has."""
    from moot_contracts.requests import REMOVE_DOCUMENT, RemoveDocument
    from moot_log.knowledge import list_documents

    async def send(bus: "Bus") -> list[Any]:
        known = [document.name for document in await list_documents(bus, team) if not document.bundled]
        chosen = list(dict.fromkeys(found for name in names for found in _named(name, known, team)))
        confirm(f"Remove {chosen[0] if len(chosen) == 1 else f'{len(chosen)} documents'} from {team}?", yes)
        return [(await bus.request(REMOVE_DOCUMENT, RemoveDocument(team=team, name=n), team)).as_json() for n in chosen]

    removed = on_stack(data, send, start=True, teams=teams)
    console.say_result(as_json, removed, f"Removed {counted(len(removed), 'document')} from {team}.")


async def _add_all(bus: "Bus", team: str, files: Sequence[Path]) -> tuple[list["Document"], list[dict[str, str]]]:
    from moot_log.knowledge import add_document, list_documents
    from moot_search.decoding import Unreadable
    from moot_search.documents import load_file

    added, failed = [], []
    with progress_bar("Adding", of_files=True) as progress:
        for done, file in enumerate(files):
            progress(done, len(files))
            name = _name_of(file)
            try:
                added.append(await add_document(bus, team, name, load_file(file)))
                _warn(added[-1])
            except (Unreadable, Refused) as error:
                if isinstance(error, Refused) and error.code != "unreadable":
                    raise
                failed.append({"name": name, "error": str(error).removeprefix(f"{name}: ")})
                console.note(console.one_line(f"error: {name}: {failed[-1]['error']}"))
        progress(len(files), len(files))
        # Waits for the index.
        await list_documents(bus, team)
    return added, failed


def _name_of(path: Path) -> str:
    """The same wherever the command is run from. Names that are not UTF-8 stay distinct."""
    return _printable(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)


def _printable(name: str | Path) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _named(given: str, known: Sequence[str], team: str) -> list[str]:
    if not given:
        raise MootError("a document's name cannot be empty: see `moot kb list`")
    if (given := _printable(given)) in known:
        return [given]
    path = Path(_name_of(Path(given)))
    if inside := [name for name in known if Path(name).is_relative_to(path)]:
        return inside
    if len(ending := [name for name in known if name.endswith(f"/{given}")]) > 1:
        raise MootError(f"{given} could be {' or '.join(ending[:5])}: give the whole path")
    if not ending:
        raise MootError(f"{given} was not added to {team}: see `moot kb list`; a bundled file is deleted in its folder")
    return ending


def knowledge_findings(team_folder: Path) -> list["Finding"]:
    """The warnings that the service would give about the team's own documents, read as it reads them."""
    import asyncio

    from moot_agents.teams.files import Finding
    from moot_context.documents import Loaded, read_folder
    from moot_context.parser_process import Parser

    async def read() -> list[Loaded]:
        try:
            return (await read_folder(folder, parser))[0]
        finally:
            await parser.close()

    folder, parser = team_folder / "knowledge", Parser()
    documents = [loaded.document for loaded in asyncio.run(read())]
    return [Finding("warning", folder / each.name, None, text) for each in documents for text in each.warnings]


def _warn(document: "Document") -> None:
    for warning in document.warnings:
        console.note(console.one_line(f"warning: {document.name}: {warning}"))
