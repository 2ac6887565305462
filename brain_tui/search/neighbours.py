"""Choosing which memories to judge together, without comparing all pairs.

`nearest` looks up one new text in the search index. `plausible_pairs` serves a scan, which has many texts and
perhaps no store, from postings in memory. Both score candidates in the same way.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain, islice
from math import fsum
from operator import itemgetter
from typing import TypeVar

from brain_tui.model.memory import Memory
from brain_tui.search.filters import Test
from brain_tui.search.index import Index, quoted
from brain_tui.search.ranking import idf, rarest_first, within_budget
from brain_tui.text.terms import terms

T = TypeVar("T")
TermSet = frozenset[str]
"""The terms of a sentence, or of a whole short note."""

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+|。")
_POLARITY = frozenset(terms("always never"))
"""Terms that are ignored, so that a rule and its denial are each other's nearest."""
_SHORT_NOTE, _MOST_SENTENCES, _TERSE = 3, 60, 5
_REPEAT = 0.15
_LINKABLE = 0.8
"""The `_likeness` from which a memory is judged even if it is not among the very nearest."""

_NEAREST, _ALWAYS_NEAREST, _SHORTLIST, _POSTINGS = 8, 3, 20, 2_000
_SCAN_NEAREST, _SCAN_SHORTLIST, _SCAN_POSTINGS, _ALWAYS_JUDGED = 4, 8, 160, 2_000
_PLAUSIBLE = 0.3
"""The `_overlap` that two term sets need for a scan to consider them."""
_LIKELY = 1.0
"""The `_likeness` from which a scan judges a pair even in a large brain."""


def comparable(one: str | None, other: str | None) -> bool:
    """Whether memories of two projects may be compared: the projects are equal, or one is global."""
    return one == other or one is None or other is None


@lru_cache(maxsize=4_096)
def _term_sets_of(text: str) -> tuple[TermSet, ...]:
    """A text's terms by sentence, so that one line of a long note can meet the line it contradicts."""
    sentences = [
        found
        for part in _SENTENCE_END.split(text)[:_MOST_SENTENCES]
        if (found := frozenset(terms(part)) - _POLARITY)
    ]
    if len(sentences) <= 1:
        return tuple(sentences)
    whole = [TermSet().union(*sentences)] if len(sentences) <= _SHORT_NOTE else []
    return tuple(dict.fromkeys([*whole, *(sentence for sentence in sentences if len(sentence) > 1)]))


def _overlap(one: TermSet, other: TermSet) -> float:
    shared = len(one & other)
    return shared / min(len(one), len(other)) / 2 + shared / (len(one) + len(other) - shared) / 2


def _likeness(one: TermSet, other: TermSet, rarity: Callable[[str], float]) -> float:
    """A score from 0 to 2: the overlap of two term sets, plus the shared part of what is rare in `one`."""
    telling = fsum(map(rarity, one & other)) / fsum(map(rarity, one))
    # In "Use pnpm" and "Use npm", the one word that differs is all that is rare.
    return _overlap(one, other) + (max(telling, 0.6) if telling and len(one | other) <= _TERSE else telling)


def _varied(scored: Iterable[tuple[float, TermSet, T]], limit: int) -> list[tuple[float, T]]:
    """The best items by score, with a penalty for each that lacks the same terms as a better one.

    Otherwise the same port for a dozen other services would hide another port for this one.
    """
    seen: Counter[TermSet] = Counter()
    ranked = []
    for score, lacking, item in sorted(scored, key=itemgetter(0), reverse=True):
        ranked.append((score - _REPEAT * seen[lacking], score, item))
        seen[lacking] += 1
    return [(score, item) for _, score, item in nlargest(limit, ranked, key=itemgetter(0))]


def nearest(index: Index, text: str, accept: Test) -> list[Memory]:
    mine = _term_sets_of(text)
    counts = {term: index.count(term) for term in sorted(TermSet().union(*mine))[:500]}
    rarity = defaultdict(float, {t: idf(n, len(index.store.memories)) for t, n in counts.items()})
    votes: dict[int, float] = defaultdict(float)
    for group in _probes(counts):
        weight = sum(rarity[term] for term in group)
        for doc in index.matching(" AND ".join(map(quoted, group)), limit=_POSTINGS):
            votes[doc] += weight
    ranked = map(index.store.memories.at, sorted(votes, key=votes.__getitem__, reverse=True))
    found = islice((memory for memory in ranked if memory and accept(memory)), _SHORTLIST + len(mine) - 1)

    def closest(memory: Memory) -> tuple[float, TermSet, Memory]:
        pairs = (
            (one, other)
            for one in mine
            for other in _term_sets_of(memory.content)
            if not one.isdisjoint(other)
        )
        scored = ((_likeness(one, other, rarity.__getitem__), one - other, memory) for one, other in pairs)
        return max(scored, key=itemgetter(0), default=(0, TermSet(), memory))

    best = _varied(map(closest, found), _NEAREST)
    return [
        memory for rank, (score, memory) in enumerate(best) if rank < _ALWAYS_NEAREST or score >= _LINKABLE
    ]


