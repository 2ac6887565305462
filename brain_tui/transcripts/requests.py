"""The requests in a person's turn that could be a standing rule."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from brain_tui.text.terms import data_words, stem, terms

SHORT_TURN, _LONG_TURN, _MOST_TERMS = 400, 2_000, 14
"""In characters: all of a short turn counts, and of a longer one only what is worded as a rule."""
_SENTENCE = re.compile(r"(?<=[.!?])\s+|\n+")
_CLAUSE = re.compile(r"(?i)\s*(?:[,;+]|\s-\s|\b(?:and|then|but)\b)\s*")
_A_RULE = re.compile(
    r"(?i)\b(?:always|never|don['’]?t|do not|stop|make sure|remember|instead of|every time|from now on|not)\b"
)
_LEAD = re.compile(
    r"(?i)(?:(?:ok(?:ay)?|yes|no,|now|also|please|pls|just|so|great|thanks|again|let['’]?s|remember to"
    r"|make sure (?:to|you)|(?:can|could|would|will) (?:you|we)"
    r"|(?:do(?:es)? )?(?:it|you|we) (?:need|should|have|forgot)(?: to)?)\b[\s,:!]*)*"
)
_TAIL = re.compile(
    r"(?i)(?:[\s,]+(?:please|pls|thanks|too|as well|now|again"
    r"|(?:for|with) (?:this|these|it)(?: \w+)?))*[\s.!?]*$"
)
_A_HABIT = re.compile(
    r"(?i)(?:always|never|don['’]?t|do not|avoid|use|prefer|keep|follow|ask|add|update|write|include|document"
    r"|put|remove|bump|run|test|lint|format|build|check|verify|open|create|make|mark"
    r"|commit|push|squash|sign) "
)
"""How a request for a way of working starts. One to fix, explain or look into something is a task."""
_OF_ONE_OCCASION = re.compile(
    r"(?i)://|#?\b\d{2,}\b|\b(?:this|these|those|above|below)\b|[{}]|\S{40}"
    r"|^check\b.*\b(?:comments|reviews?|feedback)\b"  # Those come when someone has written them.
)
_NEGATION = re.compile(r"(?i)\b(?:never|not|no|stop|without)\b|n['’]?t\b(?<=[on]n't|[on]n’t|dont)")


class Request(NamedTuple):
    words: str
    terms: frozenset[str]


def is_typed(turn: str) -> bool:
    """Whether a turn may be the person's own wording, and no command, paste or plan."""
    return len(turn) <= _LONG_TURN and not turn.startswith(
        ("/", "<", "[", "#", "$", "{", "Implement the following plan")
    )


def requests_in(turn: str) -> Iterator[Request]:
    for sentence in _SENTENCE.split(re.sub(r"(?s)```.*?(?:```|\Z)", "\n", turn)):
        is_a_rule = _A_RULE.search(sentence)
        if len(turn) > SHORT_TURN and not is_a_rule:
            continue
        for clause in [sentence] if is_a_rule else _CLAUSE.split(sentence):
            words = (
                _TAIL.sub("", _LEAD.sub("", clause.strip(" -*"), count=1), count=1)
                if len(clause) <= SHORT_TURN
                else ""
            )
            if not _A_HABIT.match(words) or _OF_ONE_OCCASION.search(words):
                continue
            if (own := telling_terms(words)) - _stems("routine_words.txt") and 2 <= len(own) <= _MOST_TERMS:
                yield Request(words, frozenset(own | ({"not"} if _NEGATION.search(words) else set())))


def telling_terms(words: str) -> set[str]:
    return set(terms(words)) - _stems("filler_words.txt")


@cache
def _stems(name: str) -> set[str]:
    return set(map(stem, data_words(name)))
