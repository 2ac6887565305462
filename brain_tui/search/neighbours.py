"""Finding the few memories worth judging against a text, without comparing it with all."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from heapq import nlargest
from itertools import islice
from math import fsum
from operator import itemgetter
from typing import TypeVar

from brain_tui.model.memory import Memory
from brain_tui.search.filters import Test
from brain_tui.search.index import Index, quoted
from brain_tui.search.ranking import idf, rarest_first, within_budget
from brain_tui.text.terms import terms

T = TypeVar("T")
Passage = frozenset[str]
"""The terms of a sentence, or of a whole short note."""

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+|。")
_POLARITY = frozenset(terms("always never"))
"""Left out, so that a rule and its denial are each other's nearest."""
_SHORT_NOTE, _MOST_PASSAGES, _TERSE = 3, 60, 5
_REPEAT = 0.15
_LINKABLE = 0.8
"""Below this `likeness`, only the very nearest are worth judging."""

_NEAREST, _ALWAYS_NEAREST, _SHORTLIST, _POSTINGS = 8, 3, 20, 2_000


def comparable(one: str | None, other: str | None) -> bool:
    """Two projects never merge or conflict; a global memory meets them all."""
    return one == other or one is None or other is None


@lru_cache(maxsize=4_096)
def passages_of(text: str) -> tuple[Passage, ...]:
    """By sentence, so that one line of a long note can meet the line that it contradicts."""
    sentences = [
        found
        for part in _SENTENCE_END.split(text)[:_MOST_PASSAGES]
        if (found := frozenset(terms(part)) - _POLARITY)
    ]
    if len(sentences) <= 1:
        return tuple(sentences)
    whole = [Passage().union(*sentences)] if len(sentences) <= _SHORT_NOTE else []
    return tuple(dict.fromkeys([*whole, *(sentence for sentence in sentences if len(sentence) > 1)]))


def overlap(one: Passage, other: Passage) -> float:
    shared = len(one & other)
    return shared / min(len(one), len(other)) / 2 + shared / (len(one) + len(other) - shared) / 2


def likeness(one: Passage, other: Passage, rarity: Callable[[str], float]) -> float:
    """From 0 to 2: how many terms they share, and how much of what is rare in `one`."""
    telling = fsum(map(rarity, one & other)) / fsum(map(rarity, one))
    # In "Use pnpm" and "Use npm", the one word that differs is all that is rare.
    return overlap(one, other) + (max(telling, 0.6) if telling and len(one | other) <= _TERSE else telling)


def varied(scored: Iterable[tuple[float, Passage, T]], limit: int) -> list[tuple[float, T]]:
    """The few that lack the least of the terms. Many that lack the same one must not hide the rest.

    The same port for a dozen other services is as alike as another port for this one.
    """
    seen: Counter[Passage] = Counter()
    ranked = []
    for score, lacking, item in sorted(scored, key=itemgetter(0), reverse=True):
        ranked.append((score - _REPEAT * seen[lacking], score, item))
        seen[lacking] += 1
    return [(score, item) for _, score, item in nlargest(limit, ranked, key=itemgetter(0))]


def nearest(index: Index, text: str, accept: Test) -> list[Memory]:
    mine = passages_of(text)
    counts = {term: index.count(term) for term in sorted(Passage().union(*mine))[:500]}
    rarity = defaultdict(float, {t: idf(n, len(index.store.memories)) for t, n in counts.items()})
    votes: dict[int, float] = defaultdict(float)
    for group in _probes(counts):
        weight = sum(rarity[term] for term in group)
        for doc in index.matching(" AND ".join(map(quoted, group)), limit=_POSTINGS):
            votes[doc] += weight
    ranked = map(index.store.memories.at, sorted(votes, key=votes.__getitem__, reverse=True))
    found = islice((memory for memory in ranked if memory and accept(memory)), _SHORTLIST + len(mine) - 1)

    def closest(memory: Memory) -> tuple[float, Passage, Memory]:
        pairs = (
            (one, other) for one in mine for other in passages_of(memory.content) if not one.isdisjoint(other)
        )
        scored = ((likeness(one, other, rarity.__getitem__), one - other, memory) for one, other in pairs)
        return max(scored, key=itemgetter(0), default=(0, Passage(), memory))

    best = varied(map(closest, found), _NEAREST)
    return [
        memory for rank, (score, memory) in enumerate(best) if rank < _ALWAYS_NEAREST or score >= _LINKABLE
    ]


def _probes(counts: dict[str, int]) -> list[list[str]]:
    """Rare terms one by one, and common ones in two groups: a text with one word changed has all of one."""
    ordered = rarest_first(counts)
    rare = within_budget(ordered, counts, _POSTINGS)
    common = ordered[rare : rare + 8]
    return [[term] for term in ordered[:rare]] + [group for group in (common[::2], common[1::2]) if group]
