"""From the evidence against a memory to its finding, and to the text that its fixes give."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from brain_tui.curation.core import findings, places
from brain_tui.model.memory import Memory
from brain_tui.model.records import Evidence, Finding, Place


def finding_for(memory: Memory, evidence: Sequence[Evidence], now: datetime) -> Finding:
    """With all that is sure; only if nothing is, a hunch with the rest."""
    from brain_tui.markdown.rewriting import part_at

    shown = tuple(one for one in evidence if one.is_sure) or tuple(evidence)
    first, more = shown[0], len({one.reference for one in shown}) - 1
    parts = dict(part_at(memory.content, one.row) for one in shown)
    found = findings.make(
        "stale",
        [memory],
        first.sentence + (f" (and {more} more)" if more else ""),
        now,
        gist=first.reference,
        places=tuple(places.at(memory, row, text) for row, text in sorted(parts.items())),
        evidence=shown,
    )
    return replace(found, hunch=not first.is_sure, variant="left behind")


def fixes(finding: Finding) -> tuple[str, ...]:
    """What a fix makes of each place; none if there is no fix."""
    texts = tuple(place.text for place in finding.places)
    if finding.rewrite:
        return finding.rewrite, *texts[1:]
    made = tuple(_fixed(place, finding.evidence) for place in finding.places)
    return () if made == texts else made


def left_after(finding: Finding, old: Memory, new: Memory, now: datetime) -> Finding | None:
    """The finding for what an edit has not mended."""
    before, after = old.content.split("\n"), new.content.split("\n")
    left = []
    for one in finding.evidence:
        rows = [row for row, line in enumerate(after) if re.search(_whole_words([one.reference]), line)]
        if rows := [row for row in rows if after[row] == before[one.row]] or [
            row for row in rows if row == one.row
        ]:
            left.append(replace(one, row=min(rows, key=lambda row: abs(row - one.row))))
    return finding_for(new, left, now) if left else None


def _whole_words(references: Iterable[str]) -> str:
    longest_first = sorted(references, key=len, reverse=True)
    return rf"(?<![\w/-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w/-]|\.\w)"


def _fixed(place: Place, evidence: Sequence[Evidence]) -> str:
    """Each fix is made on its own line, and to whole words only."""

    def mended(row: int, line: str) -> str:
        own = {one.reference: one.fix for one in evidence if one.row == row and one.fix is not None}
        return re.sub(_whole_words(own), lambda found: own[found[0]], line) if own else line

    return "\n".join(mended(row, line) for row, line in enumerate(place.text.split("\n"), place.row))
