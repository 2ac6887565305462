"""Choosing which memories to judge together, without comparing all pairs.

`nearest` looks up one new text in the search index. `near_pairs` serves a scan, which has many texts and
perhaps no store: it pairs short memories and the statements of long ones alike.
"""

import re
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
_SCAN_NEAREST, _SCAN_POSTINGS, _ALWAYS_JUDGED = 4, 40, 2_000
_PLAUSIBLE = 0.25
"""The share of their terms that two short memories need in common for a scan to consider them."""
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


def near_pairs(every: Sequence[TermSet], wanted: Sequence[int], least: float) -> Iterator[tuple[int, int]]:
    """The positions of term sets that have at least a share of their terms in common. The second is `wanted`.

    Two such sets share one of their rarer terms, so only those are looked up.
    """
    counts = Counter(chain.from_iterable(every))
    ranks = {term: rank for rank, term in enumerate(sorted(counts, key=lambda term: (counts[term], term)))}
    keys = [_keys_of(sorted(own, key=ranks.__getitem__), counts, least) for own in every]
    holding, shares, is_wanted = defaultdict(list), [least * len(own) for own in every], set(wanted)
    for at, own in enumerate(keys):
        for key in own:
            holding[key].append(at)
    for at in wanted:
        mine, needed = every[at], least * len(every[at])
        others = set[int]().union(*(holding[key] for key in keys[at] if len(holding[key]) <= _SCAN_POSTINGS))
        for other in [one for one in others if one < at or one not in is_wanted]:
            if 2 * len(mine & every[other]) >= needed + shares[other]:
                yield other, at


def _keys_of(ordered: list[str], counts: Counter[str], least: float) -> Sequence[str | int]:
    """A set of common terms is also filed whole and without each, to meet one that differs in a term."""
    rare = ordered[: int(len(ordered) * (1 - least)) + 1]
    if counts[ordered[:2][-1]] <= _SCAN_POSTINGS:
        return rare
    whole = sum(map(hash, ordered))
    return [*rare, whole, *(whole - hash(term) for term in ordered)]


def plausible_pairs(memories: Sequence[Memory], fresh: Sequence[int]) -> list[tuple[int, int]]:
    """The pairs of positions in `memories` that are worth judging whole. One of each pair is in `fresh`."""
    scores: dict[tuple[int, int], float] = defaultdict(float)
    by_project, is_fresh = defaultdict(list), set(fresh)
    for position, memory in enumerate(memories):
        by_project[memory.project].append(position)
    shared = by_project.pop(None, [])
    for own in [*by_project.values(), []]:
        if not is_fresh.isdisjoint(group := [*shared, *own]):
            owned = [
                (position, one) for position in group for one in _term_sets_of(memories[position].content)
            ]
            for pair, score in _nearest_among(owned, is_fresh):
                scores[pair] = max(scores[pair], score)
    # A large brain has many pairs that share only a turn of phrase, and judging is the slow part.
    best = nlargest(3 * _ALWAYS_JUDGED + len(fresh) // 2, scores, key=scores.__getitem__)
    return sorted(pair for rank, pair in enumerate(best) if rank < _ALWAYS_JUDGED or scores[pair] >= _LIKELY)


def _nearest_among(
    owned: list[tuple[int, TermSet]], fresh: set[int]
) -> Iterator[tuple[tuple[int, int], float]]:
    """For each term set of a fresh memory, the few best pairs of owners, with their likeness."""
    owners, every = [owner for owner, _ in owned], [one for _, one in owned]
    rarity = {term: idf(held, len(every)) for term, held in Counter(chain.from_iterable(every)).items()}
    near = defaultdict(list)
    for other, at in near_pairs(every, [at for at, owner in enumerate(owners) if owner in fresh], _PLAUSIBLE):
        if owners[other] != owners[at]:
            near[at].append(
                (_likeness(every[at], every[other], rarity.__getitem__), every[at] - every[other], other)
            )
    for at, scored in near.items():
        for score, other in _varied(scored, _SCAN_NEAREST):
            yield (min(owners[at], owners[other]), max(owners[at], owners[other])), score
