"""Recall: any word may match. The index proposes a shortlist, which is scored here with BM25."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from brain_tui.model.memory import Memory
from brain_tui.model.vocabulary import TIER_WEIGHTS
from brain_tui.search.filters import Test
from brain_tui.search.index import Index, any_of, label_terms, quoted, searchable
from brain_tui.search.matching import flat
from brain_tui.text.terms import has_cjk, is_stop_word, stem, terms, words

PHRASE_BONUS, PROJECT_BONUS, TAG_BONUS, WORD_BONUS, DOMAIN_BONUS = 0.5, 0.15, 0.08, 0.05, 0.03
_K1, _B = 1.2, 0.5
_SYNONYM_WEIGHT, _MENDED_WEIGHT, _TAG_FREQUENCY = 0.6, 0.8, 0.4
_MAX_WORDS = 32
_POSTINGS_BUDGET = 1_000
"""How many index entries a search reads before it leaves the commonest words to the scoring."""


class Concept(NamedTuple):
    """A word of the query, as each set of terms that can stand for it, with a weight."""

    word: str
    readings: list[tuple[tuple[str, ...], float]]


def idf(holders: int, total: int) -> float:
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


def rarest_first(counts: Mapping[str, int]) -> list[str]:
    """The terms that any memory holds, ordered by how many do."""
    return sorted((term for term in counts if counts[term]), key=counts.__getitem__)


def within_budget(terms: Sequence[str], counts: Mapping[str, int], budget: int) -> int:
    """How many of the first terms can be looked up without reading more index entries than `budget`."""
    return bisect_right(list(accumulate(counts[term] for term in terms)), budget)


def _shortlist(index: Index, counts: Mapping[str, int], size: int, accept: Test) -> list[Memory]:
    """About `size` acceptable memories that hold the most of these terms, rare ones counting more."""
    if not (ordered := rarest_first(counts)[:_MAX_WORDS]):
        return []
    rare = ordered[: max(1, within_budget(ordered, counts, _POSTINGS_BUDGET))]
    found: dict[str, Memory] = {}
    if common := ordered[len(rare) :]:
        together = f" OR ({' AND '.join(map(quoted, common[:3]))})" if len(common) > 1 else ""
        _collect(index, f"({any_of(rare)} AND {any_of(ordered)}){together}", size, accept, found)
    if len(found) < size // 2 or not common:
        _collect(index, any_of(ordered), size, accept, found)
    return list(found.values())


def _collect(index: Index, expression: str, size: int, accept: Test, found: dict[str, Memory]) -> None:
    seen = 0
    for limit in (size * 8, -1):
        docs = index.best(expression, limit)
        for doc in docs[seen:]:
            if (memory := index.store.memories.at(doc)) and accept(memory):
                found[memory.id] = memory
                if len(found) >= size:
                    return
        if (seen := len(docs)) < limit:
            return


def _concepts(index: Index, text: str, synonyms: Mapping[str, Sequence[str]]) -> list[Concept]:
    typed = list(dict.fromkeys(words(text)))
    meaningful = [word for word in typed if not is_stop_word(word)]
    concepts = {}
    for word in (meaningful or typed)[: _MAX_WORDS * 4]:
        term = word if is_stop_word(word) else stem(word)
        readings: list[tuple[tuple[str, ...], float]] = [((term,), 1.0)]
        readings += [(tuple(terms(other)), _SYNONYM_WEIGHT) for other in synonyms.get(word, ())[:3]]
        concepts[term] = Concept(word, [reading for reading in readings if reading[0]])
    missing = [c for c in concepts.values() if not any(all(map(index.count, r[0])) for r in c.readings)]
    for concept in missing[:8]:
        mended = _mend(index, concept.word, widely=len(missing) == len(concepts))
        concept.readings.extend(((term,), _MENDED_WEIGHT) for term in mended)
    return list(concepts.values())


def _mend(index: Index, word: str, *, widely: bool) -> list[str]:
    """The stems of indexed words that an unknown word is the start of, or a typo of."""
    if len(word) < 4 or has_cjk(word) or not word.isalpha():
        return []
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # A wrong first letter is rare, and looking for one means reading every term.
    for start in (word[0], "") if widely else (word[0],):
        known = index.terms_from(start)
        slips = process.extract(
            word, list(known), scorer=OSA.distance, score_cutoff=1 + (len(word) > 7), limit=5
        )
        near = [term for term, distance, _ in slips if distance == slips[0][1]]
        near += [term for term in known if term.startswith(word)]
        if near:
            best = sorted(near, key=known.__getitem__, reverse=True)[:2]
            return [stem(term) if index.count(stem(term)) else term for term in best]
    return []


@lru_cache(maxsize=4_096)
def _bag(text: str) -> tuple[Counter[str], int, frozenset[str]]:
    found = terms(text)
    return Counter(found), len(found), frozenset(words(text))


class Ranker:
    """Scores memories against one query."""

    def __init__(self, index: Index, text: str, synonyms: Mapping[str, Sequence[str]]) -> None:
        self._index, self._text = index, text
        self._concepts = _concepts(index, text, synonyms)
        every = {term for concept in self._concepts for reading, _ in concept.readings for term in reading}
        self._counts = {term: index.count(term) for term in sorted(every)}
        total = len(index.store.memories)
        self._idf = {term: idf(count, total) for term, count in self._counts.items()}
        self._average_length = index.average_length

    def candidates(self, size: int, accept: Test) -> list[Memory]:
        found = _shortlist(self._index, self._counts, size, accept)
        phrase = terms(self._text)
        if len(found) >= size and 1 < len(phrase) <= 8:
            exact = {memory.id: memory for memory in found}
            _collect(self._index, quoted(" ".join(phrase)), len(found) + 10, accept, exact)
            return list(exact.values())
        return found

    def relevance(self, memory: Memory) -> float:
        """BM25 on the text, with the memory's tags counting for part of a word."""
        bag, length, typed = _bag(searchable(memory))
        tags = label_terms(memory)
        damping = _K1 * (1 - _B + _B * length / self._average_length)

        def weight(term: str) -> float:
            loose = (
                term in tags or term in typed or (len(term) == 1 and has_cjk(term) and term in memory.content)
            )
            frequency = bag.get(term) or _TAG_FREQUENCY * loose
            return self._idf[term] * frequency * (_K1 + 1) / (frequency + damping)

        return sum(
            max(share * min(map(weight, reading)) for reading, share in concept.readings)
            for concept in self._concepts
        )

    def coverage(self, memory: Memory) -> int:
        """How many of the query's words the memory holds as they were typed."""
        bag = _bag(searchable(memory))[0]
        return sum(concept.readings[0][0][0] in bag for concept in self._concepts)

    def boost(self, memory: Memory, project: str | None, domain: str | None) -> float:
        asked = {concept.word for concept in self._concepts}
        typed = _bag(searchable(memory))[2]
        bonus = (
            PHRASE_BONUS * (len(asked) > 1 and flat(self._text) in flat(searchable(memory)))
            + PROJECT_BONUS * (memory.project is not None and memory.project in (project, *asked))
            + TAG_BONUS * (not asked.isdisjoint(memory.tags))
            + WORD_BONUS * len(asked & typed) / max(len(asked), 1)
            + DOMAIN_BONUS * (memory.domain == domain)
        )
        return (1 + bonus) * TIER_WEIGHTS[memory.tier]
