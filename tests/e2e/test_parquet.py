"""`moot export` as Parquet, read by DuckDB."""

import json

import duckdb
import pytest

from moot_audit import parquet
from moot_audit.exporting import Selection
from moot_log.cursor import silently
from moot_log.store import Store
from tests.support.manual import read
from tests.support.workshop import calls, script


def test_the_manuals_query_counts_each_model_call_once(stack, tmp_path):
    script(stack.model, lead=[calls("look shelf"), "在架上。"])
    chat, file = stack.chat("workshop"), tmp_path / "events.PARQUET"
    turn = chat.ask("=1+1 在哪裡？")
    stack.call("POST", f"{chat.path}/fork", json={"at": turn.end["seq"]})
    stack.moot("export", "--user", chat.user, "-o", file)
    made = turn.of("model_complete")
    found = duckdb.sql(read("examples/costs.sql").replace("events.parquet", str(file))).fetchall()
    assert found == [("workshop", made[0]["model"], 2, pytest.approx(sum(each["costUsd"] for each in made)))]


async def test_a_file_of_many_row_groups_holds_every_event_whole(stack, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 600)
    script(stack.model)
    chat, file = stack.chat("workshop"), tmp_path / "events.parquet"
    chat.ask("你好")
    async with stack.bus() as bus:
        parts = [each async for each in parquet.as_parquet(Store(bus), Selection(chat.id), silently, pytest.fail)]
    file.write_bytes(b"".join(parts))
    rows = duckdb.read_parquet(str(file)).filter('"at" IS NOT NULL').select("data, userId").fetchall()
    assert len(parts) > 2
    assert [(json.loads(data), user) for data, user in rows] == [(each, chat.user) for each in chat.events()]
