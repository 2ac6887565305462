"""Splitting text into the words and stems that search works on."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import Stemmer

from brain_tui.text.lazy import lazy_pattern

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
# The ranges after \w are the vowel signs of Indic scripts and Thai, which \w leaves out.
_TOKEN = lazy_pattern(
    rf"[{CJK}]+|(?:[^\W_{CJK}]|[\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e])+(?:\+\+|#(?!\w))?"
)
# The same for ASCII text; the one above takes 10 ms to compile.
_ASCII_TOKEN = re.compile(r"[A-Za-z0-9]+(?:\+\+|#(?!\w))?")
_CAMEL_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_CONTRACTION = re.compile(r"['’](?<=\w.)(?:s|t|re|ve|ll|d|m)\b")
_LATIN_ACCENT = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_HAS_CJK = lazy_pattern(f"[{CJK}]")
_stemmer = Stemmer.Stemmer("english", 0)


@cache
def data_lines(name: str) -> tuple[str, ...]:
    """The lines of a word list in `data/`, without blank lines and comments."""
    lines = (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").splitlines()
    return tuple(line.strip() for line in lines if line.strip() and not line.startswith("#"))


@cache
def data_words(name: str) -> frozenset[str]:
    return frozenset(word for line in data_lines(name) for word in line.split())


def has_cjk(text: str) -> bool:
    return not text.isascii() and _HAS_CJK().search(text) is not None


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return str(_stemmer.stemWord(word))


def tokens(text: str) -> list[str]:
    """Runs of letters and digits as typed, without accents or the endings of contractions."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    if "'" in text or "’" in text:
        text = _CONTRACTION.sub("", text)
    return (_ASCII_TOKEN if text.isascii() else _TOKEN()).findall(text)


@lru_cache(maxsize=100_000)
def pieces(token: str) -> tuple[str, ...]:
    """What a token can be found by: itself, then its camelCase parts; for CJK, each pair of characters."""
    if has_cjk(token):
        return tuple(token[at : at + 2] for at in range(max(1, len(token) - 1)))
    whole = token.casefold()
    if token.isascii() and not (token.islower() or token.isupper() or token.istitle()):
        parts = _CAMEL_PART.findall(token)
        if len(parts) > 1:
            return (whole, *(part.lower() for part in parts if len(part) > 1))
    return (whole,)


def words(text: str) -> list[str]:
    return list(chain.from_iterable(map(pieces, tokens(text))))


def is_stop_word(word: str) -> bool:
    return word in data_words("stop_words.txt")


@lru_cache(maxsize=100_000)
def token_terms(token: str) -> tuple[str, ...]:
    return tuple(stem(piece) for piece in pieces(token) if not is_stop_word(piece))


def terms(text: str) -> list[str]:
    """The stems that carry meaning, in order."""
    return list(chain.from_iterable(map(token_terms, tokens(text))))
