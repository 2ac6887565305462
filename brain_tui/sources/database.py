"""Reading a SQLite database that another program may have open."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from brain_tui.model.errors import InvalidInput
from brain_tui.sources.files import check_size

_PARTS = ("", "-wal", "-journal")
_ATTEMPTS = 5


def tables(path: Path, *names: str) -> dict[str, list[dict[str, Any]]]:
    """The rows of each named table that exists, without its binary columns."""
    try:
        with _private_copy(path.resolve()) as copy, closing(sqlite3.connect(copy)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda data: data.decode(errors="replace")
            present = {
                row[0] for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            }
            return {
                name: [_plain(row) for row in database.execute(f'SELECT * FROM "{name}"')]
                for name in names
                if name in present
            }
    except (sqlite3.Error, UnicodeError) as error:
        raise InvalidInput(f"It is a SQLite database that cannot be read: {error}.") from None


def _plain(row: sqlite3.Row) -> dict[str, Any]:
    return {name: value for name, value in dict(row).items() if not isinstance(value, bytes)}


@contextmanager
def _private_copy(path: Path) -> Iterator[Path]:
    """A temporary copy of a database and its logs.

    Even a read-only connection makes files beside a WAL database, and `immutable` misses recent writes.
    """
    for _ in range(_ATTEMPTS):
        with TemporaryDirectory() as folder:
            before = _stamps(path)
            for part, (size, _time) in before.items():
                check_size(size)
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{path}{part}", Path(folder, f"copy{part}"))
            # A log that only grew is still whole up to its last commit; a changed main file is not.
            if _stamps(path).get("") == before.get(""):
                yield Path(folder, "copy")
                return
    raise InvalidInput("It kept changing while it was read. Try again.")


def _stamps(path: Path) -> dict[str, tuple[int, int]]:
    stamps = {}
    for part in _PARTS:
        with suppress(FileNotFoundError):
            status = Path(f"{path}{part}").stat()
            stamps[part] = (status.st_size, status.st_mtime_ns)
    return stamps
