"""The one query language of the filter bar, the command line and MCP: parsing and editing its text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from brain_tui.model import vocabulary
from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import text_of
from brain_tui.model.proofs import VERIFIED

MAX_QUERY = 10_000
FLAGS = ("any", "live", "disputed", "unused", "unlinked", "stale", "junk", "empty", "global", "synced")
CHOICES: dict[str, tuple[str, ...]] = {
    "type": vocabulary.TYPES,
    "tier": vocabulary.TIERS,
    "status": vocabulary.STATUSES,
    "is": vocabulary.STATES + FLAGS,
    "state": vocabulary.STATES,
    "verified": (*VERIFIED, "none"),
    "loads": (*vocabulary.LOADS, "none"),
    "method": vocabulary.METHODS,
    "kind": vocabulary.KINDS,
    "category": vocabulary.CATEGORIES,
    "domain": vocabulary.DOMAINS,
    "subtype": tuple(name for group in vocabulary.SUBTYPES.values() for name in group),
}
LISTS = {
    **dict.fromkeys(("tag", "tags"), "tags"),
    **dict.fromkeys(("entity", "entities"), "entities"),
    **dict.fromkeys(("person", "people"), "people"),
}
NAMES = (
    "project",
    "session",
    "author",
    "scope",
    "repo",
    "branch",
    "task_key",
    "episode_id",
    "workstream_key",
)
SUBSTRINGS = ("source", "file", "title", "content")
NUMBERS = ("importance", "confidence", "frequency", "ttl_days", "recalls", "tokens")
DATES = ("created", "updated")
FIELDS = (*CHOICES, *LISTS, *NAMES, *SUBSTRINGS, *NUMBERS, *DATES, "age", "id")

_QUOTED = r'"(?:[^"\\]|\\.)*(?:"|\\?$)'
_TOKEN = re.compile(rf'(-?)(?:([\w.-]+):((?:{_QUOTED}|[^\s"])*)|({_QUOTED})|(\S+))', re.DOTALL)
_VALUE = re.compile(rf'{_QUOTED}|[^,"]+', re.DOTALL)
_FLAG = re.compile(r"-\w{1,3}\W*")
"""A short option such as `-rf`. In a question it is a word to look for, not one to exclude."""


class Term(NamedTuple):
    field: str
    values: tuple[str, ...]
    negated: bool = False


class Words(NamedTuple):
    text: str
    phrase: bool = False
    negated: bool = False
    unfinished: bool = False
    """The word is still being typed, so it matches as a prefix."""


class Query(NamedTuple):
    words: tuple[Words, ...] = ()
    terms: tuple[Term, ...] = ()

    @property
    def text(self) -> str:
        """The words asked for, without fields and exclusions."""
        return " ".join(words.text for words in self.words if not words.negated)

    def narrowed(self, **fields: str | None) -> "Query":
        more = tuple(Term(name, tuple(value.split(","))) for name, value in fields.items() if value)
        return self._replace(terms=self.terms + more)


def _tokens(text: str) -> Iterator[re.Match[str]]:
    if len(text_of(text, "The query")) > MAX_QUERY:
        raise InvalidInput(f"The query is over the limit of {MAX_QUERY:,} characters.")
    return _TOKEN.finditer(text)


def parse(text: str, *, typing: bool = False) -> Query:
    """Parse a query. With `typing`, its last word or value may be unfinished."""
    words, terms = [], []
    for token in _tokens(text):
        negated, unfinished = bool(token[1]), typing and token.end() == len(text)
        if field := _field(token):
            values = tuple(filter(None, (_unquote(v, unfinished) for v in _VALUE.findall(token[3]))))
            if unfinished and field in CHOICES and values:
                values = values[:-1] + _completions(field, values[-1])
            if values:
                terms.append(Term(field, values, negated))
            elif not unfinished:
                allowed = f" Use one of: {', '.join(CHOICES[field])}." if field in CHOICES else ""
                raise InvalidInput(f"{field}: needs a value.{allowed}")
        elif token[4]:
            if phrase := _unquote(token[4], unfinished).strip():
                words.append(Words(phrase, True, negated, unfinished))
        elif token[0].startswith("--"):
            words.append(Words(token[0], unfinished=unfinished))
        elif not (unfinished and token[0] == "-"):
            words.append(Words(token[0][negated:], False, negated, unfinished and not negated))
    return Query(tuple(words), tuple(terms))


def parse_question(text: str, check: Callable[[Query], object]) -> Query:
    """Parse a question for recall. A term that `check` refuses becomes words, unless it stands alone."""
    words, terms, faults = list[Words](), list[Term](), list[InvalidInput]()
    for token in _tokens(text):
        try:
            check(part := Query((Words(token[0]),)) if _FLAG.fullmatch(token[0]) else parse(token[0]))
        except InvalidInput as fault:
            part = Query((Words(token[0].replace('"', " ")),))
            faults += [fault] if _field(token) else []
        words += part.words
        terms += part.terms
    if faults and len(faults) == len(words):
        raise faults[0]
    return Query(tuple(words), tuple(terms))


def _field(token: re.Match[str]) -> str | None:
    name = token[2] or ""
    if name.lower().startswith(("meta.", "metadata.")):
        return "meta." + name.partition(".")[2]
    return name.lower() if name.lower() in FIELDS else None


def _completions(field: str, start: str) -> tuple[str, ...]:
    return tuple(value for value in CHOICES[field] if value.startswith(start.lower())) or (start,)


def _unquote(text: str, unfinished: bool) -> str:
    if not text.startswith('"'):
        return text
    closed = re.fullmatch(r'"((?:[^"\\]|\\.)*)"', text, re.DOTALL)
    if not closed and not unfinished:
        raise InvalidInput('The query opens a quote that it never closes. Add the closing ".')
    return re.sub(r'\\(["\\])', r"\1", closed[1] if closed else text[1:])


def quote(value: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", value) + '"' if re.search(r'[\s,"]', value) else value


def value_of(text: str, field: str) -> str | None:
    """The value that a query gives a field, as typed."""
    return next((t[3] for t in _TOKEN.finditer(text) if _field(t) == field and not t[1]), None)


def with_term(text: str, field: str, value: str | None) -> str:
    """The text with its terms for a field replaced by one, or by none."""
    rest = [token[0] for token in _TOKEN.finditer(text) if _field(token) != field or token[1]]
    return " ".join([f"{field}:{quote(value)}", *rest] if value else rest)
