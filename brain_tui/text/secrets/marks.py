"""Telling which `[REDACTED]` of an edited text is which of the text before, by the words around each."""

import re
from itertools import pairwise
from typing import NamedTuple

from brain_tui.model.vocabulary import REDACTED
from brain_tui.text.terms import is_stop_word

_MOST_MARKS = 100
"""The most marks that are matched up, since each is compared with every other."""
_CLAUSE_END = re.compile(
    r"[,;.](?:\s|$)|[，；。]| (?:and|or|but) "
    r"|(?<=\[REDACTED\])[\"']?[ ;&](?=[\w-]+=)"  # The next setting.
)
_LIST_NUMBER = re.compile(r"^\s*\d+[.)] ")
_TITLE = re.compile(r"\s*(?:.*:\**|\[[^\]]+\]|\*\*.+\*\*)\s*")


class _Mark(NamedTuple):
    lead: frozenset[str]
    """The words before the mark in its clause, where its name usually stands."""
    clause: frozenset[str]
    """The `lead`, and the words after the mark with a prefix, since they may name the next mark."""
    wider: frozenset[str]
    """The words of the mark's line, and of the headings and lines that it stands under."""


def origins(before: str, after: str) -> list[int] | None:
    """For each mark after an edit, its number among the marks before. None unless all are certain."""
    count = after.count(REDACTED)
    if count == before.count(REDACTED) and (count == 1 or _marked_lines(before) == _marked_lines(after)):
        return list(range(count))
    if max(count, before.count(REDACTED)) > _MOST_MARKS:
        return None
    old, new = _marks(before), _marks(after)
    found = [at for mark in new if (at := _origin(mark, old)) is not None]
    if len(set(found)) < count:
        return None
    is_in_place = found == list(range(len(old)))
    is_reworded = any(_swaps_words(mark.wider, old[at].wider) for mark, at in zip(new, found, strict=True))
    return None if is_reworded and not is_in_place else found


def _marked_lines(text: str) -> str:
    """The text from the first line with a mark to the last."""
    end = text.find("\n", text.rindex(REDACTED))
    return text[text.rfind("\n", 0, text.index(REDACTED)) + 1 : end if end >= 0 else None]


def _origin(mark: _Mark, old: list[_Mark]) -> int | None:
    for at, one in enumerate(old):
        if all(_is_closer(mark, one, other) for other in old if other is not one):
            return None if _swaps_words(mark.lead, one.lead) else at
    return None


def _swaps_words(new: frozenset[str], old: frozenset[str]) -> bool:
    """Whether a word was replaced by another, in which case the mark may stand for another secret."""
    return bool(new - old and old - new)


def _is_closer(mark: _Mark, one: _Mark, other: _Mark) -> bool:
    """Whether some words tie a mark to one of two, and none to the other."""
    if mark.clause & one.clause == mark.clause & other.clause:
        return mark.wider & one.wider > mark.wider & other.wider
    has_moved_over = (mark.wider & other.wider) - one.wider and one.wider - mark.wider
    return mark.clause & one.clause > mark.clause & other.clause and not has_moved_over


def _marks(text: str) -> list[_Mark]:
    marks = []
    path: dict[int, frozenset[str]] = {}
    for line in filter(str.strip, text.splitlines()):
        depth = _depth(line)
        path = {at: words for at, words in path.items() if at < depth} | {depth: _words(line)}
        wider = frozenset().union(*path.values()) if REDACTED in line else frozenset()
        for clause in _CLAUSE_END.split(line):
            for lead, tail in pairwise(map(_words, clause.split(REDACTED))):
                marks.append(_Mark(lead, lead | {f"then {word}" for word in tail}, wider))
    return marks


def _depth(line: str) -> int:
    """A line's level in the outline. Headings are lowest, then titles and lines by their indent."""
    if heading := re.match("#{1,6} ", line):
        return heading.end() - 10
    is_a_title = REDACTED not in line and _TITLE.fullmatch(line)
    return 2 * (len(line) - len(line.lstrip())) + (0 if is_a_title else 1)


def _words(text: str) -> frozenset[str]:
    """The words of a text without stop words. A single letter counts, as in "server A"."""
    words = re.findall(r"[^\W_]+", _LIST_NUMBER.sub("", text).replace(REDACTED, " ").lower())
    return frozenset(word for word in words if len(word) == 1 or not is_stop_word(word))
