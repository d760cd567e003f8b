"""Running the programs that a build needs."""

import subprocess
from collections.abc import Mapping
from pathlib import Path


class BuildError(Exception):
    """Its message names the cause."""


def run(*command: str, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """A command's output. It is shown only if the command fails."""
    name = " ".join([Path(command[0]).name, *command[1:3]])
    try:
        done = subprocess.run(
            command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=900
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BuildError(f"`{name}` did not run: {error}") from error
    if done.returncode:
        raise BuildError(f"`{name}` failed: {(done.stdout + done.stderr).strip()[-4000:]}")
    return done.stdout
