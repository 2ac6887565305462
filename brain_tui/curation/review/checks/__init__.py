"""What a scan looks for without the code. Each is a module with a `find`, named in `scan.CHECKS`."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from brain_tui.model.memory import Memory, Version
from brain_tui.model.records import Finding


class Scanned(NamedTuple):
    """All that a check is given. It holds no store, so that an audit can do without one."""

    live: list[Memory]
    fresh: list[Memory]
    """What has changed since the last scan, in any state."""
    now: datetime
    versions_of: Callable[[Memory], Sequence[Version]] = lambda memory: ()
    skills: Sequence[Memory] = ()


Check = Callable[[Scanned], Iterable[Finding]]
"""It holds no lock and stores nothing. One that finds `stale` items must find them all each time."""
