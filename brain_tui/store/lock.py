"""The lock that every writer of a brain holds, from its first read to its write."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from brain_tui.model.errors import StoreError
from brain_tui.store.private_files import explained, make_private_folder, opened

LOCK = "lock"
"""The lock's own file. The others are replaced by renaming, so they cannot hold a lock."""
_POLL = 0.002
Pause = Callable[[float], object]
awaited: list[Path] = []
"""The folders whose lock a thread of this process is waiting for."""

if sys.platform == "win32":
    from filelock import FileLock

    def _taker(path: Path, held: ExitStack) -> Callable[[], object]:
        return lambda: held.enter_context(FileLock(path).acquire(blocking=False))

else:
    import fcntl

    def _taker(path: Path, held: ExitStack) -> Callable[[], object]:
        """Lock with `flock`, as filelock does. Importing that would add a sixth to every command's time."""
        descriptor = held.enter_context(opened(path, os.O_RDWR | os.O_CREAT))
        # Closing would not be enough if a child were forked meanwhile.
        held.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
        return lambda: fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _acquire(path: Path, timeout: float, pause: Pause, held: ExitStack) -> None:
    take, deadline = _taker(path, held), time.monotonic() + timeout
    while True:
        try:
            take()
            return
        except (BlockingIOError, TimeoutError):
            if time.monotonic() >= deadline:
                raise TimeoutError from None
            pause(_POLL)


@contextmanager
def locked(folder: Path, timeout: float, pause: Pause = time.sleep) -> Iterator[None]:
    with ExitStack() as held:
        with explained("write to", folder):
            make_private_folder(folder)
            awaited.append(folder)
            try:
                _acquire(folder / LOCK, timeout, pause, held)
            except TimeoutError:
                raise StoreError(
                    f"Another process has held the lock on {folder} for over {timeout:g} seconds. "
                    "Nothing was changed; try again, or end that process."
                ) from None
            finally:
                awaited.remove(folder)
        yield
