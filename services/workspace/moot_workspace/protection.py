"""What agents may not change in a workspace, because Moot or Git would later run it outside the sandbox.

A mount cannot protect a link, so commands are refused while `.env` is one, or `.git` with commits off. A protected file
that is replaced while a command runs, as an editor does on saving, is within that command's reach. Hooks under
`core.hooksPath`, and repositories that an agent has made, are not protected.
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from moot_bus.errors import Refused
from moot_bus.service import Options
from moot_workspace.folder import Folder
from moot_workspace.settings import WorkspaceSettings

_NOT_SEARCHED = ("node_modules", ".venv", "__pycache__")
_EMPTY_SETTINGS = b"# Moot's settings go here. Moot made this file, so that no agent's command can.\n"


@dataclass(frozen=True)
class Protection:
    data: Path
    env_file: Path
    """Not resolved, because it may be a link."""
    teams: tuple[Path, ...] = ()
    """Each is a team, or a folder of teams."""
    loaded: tuple[Path, ...] = ()
    """The other folders that Moot takes code or prompts from."""
    writable: tuple[str, ...] = ()
    """The operator's exceptions, relative to a workspace."""
    commits: bool = True
    _found: dict[Path, list[Path]] = field(default_factory=dict)

    @classmethod
    def of(cls, options: Options) -> "Protection":
        code = [Path(each) for each in (sys.prefix, sys.base_prefix, *sys.path) if os.path.exists(each)]
        teams = tuple(folder.resolve() for folder in options.team_folders)
        linked = [each for folder in teams for each in folder.glob("*") if each.is_symlink() and each.exists()]
        loaded = tuple(Path(os.path.realpath(each)) for each in (*code, *linked, options.data.roles()))
        settings, data, env_file = WorkspaceSettings.read(), options.data.path.resolve(), Path(".env").absolute()
        return cls(data, env_file, teams, loaded, settings.workspace_writable, settings.workspace_commits)

    def folder(self, root: Path) -> Folder:
        """It blocks. Raises Refused."""
        folder = Folder(root, (self.data, Path(os.path.realpath(self.env_file))))
        if folder.hides(root):
            raise Refused("no_workspace", "The workspace lies in Moot's data folder. The user must choose another.")
        # Found before any command runs, and never added to. A path that one command has made, another could swap for
        # a link while it is being mounted, and so see what lies outside.
        if root not in self._found:
            self._found.setdefault(root, self._find(folder))
        self._found[root] = [each for each in self._found[root] if os.path.lexists(each)]
        return Folder(root, folder.hidden, tuple(self._found[root]))

    def before_command(self, folder: Folder) -> None:
        """A mount protects only what exists, and is no link. Raises Refused."""
        at_risk = self.env_file.is_relative_to(folder.root) and not self._is_excepted(self.env_file, folder.root)
        settings = [self.env_file] if at_risk else []
        if link := next((each for each in (*settings, *folder.read_only) if os.path.realpath(each) != str(each)), None):
            fix = "The user must replace it, or name it in MOOT_WORKSPACE_WRITABLE."
            raise Refused("unprotected", f"{link} is a link, which the sandbox cannot protect. {fix}")
        if settings and not self.env_file.exists():
            with open(os.open(self.env_file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(_EMPTY_SETTINGS)

    def _find(self, folder: Folder) -> list[Path]:
        root = folder.root
        # In a folder of teams, a team.yaml would make the workspace itself one.
        beside_teams = root.parent in self.teams and not any(root.parent.glob("team.y*ml"))
        ours = [each for each in (*self.teams, *self.loaded) if each.is_relative_to(root) and not folder.hides(each)]
        for missing in (each for each in ours if not os.path.lexists(each)):
            missing.mkdir(parents=True, exist_ok=True)
        git = [part for each in _repositories(folder) for part in (_runnable_in(each) if self.commits else [each])]
        found = {*ours, *git, *([root] if beside_teams else [])}
        return sorted(each for each in found if not self._is_excepted(each, root))

    def _is_excepted(self, path: Path, root: Path) -> bool:
        return any(path.is_relative_to(os.path.normpath(root / Path(each).expanduser())) for each in self.writable)


def _runnable_in(repository: Path) -> list[Path]:
    """A commit makes files beside these, so a `commondir` that leads Git to others cannot be prevented."""
    parts = [repository / "hooks", repository / "config"] if repository.is_dir() else [repository]
    return [each for each in parts if each.exists() and each.resolve() == each]


def _repositories(folder: Folder) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder.root):
        if "HEAD" in names and {"objects", "refs"} <= {*folders}:
            folders.clear()
            yield Path(parent)
        elif ".git" in (*folders, *names):
            yield Path(parent, ".git")
        folders[:] = [each for each in folders if each not in _NOT_SEARCHED and not folder.hides(Path(parent, each))]
