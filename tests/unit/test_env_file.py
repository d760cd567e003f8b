"""Settings from `.env`, as people save it."""

import importlib
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from moot_bus.errors import MootError
from moot_bus.service_settings import Settings
from moot_cli import main as env_file
from moot_cli.main import load_env_file

ROOT = Path(__file__).parents[2]
TEXT = '# 设置\nexport MOOT_FIRM_NAME = "明德咨询 有限公司"  # ours\n\nMOOT_JWT_SECRET=a$b${c}\nMOOT_SITE=\nMOOT_PORT=1'


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setattr(env_file, "os", SimpleNamespace(environ={"MOOT_PORT": "2"}))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030"])
def test_any_encoding_gives_the_same_literal_values_and_the_environment_wins(tmp_path, encoding, newline):
    (tmp_path / ".env").write_text(TEXT, encoding, newline=newline)
    load_env_file(tmp_path / ".env")

    assert env_file.os.environ == {
        "MOOT_FIRM_NAME": "明德咨询 有限公司",
        "MOOT_JWT_SECRET": "a$b${c}",
        "MOOT_PORT": "2",
    }


def test_a_broken_line_is_named_by_its_number_and_not_quoted(tmp_path):
    (tmp_path / ".env").write_text('A=1\n\nANTHROPIC_API_KEY="secret\n')
    with pytest.raises(MootError, match="line 3: write NAME=value") as raised:
        load_env_file(tmp_path / ".env")

    assert "secret" not in str(raised.value).rpartition(".env")[2]


def test_the_example_changes_nothing_as_it_is():
    load_env_file(ROOT / ".env.example")
    assert env_file.os.environ == {"MOOT_PORT": "2"}


def test_the_example_has_every_setting_with_the_default_that_the_code_has():
    listed = dict(re.findall(r"^(?:# )?([A-Z_]+)=(.*)", (ROOT / ".env.example").read_text(), re.MULTILINE))
    files = [
        file
        for folder in ("infra/cli/*", "libs/*/moot_*", "services/*/moot_*")
        for file in ROOT.glob(f"{folder}/**/*.py")
    ]
    source = "".join(file.read_text() for file in files)
    read = re.findall(r'(?:setting\(|switch\(|number\(|envvar=)"(MOOT_\w+)"(?:, ([\d.]+)\))?', source)
    for file in files:
        if re.search(r"^class \w+Settings\(", file.read_text(), re.MULTILINE):
            importlib.import_module(str(file)[str(file).rindex("moot_") : -3].replace("/", "."))
    fields = {
        each.alias: each.default
        for kind in kinds_of(Settings)
        for each in kind.model_fields.values()
        if each.alias.startswith("MOOT_")
    }
    read += [(name, as_written(default)) for name, default in fields.items()]

    assert len(read) > 50
    assert {name for name, _ in read} - {"MOOT_KILL_AT"} - set(listed) == set()
    assert [(name, default) for name, default in read if default and listed[name] != default] == []
    known = {*fields, *re.findall(r"MOOT_\w+", source), "MOOT_AUDIT_DATABASE_URL", "MOOT_MEMORY_DATABASE_URL"}
    assert [name for name in listed if name.startswith("MOOT_") and name not in known] == []


def kinds_of(base):
    return [kind for child in base.__subclasses__() for kind in (child, *kinds_of(child))]


def as_written(default):
    if isinstance(default, tuple):
        return ",".join(default)
    return {True: "on", False: "off"}[default] if isinstance(default, bool) else str(default or "")


def test_a_service_with_a_wrong_setting_does_not_start_and_names_it():
    command, environment = [sys.executable, "-m", "moot_followup"], {"MOOT_STOP_GRACE": "soon"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=100)
    assert (result.returncode, result.stderr) == (1, "error: MOOT_STOP_GRACE must be a number above zero, not 'soon'\n")
