"""The examples in the pages on the command line, operations and the record."""

import gzip
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import asyncpg
import click
import pytest

import moot_teams
from moot_cli.main import moot
from tests.support.workshop import script

ROOT = Path(__file__).parents[2]
FROZEN = ROOT / "tests/frozen/0.1.0"


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def example(name, heading, language="sh"):
    section = page(name).partition(f"# {heading}\n")[2]
    return re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]


def shell(stack, lines, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | stack.env | {"PATH": path, "MOOT_DATA": str(stack.data), "PYTHONUTF8": "1"}
    done = subprocess.run(["sh", "-ec", lines], cwd=folder, env=env, input="", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{lines}\n{done.stdout}{done.stderr}"
    return done.stdout


def unknown_words(line):
    context, command, unknown = click.Context(moot), moot, []
    for word in re.findall(r"[^\s\[\]]+", line):
        if word.startswith("--"):
            unknown += [] if any(word in each.opts for each in command.get_params(context)) else [word]
        elif isinstance(command, click.Group) and word.islower():
            unknown += [] if (found := command.get_command(context, word)) else [word]
            command = found or command
    return unknown


@pytest.mark.parametrize("name", ["cli.md", "operations.md", "record.md"])
def test_every_command_and_flag_that_a_page_shows_exists(name):
    lines = re.findall(r"(?:^|`|/bin/|--rm |-T )moot ([^`#\n]+)", page(name), re.MULTILINE)

    assert len(lines) > 5
    assert {line: unknown for line in lines if (unknown := unknown_words(line))} == {}


def test_the_table_of_commands_has_them_all():
    table = page("cli.md").partition("\n## ")[0]
    assert [name for name in moot.list_commands(click.Context(moot)) if not re.search(rf"`{name}\b", table)] == []


def test_the_pages_name_only_settings_that_the_example_file_has():
    named = set(re.findall(r"MOOT_\w+", page("cli.md") + page("operations.md") + page("record.md")))
    known = set(re.findall(r"MOOT_\w+", (ROOT / ".env.example").read_text(encoding="utf-8")))
    assert named - known == {"MOOT_DOMAIN"}, "only the proxy reads that one"


def test_status_has_the_fields_shown(stack):
    shown, status = json.loads(example("cli.md", "Running a stack", "json")), stack.status()
    assert (status.keys(), status["processes"][-1].keys()) == (shown.keys(), shown["processes"][0].keys())


def test_the_metrics_are_those_in_the_table(stack):
    served = re.findall(r"^# TYPE (moot_\w+)", stack.request("GET", "/metrics").text, re.MULTILINE)
    shown = re.findall(r"`(moot_\w+)`", page("operations.md"))
    assert {name for name in served if not name.endswith("_created")} == set(shown)


def test_the_commands_for_talking_work_as_written(stack, tmp_path):
    script(stack.model, lead=["Noted."])
    (tmp_path / "question.txt").write_text("Where is the shelf?")
    lines = example("cli.md", "Talking to a team").replace("CONVERSATION_ID", stack.chat("workshop").id)

    output = shell(stack, lines, tmp_path)
    assert re.search(r"Noted\.\n.*\d events.*Where is the shelf\?", output, re.DOTALL)


async def test_the_query_gives_the_costs_that_the_transcripts_do(postgres_url, tmp_path):
    comment, query = example("record.md", "The SQL copy", "sql").split("\n", 1)
    connection = await asyncpg.connect(postgres_url)
    await connection.execute(gzip.decompress((FROZEN / "postgres.sql.gz").read_bytes()).decode())
    await connection.execute("RESET search_path")
    on_postgresql = {key: float(usd) for key, usd in await connection.fetch(query)}
    await connection.close()
    (tmp_path / "audit.db").write_bytes(gzip.decompress((FROZEN / "audit.db.gz").read_bytes()))
    with closing(sqlite3.connect(tmp_path / "audit.db")) as file:
        on_sqlite = dict(file.execute(re.sub(r"\(data::.*::numeric", comment.partition("SQLite: ")[2], query)))

    transcripts = json.loads(gzip.decompress((FROZEN / "shown.json.gz").read_bytes()))["transcripts"]
    assert on_sqlite
    assert on_postgresql == pytest.approx(on_sqlite)
    assert on_sqlite == pytest.approx({key: transcripts[key]["totalCostUsd"] for key in on_sqlite})


@pytest.mark.chaos
@pytest.mark.timeout(400)
def test_a_release_and_a_backup_go_as_written(new_stack, tmp_path):
    stack = new_stack(teams=())
    (chat := stack.chat()).ask("What is TTPS?")
    shutil.copytree(Path(moot_teams.__file__).with_name("consulting"), tmp_path / "consulting-v2")
    for line in example("operations.md", "Releases and routes").splitlines():
        if line.endswith("&"):
            _, _, service, *flags, _ = shlex.split(line.replace("./", f"{tmp_path}/"))
            stack.serve(service, args=flags)
        else:
            shell(stack, line, tmp_path)
    assert stack.call("GET", "/v1/routes")["routes"]["consulting"][-1]["weights"] == {"stable": 90, "v2": 10}
    assert shell(stack, example("evals.md", "Backtests"), tmp_path).count("Replayed 1 turn: none changed.") == 2

    shell(stack, example("operations.md", "Back up"), tmp_path)
    (empty := new_stack(teams=())).moot("import", *tmp_path.glob("backup-*.jsonl"))
    assert empty.call("GET", chat.path, token=chat.token)["messages"] == chat.transcript()["messages"]
