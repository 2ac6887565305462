"""Cutting a sentence into tokens: words, numbers with their units, literals and marks."""

import re
from functools import lru_cache

import msgspec

from brain_tui.text.judge import lexicon
from brain_tui.text.terms import stem

_OPENERS = "([{\"'`*“‘«"
_CLOSERS = ")]}\"'`*”’».,;:!?…"
_LONGEST_CACHED = 200
# In capitals these are names, not the small words they spell.
_ACRONYMS = frozenset({"US", "IT", "CAN", "WHO", "GET", "PUT"})
_NUMBER = re.compile(
    r"[~≈]?([$€£]?)(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e-?\d{1,2})?)-?([^\W\d]*|%|°[CF]?)"
)
_SHAPES = (
    ("version", re.compile(r"[v^~]\d+(?:\.[\dx]+)*|\d+(?:\.[\dx]+){1,3}(?:[-+]?[a-z]+\.?\d*)?\+?")),
    ("clock", re.compile(r"\d\d?:\d\d(?::\d\d)?(?:[ap]m)?|\d\d?[ap]m")),
    ("date", re.compile(r"\d{4}-\d\d-\d\d|\d\d?(?:st|nd|rd|th)|q[1-4]")),
    ("size", re.compile(r"\d+[x×]\d+|\d{3,4}p|\d+(?:[/:]\d+)+")),
    ("address", re.compile(r"0x[\da-f]+|#[\da-f]{6}")),
)
_PATH = re.compile(r"[/\\@]|[^\W\d]\.[^\W\d]|^[.#][^\W\d]|:\d")
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = frozenset(name for month in _MONTH_NAMES.split() for name in (month, month[:3]))
_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would", "'s": ""}
_CONTRACTED = {"can't": "can not", "cannot": "can not", "won't": "will not", "dont": "do not"}
_CONTRACTED |= {"it's": "it is", "that's": "that is", "there's": "there is", "let's": "let us"}


class Token(msgspec.Struct, frozen=True, gc=False):
    text: str
    # A role of the grammar list, or one of: word, number, literal, comma, colon.
    role: str
    key: str = ""
    lower: str = ""
    stem: str = ""
    denies: bool = False
    # For a number what it measures, if that shows; for a literal "path" or "identifier".
    dimension: str = ""


_MARKS = {
    ",": Token(",", "comma"),
    ":": Token(":", "colon"),
    ";": Token(";", "link", "stop"),
    "(": Token("(", "link", "aside"),
    ")": Token(")", "comma"),
    "?": Token("?", "mood", "question"),
}
_DASH = Token("-", "link", "stop")


def tokenise(sentence: str) -> list[Token]:
    loose: list[Token] = []
    for chunk in sentence.removeprefix("* ").replace("—", " — ").split():
        loose += _cached_chunk(chunk) if len(chunk) <= _LONGEST_CACHED else [_literal(chunk)]
    phrases = lexicon.vocabulary().phrases
    joined: list[Token] = []
    at = 0
    while at < len(loose):
        token, width = loose[at], 1
        if token.role == "number":
            token, width = _with_unit(loose, at)
        elif token.lower in _MONTHS and (day := _day(loose, at)):
            token, width = Token(f"{token.text} {day.text}", "number", _date(token, day), dimension="date"), 2
        elif token.stem in phrases:
            token, width = _phrase(loose, at)
        joined.append(token)
        at += width
    return joined


def _day(loose: list[Token], at: int) -> Token | None:
    """The number after the name of a month."""
    if at + 1 < len(loose) and loose[at].text.istitle() and loose[at + 1].role == "number":
        return loose[at + 1] if loose[at + 1].text[0].isdigit() else None
    return None


def _date(month: Token, day: Token) -> str:
    return f"{month.lower[:3]} {day.key.rstrip('stndrh')}"


def _phrase(loose: list[Token], at: int) -> tuple[Token, int]:
    if at + 1 < len(loose):
        second = loose[at + 1]
        for forms, by_stem, sense in lexicon.vocabulary().phrases[loose[at].stem]:
            if forms[1] != (second.stem if by_stem else second.lower):
                continue
            span = loose[at : at + len(forms)]
            if forms == [token.stem if by_stem else token.lower for token in span]:
                text = " ".join(token.text for token in span)
                return Token(text, sense.role, sense.key, text.lower(), denies=sense.denies), len(forms)
    return loose[at], 1


