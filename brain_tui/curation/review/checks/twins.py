"""twin-drift: two clients' files that are mostly the same, and the passages in which they differ."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations
from pathlib import PurePath

from msgspec.structs import replace

from brain_tui.curation.core import findings, places
from brain_tui.curation.review.checks import Scanned
from brain_tui.model.ids import digest, id_from
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding, Place
from brain_tui.model.results import count
from brain_tui.text import drift

_MAIN = re.compile(r"(.*)[/\\](?:AGENTS|CLAUDE|GEMINI)\.md").fullmatch
_FOR_ONE_CLIENT = re.compile(r"(?i)\b(?:claude|codex|gemini)\b|^@\S+$")


def find(scanned: Scanned) -> Iterator[Finding]:
    by_folder = defaultdict[str, defaultdict[str, list[Memory]]](lambda: defaultdict(list))
    for memory in scanned.live:
        if (memory.line or memory.home) and (found := _MAIN(memory.source or "")):
            by_folder[found[1]][found[0]].append(memory)
    for files in by_folder.values():
        for paths in combinations(sorted(files), 2):
            one, other = (sorted(files[path], key=lambda memory: memory.line or math.inf) for path in paths)
            yield from _drift_of(paths, (one, other), scanned)


def _drift_of(
    paths: tuple[str, str], sides: tuple[list[Memory], list[Memory]], scanned: Scanned
) -> Iterator[Finding]:
    compared = drift.compared(*([(one.context, one.content) for one in side] for side in sides))
    pairs = [
        [None if at is None else side[at] for side, at in zip(sides, pair, strict=True)]
        for pair in (compared.differing if compared else ())
    ]
    pairs = [
        pair for pair in pairs if all(pair) or not any(_FOR_ONE_CLIENT.search(m.content) for m in pair if m)
    ]
    if not (compared and pairs):
        return
    shown = tuple(
        places.at(memory, 0, memory.content) if memory else Place("", path, None, "")
        for pair in pairs
        for memory, path in zip(pair, paths, strict=True)
    )
    names, first = " and ".join(PurePath(path).name for path in paths), sides[0][0]
    found = findings.make("conflict", [m for pair in pairs for m in pair if m], "", scanned.now, places=shown)
    name = id_from(f"twins {first.project} {first.scope} {names}".encode(errors="replace"))
    # Files that share less may well be meant to say more than each other.
    is_sure = all(pairs[0]) or compared.share >= drift.JOINABLE
    yield _worded(replace(found, id=name, gist=names, variant="twins", rule="twin-drift", hunch=not is_sure))


def _worded(finding: Finding) -> Finding:
    return replace(
        finding,
        reason=f"{finding.gist} are twins, but differ in {count(len(finding.places) // 2, 'passage')}",
    )


def is_covered(ids: Collection[str], found: Iterable[Finding]) -> bool:
    """Whether two passages are sides of twins. Their own conflict would retire one, and not mend it."""
    return len(ids) == 2 and any(one.variant == "twins" and one.texts.keys() >= set(ids) for one in found)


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
