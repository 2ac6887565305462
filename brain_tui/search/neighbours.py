"""Finding the few memories worth judging against a text, without comparing it with all."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain

from brain_tui.model.memory import Memory
from brain_tui.search.filters import Test
from brain_tui.search.index import Index
from brain_tui.search.ranking import idf, shortlist
from brain_tui.text.terms import terms

_NEAREST, _SHORTLIST, _PROBES = 8, 24, 24
_SCAN_NEAREST, _SCAN_SHORTLIST, _SCAN_BUDGET, _SCAN_OVERLAP = 4, 12, 400, 0.3


def comparable(one: str | None, other: str | None) -> bool:
    """Two projects never merge or conflict; a global memory meets them all."""
    return one == other or one is None or other is None


@lru_cache(maxsize=4_096)
def _term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    """Shared terms, mostly against the shorter text, so that one line can meet a long note."""
    shared = len(one & other)
    return shared and shared / min(len(one), len(other)) * 0.5 + shared / len(one | other) * 0.5


def nearest(index: Index, text: str, accept: Test) -> list[Memory]:
    wanted = _term_set(text)
    counts = {term: index.count(term) for term in sorted(wanted)[:2_000]}
    probes = sorted((term for term in counts if counts[term]), key=counts.__getitem__)[:_PROBES]
    found = shortlist(index, {term: counts[term] for term in probes}, _SHORTLIST, accept)
    weights = {term: idf(count, len(index.store.memories)) for term, count in counts.items()}

    def closeness(memory: Memory) -> float:
        theirs = _term_set(memory.content)
        return _overlap(wanted, theirs) * sum(weights.get(term, 0) for term in wanted & theirs)

    return nlargest(_NEAREST, found, key=closeness)


def plausible_pairs(memories: Sequence[Memory], fresh: Sequence[int]) -> Iterator[list[int]]:
    """For each fresh position in turn, the positions of its neighbours. Work per memory is bounded."""
    sets = [frozenset(terms(memory.content)) for memory in memories]
    holders: dict[str | None, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    everywhere: dict[str, list[int]] = defaultdict(list)
    for position, memory in enumerate(memories):
        own = holders[memory.project]
        for term in sets[position]:
            own[term].append(position)
            everywhere[term].append(position)
    for position in fresh:
        mine, project = sets[position], memories[position].project
        sources = [everywhere] if project is None else [holders[project], holders[None]]
        lists = sorted(
            (source[term] for source in sources for term in sorted(mine) if term in source), key=len
        )
        read, room = [], _SCAN_BUDGET
        for holding in lists:
            if len(holding) > room and room < _SCAN_BUDGET - _SCAN_SHORTLIST * 4:
                break
            read.append(holding[-room:])
            if (room := room - len(holding)) <= 0:
                break
        shared = Counter(chain.from_iterable(read))
        shared.pop(position, None)
        likely = sorted(shared, key=shared.__getitem__, reverse=True)[:_SCAN_SHORTLIST]
        scored = sorted(((_overlap(mine, sets[other]), other) for other in likely), reverse=True)
        yield [other for overlap, other in scored[:_SCAN_NEAREST] if overlap >= _SCAN_OVERLAP]
