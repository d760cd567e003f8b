import os
import subprocess
import sys

from moot_context.documents import read_bundled
from moot_context.parser_process import Parsed
from moot_search.sections import Passage

PROGRAM = """
import sys
from pathlib import Path
from moot_context.saved_index import index_of
from moot_search.sections import Passage

passages = [Passage(f"Boat {n} is {sys.argv[1]}.", source="boats") for n in range(100)]
print(index_of(Path("knowledge"), passages, []).search("boat 42")[0].passage.text)
"""


def test_a_saved_index_serves_another_process_until_the_passages_change_or_it_is_damaged(tmp_path):
    def search(colour):
        env = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "HOME": str(tmp_path), "PYTHONHASHSEED": "random"}
        found = subprocess.check_output([sys.executable, "-c", PROGRAM, colour], env=env, text=True)
        assert found == f"Boat 42 is {colour}.\n"
        (file,) = tmp_path.rglob("indexes/*")
        return file, file.stat().st_ino

    file, first = search("red")
    assert search("red")[1] == first
    file.write_bytes(file.read_bytes()[:200])
    search("red"), search("blue")


async def test_a_later_start_parses_only_the_files_that_have_changed(tmp_path, monkeypatch):
    class Lines:
        def __init__(self):
            self.asked = []

        async def parse(self, name, data):
            self.asked.append(name)
            return Parsed(passages=[Passage(line, source=name) for line in data.decode().splitlines()])

    async def start():
        loaded, _ = await read_bundled(folder, parser := Lines())
        return parser.asked, [each.passages[0].text for each in loaded]

    for name in ("XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    (folder := tmp_path / "knowledge").mkdir()
    (folder / "boats.txt").write_text("A boat.\n" * 100)
    (folder / "fees.txt").write_text("Ten.")
    assert await start() == (["boats.txt", "fees.txt"], ["A boat.", "Ten."])
    assert await start() == ([], ["A boat.", "Ten."])
    (folder / "fees.txt").write_text("Six.")
    assert await start() == (["fees.txt"], ["A boat.", "Six."])
