"""`--workspace`."""

import os
from pathlib import Path

from moot_bus.errors import MootError
from moot_bus.folders import BoundFolders
from moot_bus.settings import DataFolder, setting


def bind_workspace(data: DataFolder, conversation_id: str, folder: Path | None) -> None:
    """The local stack sees the binding, and starts its workspace service."""
    if folder is None:
        return
    if setting("MOOT_URL") or setting("MOOT_NATS_URL"):
        raise MootError(
            "--workspace works only with a local stack: set MOOT_WORKSPACE for its workspace service instead"
        )
    BoundFolders(data, "workspace").bind(conversation_id, _checked(data, folder))


def set_default_workspace(data: DataFolder, folder: Path | None) -> None:
    """For the services that this process is about to start."""
    if folder:
        os.environ["MOOT_WORKSPACE"] = str(_checked(data, folder))


def _checked(data: DataFolder, folder: Path) -> Path:
    if folder.is_relative_to(data.path.resolve()):
        raise MootError(f"{folder} is in the data folder, which agents may not see: choose another --workspace")
    if folder == folder.parent:
        raise MootError("the workspace cannot be the whole machine: choose a folder for --workspace")
    return folder