def _probes(counts: dict[str, int]) -> list[list[str]]:
    """Groups of terms to look up: each rare term alone, and the common ones in two halves.

    A text with one word changed still has all the terms of one half.
    """
    ordered = rarest_first(counts)
    rare = within_budget(ordered, counts, _POSTINGS)
    common = ordered[rare : rare + 8]
    return [[term] for term in ordered[:rare]] + [group for group in (common[::2], common[1::2]) if group]


class _Postings:
    """An inverted index of the memories' term sets, which are numbered in the order of their memories."""

    def __init__(self, memories: Sequence[Memory]) -> None:
        self.term_sets: list[TermSet] = []
        self.owners: list[int] = []
        self._projects: list[str | None] = []
        self._by_project: dict[str | None, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._everywhere: dict[str, list[int]] = defaultdict(list)
        for position, memory in enumerate(memories):
            own = self._by_project[memory.project]
            for number, term_set in enumerate(_term_sets_of(memory.content), len(self.term_sets)):
                self.term_sets.append(term_set)
                self.owners.append(position)
                self._projects.append(memory.project)
                for term in term_set:
                    own[term].append(number)
                    self._everywhere[term].append(number)
        self.rarity = {term: idf(len(held), len(self.term_sets)) for term, held in self._everywhere.items()}
        self._rare = {term for term, held in self._everywhere.items() if len(held) <= _SCAN_POSTINGS}
        self._by_outline: dict[int, list[int]] = defaultdict(list)
        for number, term_set in enumerate(self.term_sets):
            for outline in self._outlines(term_set):
                self._by_outline[outline].append(number)

    def _outlines(self, term_set: TermSet) -> list[int]:
        """Hashes of a term set, whole and without each term. Sets that differ in one term share a hash."""
        if len(term_set & self._rare) > 1:
            return []
        hashes = [hash(term) for term in sorted(term_set)]
        whole = sum(hashes)
        return [whole, *(whole - one for one in hashes)]

    def near(self, number: int) -> Iterator[int]:
        term_set, project = self.term_sets[number], self._projects[number]
        sources = (
            [self._everywhere] if project is None else [self._by_project[project], self._by_project[None]]
        )
        yield from _most_met(
            [source[t] for t in sorted(term_set) for source in sources if t in source], number
        )
        for outline in self._outlines(term_set):
            twins = _part_around(self._by_outline[outline], number, _SCAN_NEAREST)
            yield from (twin for twin in twins if comparable(project, self._projects[twin]))


def plausible_pairs(
    memories: Sequence[Memory], fresh: Sequence[int], progress: Callable[[int], None]
) -> list[tuple[int, int]]:
    """The pairs of positions in `memories` that are worth judging. One of each pair is in `fresh`."""
    postings = _Postings(memories)
    term_sets, owners, rarity = postings.term_sets, postings.owners, postings.rarity.__getitem__
    scores: dict[tuple[int, int], float] = defaultdict(float)
    for done, position in enumerate(fresh):
        for number in range(bisect_left(owners, position), bisect_left(owners, position + 1)):
            mine = term_sets[number]
            near = {n: term_sets[n] for n in postings.near(number) if owners[n] != position}
            scored = [
                (_likeness(mine, its, rarity), mine - its, n)
                for n, its in near.items()
                if _overlap(mine, its) >= _PLAUSIBLE
            ]
            for score, other in _varied(scored, _SCAN_NEAREST):
                pair = min(position, owners[other]), max(position, owners[other])
                scores[pair] = max(scores[pair], score)
        progress(done)
    # A large brain has many pairs that share only a turn of phrase, and judging is the slow part.
    best = nlargest(3 * _ALWAYS_JUDGED + len(fresh) // 2, scores, key=scores.__getitem__)
    return sorted(pair for rank, pair in enumerate(best) if rank < _ALWAYS_JUDGED or scores[pair] >= _LIKELY)


def _part_around(numbers: list[int], own: int, size: int) -> list[int]:
    """At most `size` of the sorted numbers, those around `own`, so that each caller reads another part."""
    if len(numbers) <= size:
        return numbers
    start = max(0, min(bisect_left(numbers, own) - size // 2, len(numbers) - size))
    return numbers[start : start + size]


def _most_met(lists: list[list[int]], own: int) -> list[int]:
    """The numbers that stand in the most of these lists, reading the shortest lists first."""
    read, room = [], _SCAN_POSTINGS
    for numbers in sorted(lists, key=len):
        if room <= 0 or (len(numbers) > room and room < _SCAN_POSTINGS - _SCAN_SHORTLIST * 4):
            break
        read.append(_part_around(numbers, own, room))
        room -= len(numbers)
    met = Counter(chain.from_iterable(read))
    met.pop(own, None)
    ranked = sorted(met, key=met.__getitem__, reverse=True)[: _SCAN_SHORTLIST * 4]
    # The same rule for many services ties with the one that matters, so a tie at the top is kept whole.
    return [n for rank, n in enumerate(ranked) if rank < _SCAN_SHORTLIST or met[n] == met[ranked[0]] > 2]
