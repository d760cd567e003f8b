"""How commands end when they are stopped, or given what they cannot use."""

import os
import signal
import socket
import subprocess

import pytest

from tests.support.stack import MOOT, wait_until


@pytest.mark.parametrize("command", [("export", "--output", "backup.jsonl"), ("import",)], ids=lambda each: each[0])
def test_sigterm_leaves_no_part_of_a_backup_behind_even_in_a_background_job(tmp_path, command):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = os.environ | {"TMPDIR": str(tmp_path), "MOOT_NATS_URL": f"127.0.0.1:{silent.getsockname()[1]}"}
        # A script's background jobs ignore SIGINT.
        as_a_job = ["sh", "-c", 'trap "" INT; exec "$@"', "sh", *MOOT, *command]
        with subprocess.Popen(as_a_job, cwd=tmp_path, env=env, stdin=subprocess.PIPE) as process:
            wait_until(lambda: [*tmp_path.glob(".backup.*"), *tmp_path.glob("moot-import-*")], "the scratch file")
            process.send_signal(signal.SIGTERM)
            assert process.wait(60) == 130
    assert list(tmp_path.iterdir()) == []
