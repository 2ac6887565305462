"""Filtering by words: every word must match."""

from typing import NamedTuple

from brain_tui.search.filters import Test
from brain_tui.search.index import Index, quoted, searchable
from brain_tui.search.query import Query, Words
from brain_tui.store.table import doc_id_of
from brain_tui.text.terms import has_cjk, is_stop_word, pieces, stem, tokens

RANKED_UP_TO = 5_000
"""The most matches that are ranked. More say little about which is best, and stay newest first."""


def flat(text: str) -> str:
    return " ".join(text.casefold().split())


def _expression(words: Words) -> str:
    found = tokens(words.text)
    parts: list[str] = []
    for number, token in enumerate(found, 1):
        if has_cjk(token):
            parts += map(quoted, pieces(token))
            continue
        word = pieces(token)[0]
        options = [quoted(word if is_stop_word(word) else stem(word))]
        if words.unfinished and number == len(found):
            options = [f"{quoted(word)}*", *(options if stem(word) != word else ())]
        parts.append(f"({' OR '.join(options)})")
    return " AND ".join(parts)


def _literal_test(words: Words) -> Test:
    wanted = flat(words.text)
    return lambda memory: (wanted in flat(searchable(memory))) != words.negated


def _is_literal(words: Words) -> bool:
    return words.phrase or not tokens(words.text)


def exclusions(index: Index, query: Query) -> list[Test]:
    tests = []
    for words in query.words:
        if words.negated and _is_literal(words):
            tests.append(_literal_test(words))
        elif words.negated:
            tests.append(_not_among(set(index.matching(_expression(words)))))
    return tests


def _not_among(docs: set[int]) -> Test:
    return lambda memory: doc_id_of(memory.id) not in docs


class Matches(NamedTuple):
    docs: list[int] | None
    """The documents that the index finds; None if the query has no word to look up."""
    ranked: bool
    tests: list[Test]
    """The tests that a memory must also pass, for phrases and exclusions."""


def match_words(index: Index, query: Query) -> Matches:
    wanted = [words for words in query.words if not words.negated]
    tests = [_literal_test(words) for words in wanted if _is_literal(words)] + exclusions(index, query)
    expression = " AND ".join(filter(None, map(_expression, wanted)))
    if not expression:
        return Matches(None, False, tests)
    docs = index.matching(expression)
    ranked = len(docs) <= RANKED_UP_TO
    return Matches(index.best(expression) if ranked else docs, ranked, tests)
