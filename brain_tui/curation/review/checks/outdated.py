"""Memories that are tied to a day which has passed."""

from collections.abc import Iterator
from datetime import timedelta

from msgspec.structs import replace

from brain_tui.curation.core import findings, places
from brain_tui.curation.memories import sorts, statements
from brain_tui.curation.review.checks import Scanned
from brain_tui.model.records import Finding
from brain_tui.model.times import age
from brain_tui.text import junk

_DATED_AFTER = timedelta(days=30)


def find(scanned: Scanned) -> Iterator[Finding]:
    """In a longer note "today" and "for now" are mostly a manner of speaking, so there it is a hunch."""
    dated = scanned.now - _DATED_AFTER
    for memory in scanned.live:
        is_old = memory.created < dated and (memory.confirmed or memory.created) < dated
        if not (is_old and (phrase := junk.time_bound(memory.content))):
            continue
        reason = f'It says "{phrase}", and was written {age(memory.created, scanned.now)} ago'
        if sorts.is_plain(memory):
            yield findings.make("stale", [memory], reason, scanned.now)
        elif said := next((one for one in statements.statements_of(memory) if phrase in one.text), None):
            found = findings.make(
                "stale", [memory], reason, scanned.now, places=(places.at(memory, said.row, said.text),)
            )
            yield replace(found, hunch=True, variant="left behind")
