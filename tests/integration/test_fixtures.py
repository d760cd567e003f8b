import os
import subprocess
import sys
from pathlib import Path

import asyncpg
import nats
import pytest


@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_nats_comes_back_at_the_same_address_with_its_messages(nats_server, ending):
    async with await nats.connect(nats_server.url) as connection:
        await connection.jetstream().add_stream(name="kept", subjects=["kept"])
        await connection.jetstream().publish("kept", b"stored")
    url = nats_server.url
    getattr(nats_server, ending)()
    nats_server.start()
    async with await nats.connect(url) as connection:
        assert (await connection.jetstream().get_msg("kept", 1)).data == b"stored"


async def test_each_postgres_database_starts_empty(postgres_server, postgres_url):
    with postgres_server.database() as other_url:
        for url in (postgres_url, other_url):
            connection = await asyncpg.connect(url)
            await connection.execute("CREATE TABLE facts AS SELECT '高才通' AS text")
            assert await connection.fetchval("SELECT length(text) FROM facts") == 3
            await connection.close()


def test_the_plugin_hides_real_settings_and_fails_a_test_whose_request_was_refused(tmp_path):
    (tmp_path / "test_inner.py").write_text("""
import os

def test_settings():
    assert [name for name in os.environ if name.startswith(("ANTHROPIC_", "MOOT_"))] == ["MOOT_NATS_SERVER"]

def test_refused(model):
    model.refusals.append("a blank block")
""")
    settings = dict.fromkeys(["ANTHROPIC_API_KEY", "MOOT_MODEL_SONNET", "MOOT_NATS_SERVER"], "set")
    environment = os.environ | settings | {"PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-m", "pytest", "-p", "tests.support.fixtures"]
    report = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert "2 passed" in report
    assert "ERROR test_inner.py::test_refused" in report
