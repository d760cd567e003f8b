"""Finds Chromium, and installs it on a machine that has none. `make test` runs this first."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from playwright.sync_api import Playwright, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"


def find_chromium(playwright: Playwright) -> str:
    if chosen := os.environ.get("MOOT_CHROMIUM"):
        if not (found := shutil.which(chosen)):
            raise RuntimeError(f"MOOT_CHROMIUM names {chosen}, which is not a program")
        return found

    def installed() -> str | None:
        return next(filter(None, map(shutil.which, (*NAMES, ON_MACOS, playwright.chromium.executable_path))), None)

    with FileLock(Path(user_cache_path("moot", ensure_exists=True)) / "chromium.lock"):
        if found := installed():
            return found
        failures = []
        for command in _installers():
            print("Installing Chromium", file=sys.stderr, flush=True)
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
            if done.returncode == 0 and (found := installed()):
                return found
            failures.append(f"\n`{' '.join(command)}` failed: {(done.stdout + done.stderr).strip()[-500:]}")
    raise RuntimeError(f"The browser tests need Chromium or Chrome, on PATH or in MOOT_CHROMIUM.{''.join(failures)}")


def _installers() -> list[list[str]]:
    own = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    # On Ubuntu the package of that name only points to a snap.
    release = Path("/etc/os-release")
    if os.geteuid() == 0 and release.exists() and "ID=debian" in release.read_text().splitlines():
        install = "DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends chromium"
        return [["sh", "-c", f"apt-get update; {install}"], own]
    return [own]


if __name__ == "__main__":
    with sync_playwright() as started:
        try:
            find_chromium(started)
        except RuntimeError as error:
            sys.exit(f"error: {error}")
