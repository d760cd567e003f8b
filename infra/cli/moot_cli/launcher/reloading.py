"""`moot up --reload`: new workers for an edited team, once it is known to load."""

import asyncio
import contextlib
import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE

import watchfiles

from moot_agents.teams.files import DOCUMENTS, EVALS, find_teams, spec_file
from moot_bus.errors import MootError
from moot_bus.settings import DataFolder
from moot_cli import console
from moot_cli.launcher.workers import MOOT, Worker

_HOLD_TEAMS = ("coordinator", "specialists", "context")
_SOURCES = (".md", ".py", ".yaml", ".yml")
_CHECK_S = 120


class Reloader:
    def __init__(self, folders: Sequence[Path], data: DataFolder, workers: Sequence[Worker], group: int) -> None:
        self._folders, self._data, self._group = folders, data.path.resolve(), group
        self._workers = [worker for worker in workers if worker.name in _HOLD_TEAMS]
        self._copies = self._data / "last-good-teams"
        self._seen = self._stamps()

    async def watch(self) -> None:
        await asyncio.to_thread(self._keep_copies)
        # It also wakes now and then, for what was saved before it began, or where the system does not tell.
        async for _ in watchfiles.awatch(
            *self._folders, step=200, rust_timeout=2000, yield_on_timeout=True, ignore_permission_denied=True
        ):
            if (stamps := await asyncio.to_thread(self._stamps)) != self._seen:
                self._seen = stamps
                await self._reload()

    async def _reload(self) -> None:
        if errors := [error for folder in self._folders for error in await self._errors(folder)]:
            for error in errors:
                console.note(console.one_line(f"error: {error}"))
            console.note("Not reloaded: the last good version keeps running.")
            # For a worker that dies meanwhile.
            for worker in self._workers:
                worker.use_teams([self._copies])
            return
        await asyncio.to_thread(self._keep_copies)
        for worker in self._workers:
            worker.use_teams(self._folders)
        renewals = await asyncio.gather(*(worker.renew() for worker in self._workers))
        console.note("Reloaded the teams." if all(renewals) else "The teams did not reload: see above.")

    async def _errors(self, folder: Path) -> list[str]:
        """In a process of its own, because it runs the team's code."""
        check = await asyncio.create_subprocess_exec(
            *MOOT,
            "team",
            "check",
            "--json",
            str(folder),
            process_group=self._group,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=PIPE,
        )
        try:
            async with asyncio.timeout(_CHECK_S):
                output, complaint = await check.communicate()
            found = json.loads(output.splitlines()[-1])["findings"]
        except TimeoutError:
            check.kill()
            return [f"{folder} did not load within {_CHECK_S} s"]
        except (ValueError, LookupError):
            return [complaint.decode(errors="replace")[-500:].removeprefix("error: ") or f"{folder} cannot be loaded"]
        return [f"{f['path']}:{f['line'] or 1}: {f['message']}" for f in found if f["level"] == "error"]

    def _keep_copies(self) -> None:
        shutil.rmtree(self._copies, ignore_errors=True)
        try:
            for name, folder in find_teams(self._folders).items():
                shutil.copytree(folder, self._copies / name, ignore=self._skipped, ignore_dangling_symlinks=True)
        except (MootError, OSError) as error:
            console.note(console.one_line(f"warning: no copy of the last good teams was kept: {error}"))

    def _skipped(self, parent: str, names: list[str]) -> list[str]:
        tools = ("__pycache__", "node_modules", "venv", *([EVALS] if spec_file(Path(parent)) else []))
        return [name for name in names if name.startswith(".") or name in tools or Path(parent, name) == self._data]

    def _stamps(self) -> set[tuple[Path, int, int]]:
        stamps = set()
        for parent, folders, names in (step for folder in self._folders for step in os.walk(folder)):
            skipped = [*self._skipped(parent, folders + names), *DOCUMENTS]
            folders[:] = [name for name in folders if name not in skipped]
            for path in (Path(parent, name) for name in names if name not in skipped):
                if path.suffix.lower() in _SOURCES or "knowledge" in path.parts:
                    with contextlib.suppress(OSError):
                        stamps.add((path, path.stat().st_mtime_ns, path.stat().st_size))
        return stamps
