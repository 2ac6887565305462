"""What each `field:value` term asks of a memory."""

import json
import math
import operator
import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any

from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.model.times import parse_time
from brain_tui.model.vocabulary import IMPORTANCE_WORDS, STATES
from brain_tui.search.query import CHOICES, DATES, LISTS, NAMES, NUMBERS, Query, Term

Test = Callable[[Memory], bool]
Flags = Mapping[str, Callable[[], Test]]
"""The `is:` values that need more than the memory itself, each prepared only if asked for."""

_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_DAYS = {"m": 1 / 1440, "h": 1 / 24, "d": 1, "": 1, "w": 7, "mo": 30, "y": 365}


def tests_for(query: Query, now: datetime, flags: Flags) -> list[Test]:
    """A test for each term of a query. A match passes them all, and is also live if `only_live`."""
    return [_test(term, now, flags) for term in query.terms]


def only_live(query: Query) -> bool:
    asked = {
        value.lower()
        for term in query.terms
        if term.field in ("is", "state") or (term.field == "status" and not term.negated)
        for value in term.values
    }
    return asked.isdisjoint({*STATES, "any", "live", "rejected"})


def _test(term: Term, now: datetime, flags: Flags) -> Test:
    options = [_option(term.field, value, now, flags) for value in term.values]
    test: Test = options[0] if len(options) == 1 else lambda memory: any(one(memory) for one in options)
    return (lambda memory: not test(memory)) if term.negated else test


def _option(field: str, value: str, now: datetime, flags: Flags) -> Test:
    folded = value.casefold()
    get = operator.attrgetter(LISTS.get(field, field))
    if field in CHOICES:
        word = fields.choice(CHOICES[field], value, "is: value" if field == "is" else field)
        return (
            _state(word, now, flags)
            if field in ("is", "state")
            else lambda memory: (get(memory) or "none") == word
        )
    if field in LISTS:
        return lambda memory: value.lower() in get(memory)
    if field == "scope" and folded.endswith(":"):
        return lambda memory: (memory.scope or "").casefold().startswith(folded)
    if field in NAMES:
        return lambda memory: (get(memory) or "none").casefold() == folded
    if field in NUMBERS:
        return _number(field, value)
    if field in DATES:
        compare, rest = _comparison(value, "=")
        day = parse_time(rest, f"{field}:").date()
        return lambda memory: compare(get(memory).astimezone().date(), day)
    if field == "age":
        return _age(value, now)
    if field == "id":
        return lambda memory: memory.id.startswith(folded)
    if field == "source":
        return lambda memory: folded == memory.source_format or folded in (memory.source or "").casefold()
    if field == "file":
        return lambda memory: folded in (memory.source or "").casefold()
    if field.startswith("meta."):
        key = field.removeprefix("meta.")
        return lambda memory: key in memory.metadata and _spelled(memory.metadata[key]) == value
    return lambda memory: folded in get(memory).casefold()


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _state(word: str, now: datetime, flags: Flags) -> Test:
    simple: dict[str, Test] = {
        "any": lambda memory: True,
        "live": lambda memory: memory.is_live(now),
        "unused": lambda memory: not memory.recalls,
        "junk": lambda memory: memory.held is not None,
        "empty": lambda memory: memory.is_empty,
        "global": lambda memory: memory.project is None,
    }
    if word in STATES:
        return lambda memory: memory.state_at(now) == word
    return simple.get(word) or flags[word]()


def _comparison(value: str, default: str) -> tuple[Callable[[Any, Any], bool], str]:
    sign = next((sign for sign in _COMPARE if value.startswith(sign)), "")
    return _COMPARE[sign or default], value.removeprefix(sign)


def _number(field: str, value: str) -> Test:
    get = operator.attrgetter(field)
    if value.lower() in ("none", "null"):
        return lambda memory: get(memory) is None
    compare, rest = _comparison(value, "=")
    limit = fields.number(rest)
    if field == "importance" and (rest.lower() in IMPORTANCE_WORDS or 0 < limit < 1):
        limit = fields.importance(rest)
    if not math.isfinite(limit):
        raise InvalidInput(f"{field}: needs a number, not {fields.shown(value)}. Try {field}:>=1.")
    return lambda memory: get(memory) is not None and compare(get(memory), limit)


def _age(value: str, now: datetime) -> Test:
    compare, rest = _comparison(value, ">=")
    found = re.fullmatch(r"(\d{1,5}(?:\.\d+)?)(mo|[mhdwy]?)", rest.lower())
    if not found:
        raise InvalidInput(
            f"age: needs a span such as >30d, not {fields.shown(value)}. Units: h, d, w, mo, y."
        )
    span = timedelta(days=float(found[1]) * _DAYS[found[2]])
    return lambda memory: compare(now - memory.created, span)
