"""Finds bubblewrap, and installs it on a machine that has none."""

import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_dir


def find_bubblewrap():
    prefix = Path(user_cache_dir("moot", ensure_exists=True)) / "bubblewrap"
    install = "apt-get install --yes --no-install-recommends -o DPkg::Lock::Timeout=60 bubblewrap"
    installers = []
    if os.geteuid() == 0 and shutil.which("apt-get"):
        installers.append(["sh", "-c", f"{install} || {{ apt-get update; {install}; }}"])
    if shutil.which("micromamba"):
        channel = ["--override-channels", "--channel", "conda-forge"]
        installers.insert(0, ["micromamba", "create", "--yes", "--prefix", str(prefix), *channel, "bubblewrap"])
    with FileLock(prefix.with_suffix(".lock")):
        while not (found := shutil.which("bwrap") or shutil.which("bwrap", path=prefix / "bin")):
            if not installers:
                raise RuntimeError("These tests need bubblewrap: install it (`sudo apt-get install bubblewrap`).")
            subprocess.run(installers.pop(0), stdin=subprocess.DEVNULL, capture_output=True)
    return found
