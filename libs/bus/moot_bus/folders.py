"""Local folders that conversations work on.

A binding is a file in the data folder, so only someone at this machine can make one: no request does, and no
imported log.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from moot_bus.settings import DataFolder, setting, write_private
from moot_contracts.subjects import token


@dataclass(frozen=True)
class BoundFolders:
    data: DataFolder
    kind: str
    """Such as `workspace`. A conversation with no binding gets the folder in `MOOT_<KIND>`."""

    def bind(self, conversation_id: str, folder: Path) -> None:
        self.data.create()
        self._home.mkdir(exist_ok=True)
        write_private(self._home / token(conversation_id), json.dumps(str(folder.resolve())))

    def find(self, conversation_id: str) -> Path | None:
        if conversation_id and (file := self._home / token(conversation_id)).exists():
            return Path(json.loads(file.read_text(encoding="utf-8")))
        return self._default

    def in_use(self) -> bool:
        return self._default is not None or self._home.is_dir()

    @property
    def _home(self) -> Path:
        return self.data.path / f"{self.kind}-bindings"

    @property
    def _default(self) -> Path | None:
        given = setting(f"MOOT_{self.kind.upper()}")
        return Path(given).expanduser().resolve() if given else None
