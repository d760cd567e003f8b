"""Finds PostgreSQL's server programs, and installs them on a machine that has none."""

import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock
from platformdirs import site_cache_dir, user_cache_dir

DEBIAN_VERSIONS = Path("/usr/lib/postgresql")


def find_postgres() -> Path:
    """The folder that holds initdb and postgres."""
    # Root runs the server as another user, who cannot enter root's own cache.
    prefix = Path((site_cache_dir if os.geteuid() == 0 else user_cache_dir)("moot")) / "postgresql"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    # Held while looking too: another test process may be halfway through an installation.
    with FileLock(prefix.with_suffix(".lock")):
        if folder := _installed(prefix):
            return folder
        failures = []
        for command in _installers(prefix):
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
            if done.returncode == 0 and (folder := _installed(prefix)):
                return folder
            failures.append(f"\n`{' '.join(command)}` failed: {done.stderr.strip()[-500:]}")
    fix = "install it (`sudo apt-get install postgresql`, `brew install postgresql`), or start Docker"
    raise RuntimeError(f"These tests need PostgreSQL's initdb on PATH: {fix}.{''.join(failures)}")


def _installed(prefix: Path) -> Path | None:
    on_path = [Path(initdb).resolve().parent] if (initdb := shutil.which("initdb")) else []
    folders = [*on_path, *sorted(DEBIAN_VERSIONS.glob("*/bin"), reverse=True), prefix / "bin"]
    # Client-only packages have such a folder too, but no server in it.
    return next((folder for folder in folders if (folder / "initdb").exists() and (folder / "postgres").exists()), None)


def _installers(prefix: Path) -> list[list[str]]:
    commands = []
    if os.geteuid() == 0 and shutil.which("apt-get"):
        install = "DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends postgresql"
        commands.append(["sh", "-c", f"apt-get update; {install}"])
    if shutil.which("micromamba"):
        channel = ["--override-channels", "--channel", "conda-forge"]
        commands.append(["micromamba", "create", "--yes", "--prefix", str(prefix), *channel, "postgresql"])
    return commands
