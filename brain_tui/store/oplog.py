"""`log.jsonl`: one line per operation, never with content, and the command that listens to it."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from brain_tui.store.private_files import opened, write_all

LOG = "log.jsonl"
ROTATE_AT = 1024 * 1024


def record(folder: Path, event: dict[str, object], listener: str | list[str] | None) -> None:
    """Append an event to the log and pass it to the listener. Failures are ignored: the change is made."""
    line, path = msgspec.json.encode(event) + b"\n", folder / LOG
    with suppress(OSError):
        with opened(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND) as descriptor:
            write_all(descriptor, line)
            size = os.fstat(descriptor).st_size
        if size > ROTATE_AT:
            path.replace(folder / "log.1.jsonl")
    if listener:
        with suppress(OSError, ValueError):
            _notify(listener, line)


def _notify(command: str | list[str], line: bytes) -> None:
    import subprocess
    import tempfile
    import threading

    from brain_tui.repository import executables

    # A file, not a pipe: a listener that never reads cannot hold us up.
    with tempfile.TemporaryFile() as given:
        given.write(line)
        given.seek(0)
        process = subprocess.Popen(
            command if isinstance(command, str) else executables.command(command),
            shell=isinstance(command, str),
            stdin=given,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()
