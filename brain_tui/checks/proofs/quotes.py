"""Finding a quote in a text, however it is spaced, and never as a part of a longer word or number."""

import re
from functools import lru_cache
from itertools import islice

from rapidfuzz import fuzz, process

_TOKEN = re.compile(r"[A-Za-z0-9_]+(?:(?<=\d)\.\d+)*|\S")
_JOINED = re.compile(r"[A-Za-z0-9_]{2}")
_COMMENT = re.compile(r"[ \t]*(//|#|-- |/\*|<!--)")
_ALIKE, _LONGEST_LINE, _MOST_COMMENTS = 60, 400, 20


def span_in(text: str, quote: str) -> tuple[int, int] | None:
    """Where a quote first stands."""
    start = text.find(quote)
    if quote and start >= 0 and _is_an_edge(text, start) and _is_an_edge(text, start + len(quote)):
        return start, start + len(quote)
    if not (tokens := _TOKEN.findall(quote)) or not all(map(text.__contains__, tokens)):
        return None
    flat = _flat(text)
    if (at := flat.find(f" {' '.join(tokens)} ")) < 0:
        return None
    before = flat.count(" ", 0, at)
    found = list(islice(_TOKEN.finditer(text), before, before + len(tokens)))
    return found[0].start(), found[-1].end()


def span_in_code(text: str, quote: str) -> tuple[int, int] | None:
    """Where a quote first stands outside a comment, or opens one. What is commented out proves nothing."""
    passed = 0
    for _ in range(_MOST_COMMENTS):
        if not (span := span_in(text[passed:], quote)):
            break
        if _comment_around(text, start := passed + span[0]) in (None, start):
            return start, passed + span[1]
        passed += span[1]
    return None


def span_to_cite(text: str, quote: str) -> tuple[int, int] | None:
    """Where a quote stands in code, or else in a comment, which is then cited from its start."""
    span = span_in_code(text, quote) or span_in(text, quote)
    start = span and _comment_around(text, span[0])
    return span if span is None or start is None else (start, span[1])


def _comment_around(text: str, at: int) -> int | None:
    found = _COMMENT.match(text, text.rfind("\n", 0, at) + 1)
    return found.start(1) if found else None


def _is_an_edge(text: str, at: int) -> bool:
    in_a_number = re.search(r"\d\.\d", text[max(at - 2, 0) : at + 2])
    return not (in_a_number or (at and _JOINED.match(text, at - 1)))


@lru_cache(maxsize=8)
def _flat(text: str) -> str:
    return f" {' '.join(_TOKEN.findall(text))} "


def line_like(text: str, quote: str) -> int | None:
    """The line, from 1, at which the code starts that is most like a quote which the text has lost."""
    rows = [row.strip()[:_LONGEST_LINE] for row in text.split("\n")]
    at, wanted = max(enumerate(row.strip() for row in quote.split("\n")), key=lambda pair: len(pair[1]))
    long_enough = {number: row for number, row in enumerate(rows) if 2 * len(row) > len(wanted)}
    best = process.extractOne(wanted[:_LONGEST_LINE], long_enough, scorer=fuzz.ratio, score_cutoff=_ALIKE)
    return max(best[2] - at, 0) + 1 if best else None
