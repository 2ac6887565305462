"""Everything the rules need to know about one text, worked out once and cached."""

import re
from functools import lru_cache

import msgspec

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import Clause, Term, read_clauses
from brain_tui.text.judge.equality import normalise
from brain_tui.text.judge.tokens import Token, tokenise
from brain_tui.text.terms import data_words, has_cjk, words

# A line break before a small letter is only wrapping.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<! \.)\s|\n(?![a-z])|(?<=[。！？])")
_LONG_TEXT = 2_000


class Reading(msgspec.Struct, gc=False):
    text: str
    normal: str
    english: bool
    sentences: list[str]
    clauses: list[Clause]
    terms: list[Term]
    topics: frozenset[str]
    # The rows of the list of rivals from which it names a member.
    rival_rows: frozenset[int]


def read(text: str) -> Reading:
    return _read_short(text) if len(text) <= _LONG_TEXT else _read_long(text)


def _read(text: str) -> Reading:
    sentences = [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]
    tokenised = [tokenise(sentence) for sentence in sentences]
    if not _is_english(text, [token for tokens in tokenised for token in tokens]):
        return Reading(text, normalise(text), False, sentences, [], [], frozenset(words(text)), frozenset())
    clauses = [
        clause
        for sentence, tokens in zip(sentences, tokenised, strict=True)
        for clause in read_clauses(sentence, tokens)
    ]
    terms = [term for clause in clauses for term in clause.terms + clause.rejected]
    rivals = lexicon.groups("rivals")
    return Reading(
        text,
        normalise(text),
        True,
        sentences,
        clauses,
        terms,
        frozenset([term.topic for term in terms if term.kind != "relation"]),
        frozenset([row for term in terms if term.key in rivals for row in rivals[term.key]]),
    )


# Two caches, so that huge notes cannot fill memory by the thousand.
_read_short = lru_cache(maxsize=16_384)(_read)
_read_long = lru_cache(maxsize=128)(_read)


def _is_english(text: str, tokens: list[Token]) -> bool:
    foreign_words = data_words("judge/foreign_words.txt")
    foreign = english = 0
    for token in tokens:
        if token.role == "word":
            foreign += token.lower in foreign_words or not token.lower.isascii()
        elif token.role not in ("number", "literal"):
            english += len(token.lower) > 2 or token.lower in ("of", "is", "to", "we", "at", "on", "by")
    if foreign or has_cjk(text):
        return english > foreign
    if english:
        return True
    # With no function word to go by, several small words of which none is known are another language.
    plain = [token.key for token in tokens if token.role == "word" and token.text.islower()]
    known = (
        lexicon.keys_of("verbs"),
        lexicon.keys_of("id_words"),
        lexicon.keys_of("value_words"),
        lexicon.topics(),
    )
    return len(plain) < 3 or any(key in keys for key in plain for keys in known)
