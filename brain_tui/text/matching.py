"""Which passage of an edited document is which memory."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from brain_tui.model.ids import digest
from brain_tui.text.secrets import redact

_SAME_SECTION, _ELSEWHERE = 0.5, 0.7
"""The share of words that an edit must leave, under the same context and under another."""


class Was(NamedTuple):
    """A memory that came from the document."""

    id: str
    text: str
    context: str | None
    seen: str
    """The digest of its passage when the document was last read."""
    is_there: bool
    """The document held it then."""
    is_wanted: bool = True
    """No person has retired it. Otherwise only its very text is taken for it, once it has gone."""


class Now(NamedTuple):
    text: str
    context: str | None


def match(
    known: Sequence[Was], passages: Sequence[Now], earlier: Callable[[str], Iterable[str]]
) -> dict[int, str]:
    """The id for each passage that has one, surest first. `earlier` gives a memory's former texts."""
    pairing = _Pairing(passages)
    there, gone = ([was for was in known if was.is_there == wanted] for wanted in (True, False))
    for group in (there, gone):
        for with_context in (True, False):
            pairing.equal(group, lambda was: (was.seen, digest(was.text)), with_context=with_context)
    wanted_back = [was for was in gone if was.is_wanted]
    pairing.equal(there + wanted_back, lambda was: map(digest, earlier(was.id)), with_context=False)
    pairing.alike(there, _SAME_SECTION)
    pairing.alike(wanted_back, _ELSEWHERE)
    return pairing.ids


class _Pairing:
    def __init__(self, passages: Sequence[Now]) -> None:
        self.ids: dict[int, str] = {}
        self._free = dict(enumerate(passages))
        self._taken: set[str] = set()

    def _left(self, known: Iterable[Was]) -> list[Was]:
        return [was for was in known if was.id not in self._taken] if self._free else []

    def _take(self, number: int, was: Was) -> None:
        self.ids[number] = was.id
        self._taken.add(was.id)
        del self._free[number]

    def equal(
        self, known: Iterable[Was], digests: Callable[[Was], Iterable[str]], *, with_context: bool
    ) -> None:
        if not (left := self._left(known)):
            return
        waiting: dict[tuple[str, str | None], deque[int]] = defaultdict(deque)
        for number, passage in self._free.items():
            waiting[digest(passage.text), passage.context if with_context else None].append(number)
        for was in left:
            keys = ((one, was.context if with_context else None) for one in digests(was))
            if numbers := next(filter(None, map(waiting.get, keys)), None):
                self._take(numbers.popleft(), was)

    def alike(self, known: Iterable[Was], least: float) -> None:
        if not (left := self._left(known)):
            return
        from rapidfuzz import process
        from rapidfuzz.distance import Indel, Prefix

        choices = {number: _words(redact(passage.text)[0]) for number, passage in self._free.items()}
        scored = []
        for was in left:
            words = _words(was.text)
            found = process.extract(words, choices, scorer=Indel.normalized_similarity, score_cutoff=least)
            if len(words) > 1:  # A short passage to which much was added.
                longer = process.extract(words, choices, scorer=Prefix.similarity, score_cutoff=len(words))
                found += [(text, _SAME_SECTION, number) for text, _, number in longer]
            for _, score, number in found:
                is_same_section = self._free[number].context == was.context
                if score >= (least if is_same_section else _ELSEWHERE):
                    scored.append((score, is_same_section, number, was))
        for _, _, number, was in sorted(scored, key=lambda entry: (-entry[0], not entry[1], entry[2])):
            if number in self._free and was.id not in self._taken:
                self._take(number, was)


def _words(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so each character counts as a word."""
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.lower()) or [text]