def _with_unit(loose: list[Token], at: int) -> tuple[Token, int]:
    number = loose[at]
    if at + 1 < len(loose) and loose[at + 1].lower in _MONTHS and loose[at + 1].text.istitle():
        month = loose[at + 1]
        return Token(f"{number.text} {month.text}", "number", _date(month, number), dimension="date"), 2
    if at + 1 < len(loose) and number.dimension in ("", "clock"):
        unit = loose[at + 1]
        if unit.lower in ("am", "pm"):
            return Token(
                f"{number.text} {unit.text}", "number", number.key + unit.lower, dimension="clock"
            ), 2
        if not number.dimension and (found := _quantity(f"{number.text} {unit.text}", number.key, unit.text)):
            return found, 2
    return number, 1


def _quantity(text: str, digits: str, unit: str) -> Token | None:
    units = lexicon.units()
    found = units.get(unit) or units.get(unit.lower())
    if found is None:
        return None
    dimension, factor = found
    amount = f"{float(digits) * factor:.15g}"
    if dimension == "scale":
        return Token(text, "number", amount)
    return Token(text, "number", f"{amount} {dimension}", dimension=dimension)


@lru_cache(maxsize=50_000)
def _cached_chunk(chunk: str) -> tuple[Token, ...]:
    """The tokens of one run of characters between spaces."""
    if chunk in ("-", "—", "–", "•") or not chunk.strip("#"):
        return (_DASH,)
    opened = chunk.lstrip(_OPENERS)
    core = opened.rstrip(_CLOSERS)
    if not core:
        return (_MARKS.get(chunk) or _literal(chunk),)
    before, after = chunk[: len(chunk) - len(opened)], opened[len(core) :]
    if "(" in core or core.endswith("/"):
        # The bracket of a call and the star of a glob belong to the literal.
        kept = len(after) - len(after.lstrip(")*"))
        core, after = core + after[:kept], after[kept:]
    return (
        *([_MARKS["("]] if "(" in before else []),
        *_core(core.replace("’", "'"), quoted=bool(before.strip("(*") and after.strip(").,;:*"))),
        *(_MARKS[mark] for mark in after if mark in _MARKS),
    )


def _core(text: str, *, quoted: bool) -> list[Token]:
    lower = text.lower()
    if lower in _CONTRACTED:
        return [_word(word) for word in _CONTRACTED[lower].split()]
    if lower in lexicon.number_words():
        return [Token(text, "number", lexicon.number_words()[lower], lower, lower)]
    if lower == "twice":
        return [Token(text, "number", "2 times", dimension="times")]
    if text.isalpha() or lower in lexicon.vocabulary().spelt:
        return [_word(text, plain=quoted or text in _ACRONYMS)]
    for ending, word in _ENDINGS.items():
        if lower.endswith(ending) and len(lower) > len(ending):
            return _core(text[: -len(ending)], quoted=False) + ([_word(word)] if word else [])
    if number := _number(text):
        return [number]
    parts = text.split("-")
    if len(parts) == 2 and (parts[0].lower() == "non" or parts[1] == "free") and lower != "non-blocking":
        return [Token(text, "word", lower, lower, lower)]
    if all(part.isalpha() for part in parts):
        return [token for part in parts for token in _core(part, quoted=True)]
    name, _, value = text.partition("=")
    if name.strip("-").replace("-", "_").isidentifier() and value and "=" not in value:
        return [*_core(name, quoted=True), _word("="), *_core(value, quoted=True)]
    return [_literal(text)]


def _word(text: str, *, plain: bool = False) -> Token:
    """A word; a `plain` one, quoted or part of a compound, is never read as grammar."""
    lower = text.lower()
    root = stem(lower)
    known = lexicon.vocabulary()
    sense = known.spelt.get(lower) or known.stemmed.get(root)
    if sense is None or (plain and (sense.role != "word" or sense.denies)):
        return Token(text, "word", root, lower, root)
    return Token(text, sense.role, sense.key, lower, root, sense.denies)


def _number(text: str) -> Token | None:
    if match := _NUMBER.fullmatch(text):
        digits, unit = match[2].replace(",", ""), match[3]
        if match[1]:
            scaled = _quantity(text, digits, unit) if unit else Token(text, "number", digits)
            return _quantity(text, scaled.key, match[1]) if scaled and not scaled.dimension else None
        if not unit:
            # Kept as written: 3.10 is not 3.1, and 0042 is not 42.
            return Token(text, "number", digits)
        if quantity := _quantity(text, digits, unit):
            return quantity
    lower = text.lower()
    for dimension, shape in _SHAPES:
        if shape.fullmatch(lower):
            return Token(text, "number", lower.removeprefix("v"), dimension=dimension)
    return None


def _literal(text: str) -> Token:
    key = text if text.startswith("-") or "%" in text else text.lower().rstrip("/") or text
    if key in lexicon.groups("rivals"):
        return Token(text, "word", key, key, key)
    return Token(text, "literal", key, key, dimension="path" if _PATH.search(text) else "identifier")
