"""Pairs of memories that conflict or overlap."""

from collections import defaultdict

from brain_tui.curation.core import Core
from brain_tui.curation.memories import comparing, duplicates
from brain_tui.curation.memories.comparing import Pair
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.search.neighbours import comparable
from brain_tui.search.pairing import plausible_pairs
from brain_tui.store.table import doc_id_of
from brain_tui.text.context import claim_of
from brain_tui.text.judge import normalise

_REPORT_EVERY = 100


def find(core: Core, memories: list[Memory], fresh: dict[int, Memory], progress: Progress) -> list[Pair]:
    fresh_ids = {memory.id for memory in fresh.values()}
    place = {memory.id: number for number, memory in enumerate(memories)}

    def judged(*two: Memory) -> Pair:
        return comparing.judged(core, *sorted(two, key=lambda memory: (memory.created, place[memory.id])))

    copies = defaultdict(list)
    for memory in memories:
        copies[normalise(claim_of(memory)), memory.project].append(memory)
    # Copies of one text are compared with the rest only once, as the one that a merge would keep.
    heads = [group[0] if len(group) == 1 else duplicates.best(group) for group in copies.values()]
    waiting = [n for n, group in enumerate(copies.values()) if any(m.id in fresh_ids for m in group)]
    groups = list(copies.values())
    pairs = [judged(heads[n], copy) for n in waiting for copy in groups[n] if copy is not heads[n]]

    def looking(done: int) -> None:
        if done % _REPORT_EVERY == 0:
            progress("Scanning", done, 2 * len(waiting))

    close = dict.fromkeys(plausible_pairs(heads, waiting, looking))
    numbers = {memory.id: number for number, memory in enumerate(heads)}
    for one in waiting if core.vectors else ():
        close.update(
            {(min(one, two), max(one, two)): None for two in _alike_in_meaning(core, heads[one], numbers)}
        )
    for done, (one, other) in enumerate(close):
        if (pair := judged(heads[one], heads[other])).clashes or pair.overlaps:
            pairs.append(pair)
        if done % _REPORT_EVERY == 0:
            progress("Scanning", len(close) + done, 2 * len(close))
    return pairs


def _alike_in_meaning(core: Core, memory: Memory, numbers: dict[str, int]) -> list[int]:
    if not (vectors := core.vectors):
        return []

    def accept(other: Memory) -> bool:
        return other.id in numbers and other.id != memory.id and comparable(other.project, memory.project)

    vector = vectors.of(doc_id_of(memory.id), memory.content)
    return [numbers[other.id] for other in vectors.closest(vector, accept, 3, comparing.VECTOR_FLOOR)]
