"""twin-drift: two clients' files that are mostly the same, and the places in which they differ."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from pathlib import PurePath

from msgspec.structs import replace

from brain_tui.curation.core import findings
from brain_tui.curation.review.checks import Scanned
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest, id_from
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding, Place
from brain_tui.model.results import count
from brain_tui.text import drift

_MAIN = re.compile(r"(.*)[/\\](?:AGENTS|CLAUDE|GEMINI)\.md").fullmatch


def find(scanned: Scanned) -> Iterator[Finding]:
    by_folder = defaultdict[str, defaultdict[str, list[Memory]]](lambda: defaultdict(list))
    for memory in scanned.live:
        if (memory.line or memory.home) and (found := _MAIN(memory.source or "")):
            by_folder[found[1]][found[0]].append(memory)
    for files in by_folder.values():
        for paths in combinations(sorted(files), 2):
            with suppress(OSError, InvalidInput):
                yield from _drift_of(paths, [files[path] for path in paths], scanned)


def _drift_of(paths: tuple[str, str], sides: list[list[Memory]], scanned: Scanned) -> Iterator[Finding]:
    if not drift.may_be_twins(*([(one.context, one.content) for one in side] for side in sides)):
        return
    from brain_tui.checks.advice.differences import Twins

    twins = Twins(paths)
    if not (twins.compared and (runs := twins.differences())):
        return
    shown, members = [], []
    for difference in runs:
        for path, side, lines, text in zip(paths, sides, difference.lines, difference.texts, strict=True):
            own = [one for one in side if one.line and one.line - 1 in lines]
            first = min(own, key=lambda one: one.line or 0, default=None)
            shown.append(Place(first.id if first else "", path, first.line if first else None, text))
            members += own
    names, first = " and ".join(PurePath(path).name for path in paths), sides[0][0]
    found = findings.make("conflict", members, "", scanned.now, places=tuple(shown))
    name = id_from(f"twins {first.project} {first.scope} {names}".encode(errors="replace"))
    # Files that share less may well be meant to say more than each other.
    is_sure = any(all(one.lines) for one in runs) or twins.compared.share >= drift.JOINABLE
    yield _worded(replace(found, id=name, gist=names, variant="twins", rule="twin-drift", hunch=not is_sure))


def _worded(finding: Finding) -> Finding:
    where = count(len(finding.places) // 2, "place")
    return replace(finding, reason=f"{finding.gist} are twins, but differ in {where}")


def key_of(one: Place, other: Place) -> str:
    return digest(f"{one.text}\0{other.text}")


def still_differing(finding: Finding, unchanged: list[Memory]) -> Finding | None:
    """The finding with the pairs that are as they were found, and that a person has not kept apart."""
    ids = {"", *(memory.id for memory in unchanged)}
    pairs = zip(finding.places[::2], finding.places[1::2], strict=True)
    left = [
        place
        for one, other in pairs
        if {one.memory_id, other.memory_id} <= ids and key_of(one, other) not in finding.settled
        for place in (one, other)
    ]
    return _worded(replace(finding, places=tuple(left))) if left else None
