"""Building the page: into a wheel, and on a machine with no Node."""

import functools
import hashlib
import http.server
import platform
import re
import subprocess
import sys
import tarfile
import threading
import zipfile

import pytest

from infra.build import __main__ as command
from infra.build import node, packages
from infra.build.commands import BuildError


@pytest.fixture
def releases(tmp_path, monkeypatch):
    """A machine with no Node, and the folder that stands for the makers' site."""
    (folder := tmp_path / "releases").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(node, "user_cache_dir", lambda _: tmp_path / "cache")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(node, "RELEASES", f"http://127.0.0.1:{server.server_port}")
        yield folder
        server.shutdown()


def publish(folder, checksum=None):
    name = f"node-v22.20.0-{platform.system().lower()}-{node.ARCHITECTURES[platform.machine().lower()]}"
    (program := folder / "program").write_text("#!/bin/sh\necho v22.20.0\n")
    program.chmod(0o755)
    with tarfile.open(archive := folder / f"{name}.tar.gz", "w:gz") as tar:
        for each in ("node", "npm"):
            tar.add(program, f"{name}/bin/{each}")
    checksum = checksum or hashlib.sha256(archive.read_bytes()).hexdigest()
    (folder / "SHASUMS256.txt").write_text(f"{checksum}  {archive.name}\n")


def test_node_is_fetched_once_into_the_cache(releases):
    publish(releases)
    found = node.find_node()
    (releases / "SHASUMS256.txt").unlink()
    assert node.find_node() == found == releases.parent / "cache/node/bin"


def test_an_archive_with_the_wrong_checksum_is_refused(releases):
    publish(releases, checksum="0" * 64)
    with pytest.raises(BuildError, match="does not match its checksum"):
        node.find_node()


def test_with_no_node_to_be_had_the_build_warns_and_goes_on(releases, monkeypatch, capsys):
    monkeypatch.setattr(packages, "_holds", lambda *_: False)
    command.build_if_possible()
    assert re.search("not built: found no Node .*\nEverything but the page works", capsys.readouterr().err)


def test_a_wheel_holds_the_page_and_all_that_it_loads(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=packages.ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        html = b"".join(wheel.read(f"moot_gateway/page/{name}.html") for name in ("index", "console")).decode()
        loaded = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', html)
        assert len(loaded) >= 4
        assert {f"moot_gateway/page/{name.removeprefix('./')}" for name in [*loaded, "embed.js"]} <= {*wheel.namelist()}
        assert not [name for name in wheel.namelist() if "node_modules" in name]


@pytest.mark.parametrize("package", [packages.CLIENT, packages.WEB, packages.EXAMPLES], ids=lambda path: path.name)
def test_a_lock_file_names_no_registry(package):
    assert '"resolved": "http' not in (package / "package-lock.json").read_text()
