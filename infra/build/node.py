"""Finds Node, or installs it into the user's cache."""

import hashlib
import http.client
import io
import os
import platform
import re
import shutil
import sys
import tarfile
import urllib.request
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_dir

from .commands import BuildError, run

NEEDED = "Node 20.19, 22.12 or later, with npm"
RELEASES = "https://nodejs.org/dist/latest-v22.x"
ARCHITECTURES = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def node_environment() -> dict[str, str]:
    """This process's environment, with a usable `node` and `npm` first on PATH."""
    return {**os.environ, "PATH": os.pathsep.join([str(find_node()), *os.get_exec_path()])}


def find_node() -> Path:
    """The folder that holds `node` and `npm`."""
    if folder := next((Path(folder) for folder in os.get_exec_path() if folder and _usable(Path(folder))), None):
        return folder
    prefix = Path(user_cache_dir("moot")) / "node"
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.with_suffix(".lock")):
            if not _usable(prefix / "bin"):
                _install(prefix)
    except OSError as error:
        raise BuildError(f"found no {NEEDED}, and cannot install one into {prefix}: {error}") from error
    return prefix / "bin"


def _usable(folder: Path) -> bool:
    node = shutil.which("node", path=folder)
    if not (node and shutil.which("npm", path=folder)):
        return False
    try:
        version = tuple(map(int, re.findall(r"\d+", run(node, "--version"))[:2]))
    except BuildError:
        return False
    return version >= (22, 12) or (20, 19) <= version < (21, 0)


def _install(prefix: Path) -> None:
    print(f"Fetching Node into {prefix} ...", file=sys.stderr, flush=True)
    failures = []
    for name, source in {"the Node.js release": _from_release, "conda-forge": _from_conda_forge}.items():
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            source(prefix)
            if _usable(prefix / "bin"):
                return
            failures.append(f"{name}: it does not run here")
        except BuildError as error:
            failures.append(f"{name}: {' '.join(str(error).split())[:200]}")
    raise BuildError(f"found no {NEEDED}, and could not fetch one ({'; '.join(failures)})")


def _from_release(prefix: Path) -> None:
    """Download the makers' archive and check it against the checksums published with it."""
    system, architecture = platform.system().lower(), ARCHITECTURES.get(platform.machine().lower())
    pattern = rf"^(\w{{64}})  (node-v[\d.]+-{system}-{architecture})\.tar\.gz$"
    if not (listed := re.search(pattern, _download("SHASUMS256.txt").decode(errors="replace"), re.MULTILINE)):
        raise BuildError(f"there is none for {platform.system()} on {platform.machine()}")
    checksum, name = listed.groups()
    archive = _download(f"{name}.tar.gz")
    if hashlib.sha256(archive).hexdigest() != checksum:
        raise BuildError(f"{name}.tar.gz does not match its checksum")
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        # As an attribute, because Python before 3.11.4 has no such argument.
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(prefix.parent)
    (prefix.parent / name).replace(prefix)


def _download(name: str) -> bytes:
    try:
        with urllib.request.urlopen(f"{RELEASES}/{name}", timeout=15) as reply:
            return bytes(reply.read())
    except (OSError, http.client.HTTPException) as error:
        raise BuildError(f"cannot download {name}: {error}") from error


def _from_conda_forge(prefix: Path) -> None:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not conda:
        raise BuildError("micromamba, mamba and conda are not installed")
    channel = ("--override-channels", "--channel", "conda-forge")
    run(conda, "create", "--yes", "--quiet", "--prefix", str(prefix), *channel, "nodejs>=22.12")
