"""Values that their place makes secret: in a command, a URL, a statement or a call."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from brain_tui.text.secrets import guesses
from brain_tui.text.secrets.guesses import FLAGS, PossibleSecret, Span, value_at
from brain_tui.text.terms import data_lines

_TESTS = {
    "given": guesses.is_given,
    "password": guesses.is_password,
    "strong": guesses.is_strong_password,
    "plain": guesses.is_plainly_a_password,
    "token": guesses.is_token,
    "random": guesses.is_random,
}
_SHORTHANDS = {
    "…": r"(?:[^\n|;&`]|(?<=\\)\r?\n){0,200}?",
    "WORD": r"[^\s`]{1,200}+",
    "QUOTE": "[\"'`]",
}


class _Position(NamedTuple):
    kind: str
    test: str
    hints: list[str]
    source: str


@cache
def _positions() -> list[_Position]:
    rows = (line.split(" | ") for line in data_lines("secret_places.txt"))
    return [_Position(kind, test, hints.split(","), source) for kind, test, hints, source in rows]


@cache
def _pattern(source: str) -> re.Pattern[str]:
    for shorthand, meaning in _SHORTHANDS.items():
        source = source.replace(shorthand, meaning)
    return re.compile(source, FLAGS | re.MULTILINE)


def spans_in(text: str, lower: str) -> Iterator[Span]:
    for kind, test, hints, source in _positions():
        if not any(map(lower.__contains__, hints)):
            continue
        for found in _pattern(source).finditer(text):
            named = found.groupdict()
            own = PossibleSecret(found.start("value"), named["value"], False) if "value" in named else None
            value = own or value_at(text, found.end())
            # A password that repeats its user's name is a default.
            if value and value.text != named.get("user") and _TESTS[test](value.text):
                yield (own or value_at(text, found.end(), whole=True) or value).span(kind)
