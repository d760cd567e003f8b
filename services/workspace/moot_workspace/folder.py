"""A workspace folder, and the only way to its files."""

import contextlib
import os
import secrets
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from moot_bus.errors import Refused

LARGEST_BYTES = 20 << 20


@dataclass(frozen=True)
class Folder:
    root: Path
    hidden: tuple[Path, ...] = ()
    """Moot's own data and settings, which may lie inside it. These and `root` have no links in them."""
    read_only: tuple[Path, ...] = ()

    def locate(self, given: str) -> Path:
        """Where a path leads once links are followed, which must be inside."""
        path = Path(os.path.realpath(self.root / given))
        if not path.is_relative_to(self.root):
            raise Refused("outside_workspace", f"{given} is outside the workspace. Use a path inside it.")
        if self.hides(path):
            raise Refused("outside_workspace", f"{given} belongs to Moot itself, and is not part of the workspace.")
        return path

    def hides(self, path: Path) -> bool:
        return _is_within(path, self.hidden)

    def read(self, path: Path) -> bytes:
        with self._parent(path) as parent:
            # Without O_NONBLOCK, opening a named pipe waits for ever.
            descriptor = os.open(path.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        try:
            self._require_file(path, os.fstat(descriptor))
            with open(descriptor, "rb", closefd=False) as file:
                data = file.read(LARGEST_BYTES + 1)
        finally:
            os.close(descriptor)
        if len(data) > LARGEST_BYTES:
            raise Refused("too_large", f"{path.name} is over {LARGEST_BYTES >> 20} MB. Work on it with a command.")
        return data

    def write(self, path: Path, data: bytes) -> None:
        """Replace a file in one step, keeping its permissions and owner."""
        if _is_within(path, self.read_only):
            cause = f"{path.relative_to(self.root)} is read-only, because Moot or Git would run it outside the sandbox."
            raise Refused("read_only", f"{cause} The operator can allow it with MOOT_WORKSPACE_WRITABLE.")
        with self._parent(path, create=True) as parent:
            try:
                before = os.stat(path.name, dir_fd=parent, follow_symlinks=False)
            except FileNotFoundError:
                before = None
            if before:
                self._require_file(path, before)
                if not before.st_mode & 0o222:
                    raise Refused("read_only", f"{path.name} is read-only.")
            scratch = f".moot-{secrets.token_hex(8)}.tmp"
            descriptor = os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=parent)
            try:
                with open(descriptor, "wb") as file:
                    if before:
                        with contextlib.suppress(PermissionError):
                            os.fchown(descriptor, before.st_uid, before.st_gid)
                        os.fchmod(descriptor, before.st_mode & 0o777)
                    file.write(data)
                    file.flush()
                    os.fsync(descriptor)
                os.replace(scratch, path.name, src_dir_fd=parent, dst_dir_fd=parent)
            finally:
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(scratch, dir_fd=parent)

    def _require_file(self, path: Path, found: os.stat_result) -> None:
        if not stat.S_ISREG(found.st_mode):
            raise Refused("not_a_file", f"{path.relative_to(self.root)} is not a file. search_workspace lists files.")

    @contextlib.contextmanager
    def _parent(self, path: Path, *, create: bool = False) -> Iterator[int]:
        """Reached without following links: a running command may have put one in since the path was checked."""
        if path == self.root:
            raise Refused("not_a_file", "That is the workspace itself. search_workspace lists its files.")
        descriptor = os.open(self.root, os.O_RDONLY | os.O_DIRECTORY)
        try:
            for name in path.relative_to(self.root).parts[:-1]:
                if create:
                    with contextlib.suppress(FileExistsError):
                        os.mkdir(name, dir_fd=descriptor)
                inner = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=descriptor)
                os.close(descriptor)
                descriptor = inner
            yield descriptor
        finally:
            os.close(descriptor)


def _is_within(path: Path, others: tuple[Path, ...]) -> bool:
    # Some file systems ignore case.
    return any(Path(str(path).lower()).is_relative_to(str(each).lower()) for each in others)
