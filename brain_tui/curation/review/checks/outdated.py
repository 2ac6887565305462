"""Memories that are tied to a day which has passed."""

from collections.abc import Iterator
from datetime import timedelta

from msgspec.structs import replace

from brain_tui.curation.core import findings
from brain_tui.curation.memories import sorts
from brain_tui.curation.review.checks import Scanned
from brain_tui.model.records import Finding
from brain_tui.model.times import age
from brain_tui.text import junk

_DATED_AFTER = timedelta(days=30)


def find(scanned: Scanned) -> Iterator[Finding]:
    """Find old, short memories that say "today" or "for now". In a long note that is a manner of speaking."""
    dated = scanned.now - _DATED_AFTER
    for memory in scanned.live:
        is_old = memory.created < dated and (memory.confirmed or memory.created) < dated
        if not (is_old and sorts.is_plain(memory) and (phrase := junk.time_bound(memory.content))):
            continue
        reason = f'It says "{phrase}", and was written {age(memory.created, scanned.now)} ago'
        yield replace(findings.make("stale", [memory], reason, scanned.now), rule="time-bound")
