"""Writes that either happen whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from brain_tui.model.errors import StoreError
from brain_tui.retrying import retried

_BINARY = getattr(os, "O_BINARY", 0)


@contextmanager
def opened(path: Path, flags: int, mode: int = 0o600) -> Iterator[int]:
    descriptor = os.open(path, flags | _BINARY, mode)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def write_all(descriptor: int, data: bytes) -> None:
    """Write every byte. One `os.write` may take fewer, for instance when the disk fills."""
    rest = memoryview(data)
    while rest:
        written = os.write(descriptor, rest)
        if not written:
            raise OSError("the disk took no more bytes")
        rest = rest[written:]


def write_atomic(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Replace a file. The temporary name is fixed, so that crashes leave no copies for a purge to miss."""
    temporary = path.with_name(f".{path.name}.tmp")
    try:
        temporary.unlink(missing_ok=True)
        with opened(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL) as descriptor:
            write_all(descriptor, data)
            if durable:
                os.fsync(descriptor)
        retried(lambda: temporary.replace(path))
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    if durable:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Flush a folder's entries to the disk, without which a new name may not survive a power cut."""
    if os.name == "posix":
        with opened(folder, os.O_RDONLY) as descriptor:
            os.fsync(descriptor)


def make_private_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except FileNotFoundError:
        if folder.parent == folder:
            raise
        # `parents=True` would leave them open to all, and one of them may be the brain itself.
        make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


@contextmanager
def explained(doing: str, folder: Path) -> Iterator[None]:
    """Turn what the system refuses into an error that a person can act on."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        if isinstance(error, NotADirectoryError | FileExistsError):
            cause = "it is a file, and a brain is a folder"
        raise StoreError(f"Could not {doing} the brain at {folder}: {cause}.") from error
