"""A synced folder on disk. Nothing here follows a link or leaves the folder."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from brain_tui import formats
from brain_tui.formats import files
from brain_tui.model.bookkeeping import SyncedFolder
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.store.files import write_atomic

OUR_LAYOUT = "markdown"
_RETIRED, _ENDING = ".retired/", ".txt"


def is_retired(name: str) -> bool:
    return name.startswith(_RETIRED)


def live_name(name: str) -> str:
    return name.removeprefix(_RETIRED).removesuffix(_ENDING) if is_retired(name) else name


def retired_name(name: str) -> str:
    """Where our layout puts a retired memory: out of every reader's way, but still carried by git."""
    return f"{_RETIRED}{live_name(name)}{_ENDING}"


def id_in_name(name: str) -> str:
    """Files that we write into any layout end in their memory's id."""
    return name.removesuffix(".md").rpartition("-")[2]


def in_use(memory: Memory) -> bool:
    """An expired memory counts, because expiry only queues."""
    return memory.state == "active" and memory.status != "rejected"


class Folder:
    def __init__(self, record: SyncedFolder) -> None:
        self.id, self.project = record.id, record.project
        self.path = Path(record.id)
        self.format = formats.folder_format(record.format)
        self.is_ours = record.format == OUR_LAYOUT

    def admits(self, memory: Memory) -> bool:
        return not self.project or memory.project in (None, self.project)

    def must_hold(self, memory: Memory) -> bool:
        """Our layout gets every memory of its project unasked; another tool's folder gets none."""
        return self.is_ours and in_use(memory) and self.project in (None, memory.project)

    def require(self) -> None:
        if not self.path.is_dir():
            raise NotFound(
                f"{self.path} is missing, so it was not synced. Bring it back, or `brain sync remove` it."
            )

    def listing(self) -> dict[str, os.stat_result]:
        self.require()
        found = self.format.list_files(self.path)
        retired = self.path / _RETIRED
        if self.is_ours and retired.is_dir() and not retired.is_symlink():
            for name, entry in files.files_below(retired, _RETIRED):
                if name.endswith(_ENDING):
                    with suppress(FileNotFoundError):
                        found[name] = entry.stat(follow_symlinks=False)
        return found

    def _inside(self, name: str) -> Path:
        parts = name.split("/")
        if ".." in parts or not all(parts) or Path(name).anchor:
            raise InvalidInput("Its name leads out of the folder.")
        path = self.path
        for part in parts:
            if (path := path / part).is_symlink():
                raise InvalidInput("It is behind a symbolic link, which sync does not follow.")
        return path

    def holds(self, name: str) -> bool:
        return os.path.lexists(self.path / name)

    def read(self, name: str) -> bytes | None:
        try:
            return files.load(self._inside(name))
        except FileNotFoundError:
            return None

    def is_still(self, name: str, expected: str) -> bool:
        data = self.read(name)
        return expected == ("" if data is None else digest(data))

    def _prepared(self, name: str) -> Path:
        path = self._inside(name)
        if "/" in name:
            self.require()
            path.parent.mkdir(parents=True, exist_ok=True)
        if is_retired(name) and not self.holds(keeper := f"{_RETIRED}.gitkeep"):
            # Git takes a folder that empties for one that was renamed, and misplaces what others add.
            (self.path / keeper).touch()
        return path

    def write(self, name: str, data: bytes, *, durable: bool = True) -> None:
        path = self._prepared(name)
        mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o666
        write_atomic(path, data, mode, durable=durable)

    def rename(self, name: str, new_name: str) -> None:
        self._inside(name).rename(self._prepared(new_name))

    def remove(self, name: str) -> None:
        path = self._inside(name)
        path.unlink(missing_ok=True)
        path.with_name(f".{path.name}.tmp").unlink(missing_ok=True)

    def problem(self, name: str, error: Exception) -> str:
        cause = f"{error.strerror or error}." if isinstance(error, OSError) else error
        return f"{self.path / name}: {cause}"
