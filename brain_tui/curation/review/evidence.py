"""From the diagnostics of one cause to their finding, and to what is left of that after an edit."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from msgspec.structs import replace

from brain_tui.checks import fixing
from brain_tui.curation.core import findings
from brain_tui.markdown.blocks import MARKER
from brain_tui.model.ids import id_from
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import DISPROVED
from brain_tui.model.records import Diagnostic, Finding, Place

VARIANT = "left behind"
_WRONG_AS_A_WHOLE = ("dead-path", "dead-name", "dead-command", "dropped-tool", "never-loads")


def finding_for(
    diagnostics: Sequence[Diagnostic],
    memories: Mapping[str, Memory],
    outside: Mapping[Diagnostic, Place],
    now: datetime,
) -> Finding:
    """The finding for some diagnostics. `outside` has the place of each one that is in no memory."""
    own = sorted(diagnostics, key=lambda one: (one.path or "", one.line or 0))
    first, members = own[0], [memories[one.memory_id] for one in own if one.memory_id]
    found = findings.make("stale", members, "", now, evidence=tuple(own))
    name = id_from(f"{first.rule} {first.cause} {first.is_sure}".encode(errors="replace"))
    found = replace(
        found, id=name, rule=first.rule, hunch=not first.is_sure, variant=VARIANT, said_by=first.said_by
    )
    return _with(found, own, memories, [outside[one] for one in own if not one.memory_id])


def present(finding: Finding, memories: Sequence[Memory]) -> Finding | None:
    """The part of a finding that its memories, as they are now, still deserve. None if nothing is left."""
    by_id = {memory.id: memory for memory in memories}
    left = [one for old in finding.evidence for one in _found_again(old, finding, by_id.get(old.memory_id))]
    lines = {(one.path, one.line) for one in left if not one.memory_id}
    outside = [place for place in finding.places if not place.memory_id and (place.path, place.line) in lines]
    return _with(finding, left, by_id, outside) if left else None


def _found_again(one: Diagnostic, finding: Finding, memory: Memory | None) -> Iterator[Diagnostic]:
    if not one.memory_id:
        if not finding.is_mended or one.fix is None:
            yield one
    elif memory and not (one.fix and fixing.names(one.fix, one.reference) and one.fix in memory.content):
        rows = fixing.rows_naming(memory.content, one.reference)
        shown = "\n".join(place.text for place in finding.places if place.memory_id == memory.id).split("\n")
        # Other lines may name the same thing rightly, so a row that has moved must be one that was shown.
        rows = [row for row in rows if row == one.row or memory.content.split("\n")[row] in shown]
        for row in sorted(rows, key=lambda row: abs(row - one.row))[:1]:
            yield replace(one, row=row, line=one.line and one.line + row - one.row)


def _with(
    finding: Finding, own: Sequence[Diagnostic], memories: Mapping[str, Memory], outside: list[Place]
) -> Finding:
    from brain_tui.markdown.rewriting import part_at  # Slow to load, and most queues never need it.

    places = list(outside)
    for one in (one for one in own if one.memory_id):
        content = memories[one.memory_id].content
        row, text = part_at(content, one.row)
        if one.rows.stop > row + text.count("\n") + 1:
            text = "\n".join(content.split("\n")[row : one.rows.stop])
        places.append(Place(one.memory_id, one.path, one.line and one.line - (one.row - row), text, row))
    longest = {
        (one.memory_id, one.path, one.line, one.row): one
        for one in sorted(places, key=lambda one: len(one.text))
    }
    places = sorted(longest.values(), key=lambda place: (place.path or "", place.line or 0, place.row))
    more = f" (and {len(own) - 1} more)" if own[1:] else ""
    return replace(
        finding,
        reason=own[0].sentence + more,
        gist=own[0].reference,
        places=tuple(places),
        evidence=tuple(own),
    )


def fixes(finding: Finding) -> tuple[str, ...]:
    """What a fix makes of each place; none if there is no fix."""
    texts = tuple(place.text for place in finding.places)
    if finding.rewrite:
        return finding.rewrite, *texts[1:]
    made = tuple(_fixed(place, finding) for place in finding.places)
    return () if made == texts else made


def _fixed(place: Place, finding: Finding) -> str:
    own, lines = finding.evidence_at(place), place.text.split("\n")
    for row in sorted({one.row for one in own}, reverse=True):
        here = [one for one in own if one.row == row]
        rows = slice(row - place.row, max(one.rows.stop for one in here) - place.row)
        lines[rows] = fixing.mended("\n".join(lines[rows]), here).split("\n")
    return "\n".join(lines)


def may_be_cut(finding: Finding, memories: Sequence[Memory]) -> bool:
    """Whether its places in memories hold nothing but what is wrong."""
    places = [place for place in finding.places if place.memory_id]
    rows = {memory.id: memory.content.split("\n") for memory in memories}
    if any(_has_dependants(rows[place.memory_id], place) for place in places):
        return False
    if finding.rule == DISPROVED:
        from brain_tui.markdown.rewriting import is_all_of

        return all(is_all_of(one.text, [its.reference for its in finding.evidence_at(one)]) for one in places)
    if not places or finding.rule not in _WRONG_AS_A_WHOLE:
        return False
    return all(fixing.is_only_about(one.text, finding.evidence) for one in places)


def _has_dependants(rows: list[str], place: Place) -> bool:
    """Whether a place continues a command, or has a list of its own below it."""
    end = place.row + place.text.count("\n") + 1
    leads_in = not MARKER.match(rows[place.row]) and MARKER.match("".join(rows[end : end + 1]))
    return bool(leads_in) or (place.row > 0 and rows[place.row - 1].endswith("\\"))
