"""The examples in the pages on operations, releases and the record."""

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
import pytest

import moot_teams
from moot_cli.commands.status import command as status_command
from tests.support.manual import ROOT, example, read
from tests.support.workshop import script

FROZEN = ROOT / "tests/frozen/0.1.0"


def shell(stack, lines, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | stack.env | {"PATH": path, "MOOT_DATA": str(stack.data), "PYTHONUTF8": "1"}
    done = subprocess.run(["sh", "-ec", lines], cwd=folder, env=env, input="", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{lines}\n{done.stdout}{done.stderr}"
    return done.stdout


def test_status_has_the_fields_that_its_help_names(stack):
    shown, status = re.findall(r"\{(.*?)\}", " ".join(status_command.help.split())), stack.status()
    assert [{*status}, {*status["processes"][-1]}] == [{*each.split(", ")} for each in shown[:2]]


def test_the_metrics_are_those_on_the_page(stack):
    served = re.findall(r"^# TYPE (moot_\w+)", stack.request("GET", "/metrics").text, re.MULTILINE)
    shown = re.findall(r"`(moot_\w+)`", read("operations.md"))
    assert {name for name in served if not name.endswith("_created")} == set(shown)


def test_a_conversation_is_continued_and_then_read_as_written(stack, tmp_path):
    script(stack.model, lead=["Noted."])
    (tmp_path / "question.txt").write_text("Where is the shelf?")
    lines = "moot ask --conversation CONVERSATION_ID --no-stream - < question.txt\n"
    lines += "moot chat --conversation CONVERSATION_ID\n" + example("record.md", "moot log")
    lines = lines.replace("CONVERSATION_ID", stack.chat("workshop").id)

    output = shell(stack, lines, tmp_path)
    assert re.search(r"Noted\.\n.*\d events.*Where is the shelf\?", output, re.DOTALL)


async def test_the_query_gives_the_costs_that_the_transcripts_do(postgres_url, tmp_path):
    comment, query = example("record.md", "sql").split("\n", 1)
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
    for line in example("releases.md", "moot serve").splitlines():
        if line.endswith("&"):
            _, _, service, *flags, _ = shlex.split(line.replace("./", f"{tmp_path}/"))
            stack.serve(service, args=flags)
        else:
            shell(stack, line, tmp_path)
    assert stack.call("GET", "/v1/routes")["routes"]["consulting"][-1]["weights"] == {"stable": 90, "v2": 10}
    assert shell(stack, example("evals.md", "moot backtest"), tmp_path).count("Replayed 1 turn: none changed.") == 2

    shell(stack, example("operations.md", "moot audit verify"), tmp_path)
    (empty := new_stack(teams=())).moot("import", *tmp_path.glob("backup-*.jsonl"))
    assert empty.call("GET", chat.path, token=chat.token)["messages"] == chat.transcript()["messages"]
