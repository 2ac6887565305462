"""Changing a user's file only while it still holds the bytes that were read. Any other writer wins."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from brain_tui.retrying import retried
from brain_tui.store.private_files import opened, sync_folder, write_all

CHANGED_MEANWHILE = "Someone else wrote to it meanwhile. Their text stays, and it was read again."


def swap(path: Path, old: bytes | None, new: bytes | None, *, durable: bool = True) -> bool:
    """Turn `old` into `new`, where None is no file. False if someone else got there first."""
    if old is None:
        return new is None or _create(path, new, durable)
    try:
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "It is read-only, so it was left as it is")
        # Each try compares the bytes anew, since the program in the way may be a writer.
        return retried(lambda: _remove(path, old) if new is None else _replace(path, old, new))
    except FileNotFoundError:
        return False


def _temporary(path: Path) -> Path:
    """One name for each file, so that a crash leaves no pile of them for a purge to miss."""
    return path.with_name(f".{path.name}.tmp")


@contextmanager
def _prepared(path: Path, data: bytes, mode: int | None, durable: bool) -> Iterator[Path]:
    temporary = _temporary(path)
    try:
        temporary.unlink(missing_ok=True)
        with opened(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if mode is None else mode) as file:
            write_all(file, data)
            if durable:
                os.fsync(file)
        if mode is not None:
            temporary.chmod(mode)  # The umask has had its say on it.
        yield temporary
    finally:
        with suppress(OSError):
            temporary.unlink()


def _create(path: Path, data: bytes, durable: bool) -> bool:
    with _prepared(path, data, None, durable) as temporary:
        if os.path.lexists(path):
            return False
        temporary.replace(path)
    if durable:
        sync_folder(path.parent)
    return True


def _replace(path: Path, old: bytes, new: bytes) -> bool:
    with path.open("rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        with _prepared(path, new, stat.S_IMODE(status.st_mode), True) as temporary:
            if file.read() != old or path.stat().st_ino != status.st_ino:
                return False
            if os.name != "posix":
                file.close()  # Windows replaces no open file, so there a late writer makes the rename fail.
            temporary.replace(path)
        sync_folder(path.parent)
        # A write between the check and the rename went into the file that we still hold open.
        theirs = old if file.closed else os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0)
    if theirs != old:
        _replace(path, new, theirs)
    return theirs == old


def _remove(path: Path, old: bytes) -> bool:
    aside = path.replace(_temporary(path))
    is_still = False
    try:
        is_still = aside.read_bytes() == old
    finally:
        if is_still or os.path.lexists(path):
            aside.unlink()
        else:
            aside.replace(path)
    return is_still
