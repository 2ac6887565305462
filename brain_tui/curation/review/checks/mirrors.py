"""Documents that repeat many passages of another. Each such pair of files is one item."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from msgspec.structs import replace

from brain_tui.curation.core import findings, places
from brain_tui.curation.memories import audiences, sorts
from brain_tui.curation.review.checks import Scanned
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.model.results import count

_FEWEST, _MOST_COPIES = 3, 6


def among(memories: Sequence[Memory]) -> list[list[tuple[Memory, Memory]]]:
    """For each pair of files, the copies that could go, each with the passage that would stay."""
    by_text, by_files = defaultdict(list), defaultdict(list)
    for memory in (one for one in memories if sorts.is_document(one) and not one.held):
        by_text[memory.project, memory.content].append(memory)
    for group in (sorted(own, key=lambda one: one.source or "") for own in by_text.values() if own[1:]):
        for copy in group[::-1] if len(group) <= _MOST_COPIES else ():
            others = (one for one in group if one.source != copy.source and sorts.are_copies(one, copy))
            if kept := next((one for one in others if audiences.covers(one, copy)), None):
                by_files[copy.source, kept.source].append((copy, kept))
                group.remove(copy)
    return [pairs for pairs in by_files.values() if len(pairs) >= _FEWEST]


def find(scanned: Scanned) -> Iterator[Finding]:
    """Find files that repeat another. A copy for another client is often kept on purpose, so is a hunch."""
    for pairs in among(scanned.live):
        pairs.sort(key=lambda pair: pair[0].line or 0)
        (copy, kept), members = pairs[0], [*(pair[0] for pair in pairs), *(pair[1] for pair in pairs)]
        reason = f"{_name(copy)} repeats {count(len(pairs), 'passage')} of {_name(kept)}"
        shown = tuple(places.at(memory, 0, memory.content) for memory in members)
        found = findings.make("duplicate", members, reason, scanned.now, gist=reason, places=shown)
        readers = [one.audience and one.audience.readers for one in (copy, kept)]
        yield replace(found, variant="mirror", certain=True, hunch=readers[0] != readers[1])


def _name(memory: Memory) -> str:
    return PurePath(memory.source or "").name
