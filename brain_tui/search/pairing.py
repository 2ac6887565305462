"""For a scan: which memories to judge together, with bounded work for each."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest
from itertools import chain

from brain_tui.model.memory import Memory
from brain_tui.search.neighbours import Passage, comparable, likeness, overlap, passages_of, varied
from brain_tui.search.ranking import idf

_PLAUSIBLE = 0.3
"""The share of terms that two passages need in common to be looked at."""
_LIKELY = 1.0
"""The `likeness` from which a pair is judged even in a large brain."""
_NEAREST, _SHORTLIST, _POSTINGS, _ALWAYS_JUDGED = 4, 8, 160, 2_000


class _Postings:
    """Every passage, numbered in the order of its memory, and where each term stands."""

    def __init__(self, memories: Sequence[Memory]) -> None:
        self.passages: list[Passage] = []
        self.owners: list[int] = []
        self._projects: list[str | None] = []
        self._by_project: dict[str | None, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._everywhere: dict[str, list[int]] = defaultdict(list)
        for position, memory in enumerate(memories):
            own = self._by_project[memory.project]
            for number, passage in enumerate(passages_of(memory.content), len(self.passages)):
                self.passages.append(passage)
                self.owners.append(position)
                self._projects.append(memory.project)
                for term in passage:
                    own[term].append(number)
                    self._everywhere[term].append(number)
        self.rarity = {term: idf(len(held), len(self.passages)) for term, held in self._everywhere.items()}
        self._rare = {term for term, held in self._everywhere.items() if len(held) <= _POSTINGS}
        self._by_outline: dict[int, list[int]] = defaultdict(list)
        for number, passage in enumerate(self.passages):
            for outline in self._outlines(passage):
                self._by_outline[outline].append(number)

    def _outlines(self, passage: Passage) -> list[int]:
        """Hashes of its terms, and of them less each one, to find a sentence that differs in a word."""
        if len(passage & self._rare) > 1:
            return []
        hashes = [hash(term) for term in sorted(passage)]
        whole = sum(hashes)
        return [whole, *(whole - one for one in hashes)]

    def near(self, number: int) -> Iterator[int]:
        passage, project = self.passages[number], self._projects[number]
        sources = (
            [self._everywhere] if project is None else [self._by_project[project], self._by_project[None]]
        )
        yield from _most_met(
            [source[t] for t in sorted(passage) for source in sources if t in source], number
        )
        for outline in self._outlines(passage):
            twins = _part_around(self._by_outline[outline], number, _NEAREST)
            yield from (twin for twin in twins if comparable(project, self._projects[twin]))


def plausible_pairs(
    memories: Sequence[Memory], fresh: Sequence[int], progress: Callable[[int], None]
) -> list[tuple[int, int]]:
    """Pairs of positions, of which one is fresh."""
    postings = _Postings(memories)
    passages, owners, rarity = postings.passages, postings.owners, postings.rarity.__getitem__
    scores: dict[tuple[int, int], float] = defaultdict(float)
    for done, position in enumerate(fresh):
        for number in range(bisect_left(owners, position), bisect_left(owners, position + 1)):
            mine = passages[number]
            near = {n: passages[n] for n in postings.near(number) if owners[n] != position}
            scored = [
                (likeness(mine, its, rarity), mine - its, n)
                for n, its in near.items()
                if overlap(mine, its) >= _PLAUSIBLE
            ]
            for score, other in varied(scored, _NEAREST):
                pair = min(position, owners[other]), max(position, owners[other])
                scores[pair] = max(scores[pair], score)
        progress(done)
    # A large brain has many pairs that share only a turn of phrase, and judging is the slow part.
    best = nlargest(3 * _ALWAYS_JUDGED + len(fresh) // 2, scores, key=scores.__getitem__)
    return sorted(pair for rank, pair in enumerate(best) if rank < _ALWAYS_JUDGED or scores[pair] >= _LIKELY)


def _part_around(numbers: list[int], own: int, size: int) -> list[int]:
    """Of a list too long to read, the part nearby, so that each passage reads a different one."""
    if len(numbers) <= size:
        return numbers
    start = max(0, min(bisect_left(numbers, own) - size // 2, len(numbers) - size))
    return numbers[start : start + size]


def _most_met(lists: list[list[int]], own: int) -> list[int]:
    """The numbers that stand in the most of these lists, reading the shortest lists first."""
    read, room = [], _POSTINGS
    for numbers in sorted(lists, key=len):
        if room <= 0 or (len(numbers) > room and room < _POSTINGS - _SHORTLIST * 4):
            break
        read.append(_part_around(numbers, own, room))
        room -= len(numbers)
    met = Counter(chain.from_iterable(read))
    met.pop(own, None)
    ranked = sorted(met, key=met.__getitem__, reverse=True)[: _SHORTLIST * 4]
    # The same rule for many services ties with the one that matters, so a tie at the top is kept whole.
    return [n for rank, n in enumerate(ranked) if rank < _SHORTLIST or met[n] == met[ranked[0]] > 2]
