"""docs/first-team.md, done as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

GUIDE = Path(__file__).parents[3] / "docs/first-team.md"
BLOCK = re.compile(
    r"(?:Delete the sample, `([^`]+)`\. )?(?:(Save this as|Add this to) `([^`]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL
)


@pytest.mark.timeout(400)
def test_the_guide_works_as_written(tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path, "MOOT_DATA": str(tmp_path / "data")}}
    output, shown = "", 0
    for sample, verb, file, language, text in BLOCK.findall(GUIDE.read_text(encoding="utf-8")):
        if sample:
            (tmp_path / sample).unlink()
        if file:
            with (tmp_path / file).open("a" if verb == "Add this to" else "w", encoding="utf-8") as saved:
                saved.write(text)
        elif language == "sh":
            done = subprocess.run(["sh", "-ec", text], input="", capture_output=True, text=True, **options)
            assert done.returncode == 0, done.stdout + done.stderr
            output = done.stdout
        else:
            assert text.strip() in output
            shown += 1
    assert shown == 3
