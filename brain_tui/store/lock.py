"""The lock that every writer of a brain holds, from its first read to its write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from brain_tui.model.errors import StoreError
from brain_tui.store.files import explained, make_private_folder

LOCK = "lock"


@contextmanager
def locked(folder: Path, timeout: float) -> Iterator[None]:
    from filelock import FileLock, Timeout  # Readers never pay for this import.

    # A file of its own, because the others are replaced by renaming.
    lock = FileLock(folder / LOCK, mode=0o600)
    with explained("write to", folder):
        make_private_folder(folder)
        try:
            lock.acquire(timeout=timeout, poll_interval=0.002)
        except Timeout:
            raise StoreError(
                f"Another process has held the lock on {folder} for over {timeout:g} seconds. "
                "Nothing was changed; try again, or end that process."
            ) from None
    try:
        yield
    finally:
        lock.release()
