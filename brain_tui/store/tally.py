"""The number of the last acknowledged operation, kept apart from the journal.

A journal that something has cut short looks just like one whose writer was killed. This tells them apart.
It is written after the journal is synced and never synced itself, so it can lag but not run ahead.
"""

import os
from contextlib import suppress
from pathlib import Path

from brain_tui.store import journal
from brain_tui.store.private_files import opened, write_all

TALLY = "tally"


def write(folder: Path, seq: int) -> None:
    with suppress(OSError), opened(folder / TALLY, os.O_WRONLY | os.O_CREAT) as descriptor:
        write_all(descriptor, journal.header(seq))


def read(folder: Path) -> int:
    """The last acknowledged operation's number; 0 if the tally is missing or damaged."""
    with suppress(OSError):
        for line in journal.parse((folder / TALLY).read_bytes())[:1]:
            return line.operation.seq if line.operation else 0
    return 0
