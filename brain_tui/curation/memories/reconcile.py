"""Which unit of a store is which memory, and what has happened to each. Nothing here reads or stores."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Literal, NamedTuple

from brain_tui.model.memory import Memory
from brain_tui.sources.units import Unit

_SAME_SECTION, _ELSEWHERE = 0.5, 0.7
"""The share of words that an edit must leave, under the same context and under another."""


class Known(NamedTuple):
    """A memory that came from a store, as it stood when that was last read."""

    memory: Memory
    digest: str
    """The digest that its unit had."""
    is_there: bool
    is_wanted: bool
    """No person has retired it. Otherwise, once it has gone, only its very text is taken for it."""
    key: str | None = None
    """The key of its unit, where that outlasts an edit."""
    is_edited: bool = False
    """Its text has been changed in the brain since."""


class Outcome(NamedTuple):
    kind: Literal["same", "edited", "contested"]
    """`contested` is an edit or a return that goes against what a person did to the memory."""
    known: Known
    unit: Unit


class Changes(NamedTuple):
    paired: list[Outcome]
    new: list[Unit]
    gone: list[Known]


def reconcile(
    known: Sequence[Known], units: Sequence[Unit], earlier: Callable[[str], Iterable[str]]
) -> Changes:
    """Pair units with memories, surest first and ties in order. `earlier` gives a memory's former texts."""
    pairing = _Pairing(units)
    there, away = ([one for one in known if one.is_there == wanted] for wanted in (True, False))
    awaited = [one for one in away if one.is_wanted]
    pairing.equal(known, lambda one: [one.memory.id], lambda unit: unit.id)
    pairing.equal(
        there, lambda one: [(one.key, one.digest)] if one.key else [], lambda unit: (unit.key, unit.digest)
    )
    pairing.equal(
        there, lambda one: [(one.digest, one.memory.context)], lambda unit: (unit.digest, _context(unit))
    )
    pairing.equal(there, lambda one: [one.digest], lambda unit: unit.digest)
    for group in (there, away):
        pairing.equal(
            group,
            lambda one: [(one.memory.content, one.memory.context)],
            lambda unit: (_text(unit), _context(unit)),
        )
        pairing.equal(group, lambda one: [one.digest], lambda unit: unit.digest)
        pairing.equal(group, lambda one: [one.memory.content], _text)
    pairing.equal(there + awaited, lambda one: [one.key], lambda unit: unit.key)
    pairing.equal(there + awaited, lambda one: earlier(one.memory.id), _text)
    pairing.alike(there, _SAME_SECTION)
    pairing.alike(awaited, _ELSEWHERE)
    paired = [_outcome(one, units[number]) for number, one in sorted(pairing.pairs.items())]
    return Changes(paired, list(pairing.free.values()), pairing.left(known))


def _text(unit: Unit) -> str:
    return str(unit.fields["content"])


def _context(unit: Unit) -> str | None:
    return unit.fields.get("context")


def _outcome(known: Known, unit: Unit) -> Outcome:
    if known.is_there and known.digest == unit.digest:
        return Outcome("same", known, unit)
    is_contested = not known.is_wanted or (known.is_edited and known.memory.content != _text(unit))
    return Outcome("contested" if is_contested else "edited", known, unit)


class _Pairing:
    def __init__(self, units: Sequence[Unit]) -> None:
        self.pairs: dict[int, Known] = {}
        self.free = dict(enumerate(units))
        self._taken: set[str] = set()

    def left(self, known: Iterable[Known]) -> list[Known]:
        return [one for one in known if one.memory.id not in self._taken]

    def _take(self, number: int, known: Known) -> None:
        self.pairs[number] = known
        self._taken.add(known.memory.id)
        del self.free[number]

    def equal(
        self,
        known: Iterable[Known],
        marks_of: Callable[[Known], Iterable[Hashable]],
        mark_of: Callable[[Unit], Hashable],
    ) -> None:
        """Pair memories and units that share a mark. A unit that names its memory's id is no other's."""
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for number, unit in self.free.items():
            if (mark := mark_of(unit)) and unit.id in (None, mark):
                waiting[mark].append(number)
        for one in self.left(known) if waiting else ():
            if numbers := next(filter(None, map(waiting.get, marks_of(one))), None):
                self._take(numbers.popleft(), one)

    def alike(self, known: Iterable[Known], least: float) -> None:
        if not (self.free and (left := self.left(known))):
            return
        from rapidfuzz import process
        from rapidfuzz.distance import Indel, Prefix

        choices = {number: _words(_text(unit)) for number, unit in self.free.items() if not unit.id}
        scored = []
        for one in left:
            words = _words(one.memory.content)
            found = process.extract(words, choices, scorer=Indel.normalized_similarity, score_cutoff=least)
            if len(words) > 1:  # A short passage to which much was added.
                longer = process.extract(words, choices, scorer=Prefix.similarity, score_cutoff=len(words))
                found += [(text, _SAME_SECTION, number) for text, _, number in longer]
            for _, score, number in found:
                is_same_section = not one.key and _context(self.free[number]) == one.memory.context
                if score >= (least if is_same_section else _ELSEWHERE):
                    scored.append((score, is_same_section, number, one))
        for _, _, number, one in sorted(scored, key=lambda entry: (-entry[0], not entry[1], entry[2])):
            if number in self.free and one.memory.id not in self._taken:
                self._take(number, one)


def _words(text: str) -> list[str]:
    """A text's words. Chinese and Japanese have no spaces, so each character counts as a word."""
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.lower()) or [text]
