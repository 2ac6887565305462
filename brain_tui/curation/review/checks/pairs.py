"""Pairs of memories that conflict or overlap."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from brain_tui.curation.core import Core, findings, quietly
from brain_tui.curation.memories import comparing, duplicates, sorts, statements
from brain_tui.curation.memories.comparing import Pair
from brain_tui.curation.review.checks import mirrors
from brain_tui.markdown.context import claim_of
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.repository import manifests
from brain_tui.repository.codebase import Codebase
from brain_tui.search.neighbours import comparable, plausible_pairs
from brain_tui.store.table import doc_id_of
from brain_tui.text.judge import judge, normalise

if TYPE_CHECKING:
    from brain_tui.search.vectors import Vectors

_REPORT_EVERY, _MOST_KEEPERS, _EDITED = 100, 20, 0.6


def find(core: Core | None, memories: list[Memory], fresh: set[str], progress: Progress) -> list[Pair]:
    """The judged pairs of copies and of close plain memories. With no `core`, meaning is not compared."""
    place = {memory.id: number for number, memory in enumerate(memories)}

    def judged(*two: Memory) -> Pair:
        old, new = sorted(two, key=lambda memory: (memory.created, place[memory.id]))
        return (
            comparing.judged(core, old, new)
            if core
            else Pair(old, new, judge(*statements.claims_of(old, new)))
        )

    copies = defaultdict(list)
    for memory in memories:
        copies[normalise(claim_of(memory)), memory.project].append(memory)
    mirrored = {copy.id for own in mirrors.among(memories) for copy, _ in own}
    pairs = [
        judged(*two)
        for group in copies.values()
        if any(m.id in fresh for m in group)
        for two in _copies([memory for memory in group if memory.id not in mirrored])
    ]
    # Copies of one text are compared with the rest only once, as the one that a merge would keep.
    groups = [
        group for group in copies.values() if not sorts.is_document(group[0]) or sorts.is_plain(group[0])
    ]
    groups = [group for group in groups if not sorts.is_long(group[0])]
    heads = [group[0] if len(group) == 1 else duplicates.best(group) for group in groups]
    waiting = [n for n, group in enumerate(groups) if any(m.id in fresh for m in group)]
    progress("Scanning", 0, 0)
    close = dict.fromkeys(plausible_pairs(heads, waiting))
    numbers = {memory.id: number for number, memory in enumerate(heads)}
    if core and (vectors := core.vectors):
        for one in waiting:
            for two in _alike_in_meaning(vectors, heads[one], numbers):
                close[min(one, two), max(one, two)] = None
    for done, (one, other) in enumerate(close):
        pair = judged(heads[one], heads[other])
        if pair.overlaps or (pair.is_plain and (pair.clashes or pair.judgement.similarity >= _EDITED)):
            pairs.append(pair)
        if done % _REPORT_EVERY == 0:
            progress("Scanning", done, len(close))
    return pairs


def _copies(group: list[Memory]) -> Iterator[tuple[Memory, Memory]]:
    """Each copy in a group, paired with the first better memory that it could give way to."""
    keepers = [duplicates.best(group)] if group else []
    for memory in (memory for memory in group if memory is not keepers[0]):
        if keeper := next((one for one in keepers[:_MOST_KEEPERS] if sorts.are_copies(one, memory)), None):
            yield keeper, memory
        else:
            keepers.append(memory)


def without_a_store(memories: list[Memory], now: datetime) -> Iterator[Finding]:
    pairs = find(None, memories, {memory.id for memory in memories}, quietly)
    yield from (finding for _, finding in comparing.conflicts_in(pairs, now))
    for pair in (pair for pair in pairs if pair.is_duplicate):
        found = findings.make("duplicate", [pair.old, pair.new], pair.judgement.reason, now)
        yield replace(found, certain=pair.is_same)


def borne_out(finding: Finding, codebase: Codebase | None) -> Finding:
    """The finding. If it is a conflict between two tools, its reason adds the one that the checkout uses."""
    sides = finding.gist.split(" / ")
    if not codebase or finding.kind != "conflict" or len(sides) != 2 or finding.reason.endswith(")"):
        return finding
    used = [side for side in sides if manifests.uses(codebase.now, side)]
    if len(used) != 1:
        return finding
    return replace(finding, reason=f"{finding.reason} (the checkout uses {used[0]})")


def _alike_in_meaning(vectors: "Vectors", memory: Memory, numbers: dict[str, int]) -> list[int]:
    def accept(other: Memory) -> bool:
        return other.id in numbers and other.id != memory.id and comparable(other.project, memory.project)

    vector = vectors.of(doc_id_of(memory.id), memory.content)
    return [numbers[other.id] for other in vectors.closest(vector, accept, 3, comparing.VECTOR_FLOOR)]
