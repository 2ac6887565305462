"""Everything the rules need to know about one text, worked out once and cached."""

import re
from functools import lru_cache
from itertools import pairwise

import msgspec

from brain_tui.text.judge import lexicon
from brain_tui.text.judge.clauses import SUBJECT, Clause, ClauseTerm, is_past
from brain_tui.text.judge.equality import normalise
from brain_tui.text.judge.parser import read_clauses
from brain_tui.text.judge.tokens import Token, tokenise
from brain_tui.text.terms import data_words, has_cjk, words

# A line break before a small letter is only wrapping.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<! \.)\s|\n(?![a-z])|(?<=[。！？])")
_LONG_TEXT = 2_000
_LONGEST_SUBJECT = 4
_ROOT = 5
_NO_FRAME = frozenset({"word", "number", "literal", "filler", "article"})


class Analysis(msgspec.Struct, gc=False):
    normal: str
    english: bool
    sentences: list[str]
    clauses: list[Clause]
    terms: list[ClauseTerm]
    topics: frozenset[str]
    # The rows of the list of rivals from which it names a member.
    rival_rows: frozenset[int]
    # The word it opens with, if that looks like the name of a person.
    person: str = ""
    # Its topics cut short, so that "diagnoses" meets "diagnosis".
    roots: frozenset[str] = frozenset()
    # A string of keywords with no grammar to say what is claimed of them.
    bare: bool = False
    # Its function words in order, which a look-alike keeps and a paraphrase does not.
    frame: tuple[str, ...] = ()


def _root(term: ClauseTerm) -> str:
    return term.topic[:_ROOT] if term.kind == "word" and term.topic.isalpha() else term.topic


def read(text: str) -> Analysis:
    return _read_short(text) if len(text) <= _LONG_TEXT else _read_long(text)


def _read(text: str) -> Analysis:
    sentences = [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]
    tokenised = [tokenise(sentence) for sentence in sentences]
    if not _is_english(text, [token for tokens in tokenised for token in tokens]):
        found = frozenset(words(text))
        return Analysis(normalise(text), False, sentences, [], [], found, frozenset(), roots=_stubs(found))
    clauses = [
        clause
        for sentence, tokens in zip(sentences, tokenised, strict=True)
        for clause in read_clauses(sentence, tokens)
    ]
    terms = [term for clause in clauses for term in clause.terms + clause.rejected]
    _resolve_pronouns(clauses)
    topics = frozenset([term.topic for term in terms if term.kind != "relation"])
    for clause in clauses:
        clause.context = topics
    rivals = lexicon.groups("rivals")
    are_all_words = len(terms) > 3 and all(map(str.isalpha, text.split()))
    return Analysis(
        normalise(text),
        True,
        sentences,
        clauses,
        terms,
        topics,
        rival_rows=frozenset([row for term in terms if term.key in rivals for row in rivals[term.key]]),
        person=_person(sentences[0], tokenised[0]) if tokenised else "",
        roots=frozenset([_root(term) for term in terms if term.kind != "relation"]),
        bare=are_all_words and all(token.role == "word" for token in tokenised[0]),
        frame=tuple([t.role for tokens in tokenised for t in tokens if t.role not in _NO_FRAME]),
    )


# Two caches, so that huge notes cannot fill memory by the thousand.
_read_short = lru_cache(maxsize=16_384)(_read)
_read_long = lru_cache(maxsize=128)(_read)


def _stubs(foreign: frozenset[str]) -> frozenset[str]:
    """The first letters of each word, as stems for a language that the rules do not know."""
    small = data_words("judge/foreign_words.txt")
    return frozenset(
        word.removeprefix("ge")[:4] if word.isalpha() else word for word in foreign if word not in small
    )


def _resolve_pronouns(clauses: list[Clause]) -> None:
    """Reads a sentence that opens with "It" or "They" as being about the subject before it."""
    for before, clause in pairwise(clauses):
        if clause.link or not clause.sentence.startswith(("It ", "They ")):
            continue
        subject = [term for term in before.terms if term.slot == SUBJECT]
        if 0 < len(subject) <= _LONGEST_SUBJECT and all(term.slot != SUBJECT for term in clause.terms):
            clause.terms = subject + clause.terms
            clause.keys = tuple(term.key for term in clause.terms)
            clause.topics |= {term.topic for term in subject}
            clause.borrows_subject = True


def _person(sentence: str, tokens: list[Token]) -> str:
    """The person who opens a sentence, as in "Ana owns" or "Ana's": a capitalised word that no list knows."""
    if len(tokens) < 3 or tokens[0].role != "word" or not tokens[0].text[0].isupper():
        return ""
    first, second = tokens[:2]
    if first.key in lexicon.known_keys() or first.lower.endswith(("s", "ing", "ion")):
        return ""
    acts = second.role in ("be", "have", "light", "and", "change", "modal") or second.lower.endswith("s")
    owns = sentence.startswith(("'s", "’s"), len(first.text))
    return first.key if acts or owns or is_past(second.lower) else ""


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

    return len(plain) < 3 or not lexicon.known_keys().isdisjoint(plain)
