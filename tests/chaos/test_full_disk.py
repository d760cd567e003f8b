"""A data folder on a small file system of its own, which is then filled."""

import contextlib
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from tests.support.checker import violations
from tests.support.model_server import Reply
from tests.support.stack import MOOT, TEAMS, Stack, wait_until
from tests.support.workshop import script, witnessed

ON_A_SMALL_DISK = (
    "unshare",
    "-rm",
    "sh",
    "-c",
    'mount -t tmpfs -o size=64m,mode=700 small "$MOOT_DATA" && exec "$@"',
    "-",
)


class Cramped(Stack):
    def _background(self, *args, **options):
        return super()._background(*args, **options | {"program": (*ON_A_SMALL_DISK, *MOOT)})

    @contextlib.contextmanager
    def full(self):
        filler = Path(f"/proc/{self.process.pid}/root{self.data}/filler")
        with filler.open("wb", buffering=0) as file, contextlib.suppress(OSError):
            while True:
                file.write(bytes(1 << 16))
        yield
        filler.unlink()


@pytest.fixture
def cramped(tmp_path, model):
    env = os.environ | {"MOOT_DATA": str(tmp_path)}
    if not shutil.which("unshare") or subprocess.run([*ON_A_SMALL_DISK, "true"], env=env).returncode:
        pytest.skip("this system does not let a test mount a file system of its own")
    stack = Cramped(tmp_path, model, teams=[TEAMS / "workshop"], env={"MOOT_OPERATOR_TOKEN": "token-for-a-small-disk"})
    stack.data.mkdir()
    try:
        yield stack.start()
    finally:
        stack.stop()
        print(stack.logs()[-10_000:])


def test_a_full_disk_refuses_new_messages_clearly_and_all_goes_on_when_there_is_room(cramped):
    release, long_answer = threading.Event(), "An answer that needs room. " * 1000
    script(cramped.model, lead=[Reply([long_answer], hold=release)])
    busy, idle = cramped.chat("workshop"), cramped.chat("workshop")
    accepted = busy.send("Before")
    wait_until(lambda: cramped.model.calls)

    def send():
        return cramped.request("POST", f"{idle.path}/messages", json={"content": "During", "messageId": "during"})

    with cramped.full():
        release.set()
        wait_until(lambda: "no space left" in cramped.logs().lower(), "NATS to meet the full disk")
        refused = send()
        assert (refused.status_code, refused.json()["code"]) == (503, "storage_full")
        assert "Retry-After" in refused.headers
        for path in ("attachments", "actions/look"):
            assert cramped.request("POST", f"{idle.path}/{path}", json={"label": "a"}).json()["code"] == "storage_full"

    assert busy.answer(accepted).text == long_answer
    wait_until(lambda: send().status_code == 202, "messages to be accepted again")
    again = send().json()
    assert idle.answer(again).text == long_answer
    assert violations([witnessed(busy, accepted), witnessed(idle, again)], cramped.model) == []
