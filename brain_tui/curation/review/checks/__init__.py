"""What a scan looks for. A check is a module with a `find`, and its row in `scan.CHECKS`."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import NamedTuple

from brain_tui.curation.core import Core
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding


class Scanned(NamedTuple):
    live: list[Memory]
    fresh: dict[int, Memory]
    """What has changed since the last scan, in any state, by document id."""
    now: datetime


Check = Callable[[Core, Scanned], Iterable[Finding]]
"""It holds no lock and stores nothing."""
