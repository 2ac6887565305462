"""Tests of whether a value is a secret. The less its surroundings say so, the stricter the test."""

import re
from itertools import pairwise
from typing import NamedTuple

from brain_tui.model.vocabulary import REDACTED
from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.terms import data_words, is_stop_word

FLAGS = re.ASCII | re.IGNORECASE
_JUDGED_LENGTH = 200

_value = lazy_pattern(
    r"\\?\"([^\"\n]+?)\\?\"|'([^'\n]++)'|`([^`\n]++)`|[“‘]([^”’\n]{1,200}+)[”’]|\*\*([^\s*]++)\*\*"
    r"|[\"'`]?((?:[^\s\"'`&;,<\u3000-\u9fff\uff00-\uffef]++|[&;,](?!\w{1,40}=)|<(?!/))+)"
)
_stand_in = lazy_pattern(
    r"\\?\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+[A-Za-z_]*|\d|env:\w+)$|[$#]?[{(]|[<\[]"  # Variables.
    r"|%[\w(]+[%)]|%s$"
    r"|[:@!*&][A-Za-z_.-]+$|[)\]}]|--?[a-z]+(?:[-=]|$)"  # Parameters and flags.
    r"|.*(?:\*\*\*|\.\.\.|…|•••|(?i:xxxx)|://)|[xX]+$|(?:.*[_-])?(.)\1{7,}$"
    r"|(?i:(?:.*[_ -])?(?:your|example|placeholder|redacted|(?:change|replace)[_-]?(?:me|this|with)"
    r"|dummy|fake|here|insecure|not[_-]a?[_-]?real)(?:[_ -]|$))"
)
_reference = lazy_pattern(
    r"[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+$"  # The name of an environment variable.
    r"|[A-Za-z_][\w.:?]*[(\[](?:$|.*[()\]]|[A-Za-z_.]+$|\d+$)|[A-Z]\w*<[\w&', <>]+$"  # Code.
    r"|(?=.*(?:_|(?i:env|conf|cfg|set|secret|pass|pw|var|self|this|arg|opt|value|key|token|data|user|cred)))"
    r"[A-Za-z_]+(?:(?:\??\.|->|::)[A-Za-z_]+)+!?$"
    r"|(?:~|\.\.?|\$\w+)/|[A-Za-z]:\\|/(?:Users|Library|home|etc|run|var)/"  # Paths.
    r"|/?[a-z0-9_.-]+(?:/[a-z0-9_.-]+)+/?$|[\w/.-]+\.[a-z]{2,4}(?:[:#]L?\d+)?$"
    r"|(?:arn|vault|ssm|secretsmanager|env|file|ref):|[\w.+-]+@[\w-]+(?:\.[a-z]+)+$"
    r"|[\^~=<>v]*\d+(?:\.[\dx*]+)+\S*$|\S+@[\^~v]?\d+\.\d"  # Versions.
)
_made_up = lazy_pattern(
    r"(?:(?:test|dev|local|demo|my|db|user|some|secret|super)[_-]?)+(?:pass(?:word)?|pwd|secret|token|key)?\d?"
    r"|(?:test(?:ing|pass|password)?|token|abc)[_-]?1(?:234?)?!?"
    r"|[a-z_-]*(?:password|_pass|pwd|[_-](?:test|dev|local))"
)
_uuid = lazy_pattern(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", FLAGS)
_number = lazy_pattern(
    r"\d{1,4}(?:[-+.]\d{0,4})?-?(?:char|bit|byte|digit|day|hour|min|ms|sec|px|rem)[a-z-]*|[\d-]{10}(?:T\S+)?"
    r"|[A-Z]{2,10}-\d{1,5}|#\d+|#[0-9a-fA-F]{6}|\d+[/%]\d*|\d+(?:st|nd|rd|th)"
)
_piece = lazy_pattern(r"[^\W_]+")
_case_change = lazy_pattern(r"[a-z][A-Z]")
_worded = lazy_pattern(r"[A-Z]?[a-z]{3,}")
_digit_for_a_letter = lazy_pattern(
    r"(?:[A-Z][a-z]?|[a-z]{2})[013457]{1,2}[a-z]{2}|[a-z]{3}[0134][a-z]+[A-Z\d]|[a-z]{3}0[A-Z]"
)
_words_and_number = lazy_pattern(r"[A-Za-z]{3,}(?:[.-][A-Za-z]{3,})*[.-][A-Za-z]{3,}[.-]?\d{1,4}")
_numbered_word = lazy_pattern(r"[^\W\d_]{3}[-_.]?\d{2,}\W?$")
_describing = lazy_pattern(
    r"(?:ed|ing|[ai]ble|ive|[st]ions?|ments?|[ae]nce|[ae]nt|ity|ness|less|ful|ous|ish|al|ic|[ao]ry|[^f]ly|ate)$"
)


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class PossibleSecret(NamedTuple):
    start: int
    text: str
    """The value without its quotes or the punctuation of the sentence."""
    is_quoted: bool

    def span(self, kind: str) -> Span:
        return Span(self.start, self.start + len(self.text), kind)


def value_at(text: str, at: int, *, whole: bool = False) -> PossibleSecret | None:
    """The value that starts at an offset. Unless `whole`, it is cut short, which keeps a search linear."""
    if not (found := _value().match(text, at, len(text) if whole else at + _JUDGED_LENGTH)):
        return None
    group = found.lastindex or 0
    if bare := found[6]:
        return PossibleSecret(
            found.start(group), bare if bare.endswith("...") else bare.rstrip(".,;:)}?>"), False
        )
    return PossibleSecret(found.start(group), found[group], True)


def _is_harmless(word: str) -> bool:
    return word in data_words("not_secrets.txt") or is_stop_word(word)


def is_given(value: str) -> bool:
    """The test where only a password can stand: anything but a placeholder or a well-known default."""
    if len(value) < 4 or REDACTED[:-1] in value or _stand_in().match(value) or _reference().match(value):
        return False
    if value.startswith("\\") and ".*" in value:
        return False  # A pattern that looks for one.
    lower = value.lower()
    return not (_made_up().fullmatch(lower) or all(map(_is_harmless, _piece().findall(lower))))


def is_password(value: str) -> bool:
    """The test after a password's label, where prose may follow too. It needs a digit or a symbol."""
    if len(value) < 6 or not is_given(value) or _number().fullmatch(value):
        return False
    words = (word for word in _piece().findall(value.lower()) if not _is_harmless(word))
    return any(map(str.isdigit, "".join(words))) or _has_symbol(value) or _is_scrambled(value)


def is_chosen_word(value: str) -> bool:
    """The test for a lone word after a label: any that does not describe a password, as "required" does."""
    is_a_word = re.fullmatch("[a-z]{6,}", value) and not _describing().search(value)
    return bool(is_a_word) and value not in data_words("not_passwords.txt") and is_given(value)


def is_strong_password(value: str) -> bool:
    """The test close to a password's label, where names with a digit in them occur too."""
    if not _may_be_chosen(value):
        return False
    is_a_slug = value.islower() and not value.isalnum()
    is_numbered = _numbered_word().search(value) or _words_and_number().fullmatch(value)
    return bool(is_numbered and not is_a_slug) or _is_jumbled(value) or is_plainly_a_password(value)


def is_plainly_a_password(value: str) -> bool:
    """The test anywhere near a password's label: the value looks like no name of code or a product."""
    if len(value) < 8 or not _may_be_chosen(value):
        return False
    if _has_symbol(value):
        return any(map(str.isdigit, value)) and not set(value) & set("()[]{}<>|:,")
    bare = "".join(words := re.split("[-_.]", value.removesuffix("!")))
    if not bare.isalnum() or bare.islower() or bare.isupper() or (words[1:] and _is_a_code(words)):
        return False
    in_humps = sum(map(len, re.findall("[A-Z][a-z]{2,}", bare)))
    return bool(_digit_for_a_letter().search(bare)) or (_is_jumbled(bare) and in_humps < 0.6 * len(bare))


def _is_a_code(words: list[str]) -> bool:
    """Whether each part keeps to one case, as in the name of a cipher, a release or a file."""
    return all(word.islower() or word.isupper() or word.isdigit() or word.isalpha() for word in words)


def _may_be_chosen(value: str) -> bool:
    is_one_word = len(value) >= 7 and not set(value.rstrip("=")) & set(" /=") and any(map(str.isalpha, value))
    return is_one_word and value.isascii() and is_password(value) and not could_be_id(value)


def is_token(value: str) -> bool:
    """The test after a label that names a token."""
    if len(value) >= 30 and " " not in value and _has_symbol(value) and _is_jumbled(value):
        return REDACTED[:-1] not in value and not _stand_in().match(value)  # Its brackets are no code.
    if len(value) < 8 or " " in value or not is_given(value) or _number().fullmatch(value):
        return False
    if is_random(value) or _is_scrambled(value) or (_has_symbol(value) and is_strong_password(value)):
        return True
    runs = (run for run in _piece().findall(value) if run.isascii() and not _is_harmless(run.lower()))
    return any(
        (len(run) >= 20 or (len(run) >= 8 and not run.isalpha() and not run.isdigit()))
        and not _is_a_name(run)
        for run in runs
    )


def is_random(value: str) -> bool:
    """The test after an ambiguous label, such as `key`: nobody would choose the value as a name."""
    bare = (
        max(value.split(":"), key=len)
        if value.count(":") == 1 and not value.lower().startswith("sha")
        else value
    )
    if len(bare) < 16 or not re.fullmatch(r"[\w+/=.~%-]+", bare, re.ASCII) or not is_given(bare):
        return False
    words = sum(map(len, _worded().findall(bare)))
    longest = max(map(len, _piece().findall(bare)))
    is_keyboard = bare.isalnum() or longest >= 24 or not (bare.islower() or words > len(bare) / 2)
    return bool(_uuid().fullmatch(bare)) or (is_keyboard and _is_jumbled(bare))


def is_plainly_random(value: str) -> bool:
    """The test anywhere near a token's label: the value is random, and is no id or hash."""
    return (
        len(value) >= 20
        and not (value.islower() or value.isupper() or could_be_id(value))
        and is_random(value)
    )


def could_be_id(value: str) -> bool:
    """Whether a value is a UUID, a hash, or an object's id after its type, as in `cus_…`."""
    is_typed = re.fullmatch(r"[a-z]{2,5}_[A-Za-z0-9]{14,26}", value)
    return bool(is_typed or _uuid().fullmatch(value)) or not value.lower().strip("0123456789abcdef")


def _has_symbol(value: str) -> bool:
    return any(char in "!@#$%^&*+" for char in value.strip("*!")) or bool(re.search(r"\d!$", value))


def _is_scrambled(value: str) -> bool:
    """Whether the case changes more often than in any name made of words."""
    return len(_case_change().findall(value)) >= max(3, len(value) / 5)


def _is_jumbled(value: str) -> bool:
    """Whether letters and digits, or the cases, alternate as often as in random text."""
    letters = "".join(_piece().findall(value))
    turns = sum(one.isdigit() != other.isdigit() for one, other in pairwise(letters))
    in_words = sum(map(len, _worded().findall(letters))) if not letters.islower() else 0
    by_chance = turns + len(_case_change().findall(letters)) >= max(3, len(letters) / 7)
    return _is_scrambled(value) or (by_chance and in_words < 0.7 * len(letters))


def _is_a_name(run: str) -> bool:
    """Whether a run of letters and digits is words in camel case."""
    in_words = sum(map(len, _worded().findall(run)))
    is_humped = 0 < len(_case_change().findall(run)) < len(run) / 5
    return (
        is_humped
        and not run[:3].isupper()
        and (run.isalpha() or (in_words > 0.7 * len(run) and run[-1].isalpha()))
    )
