"""Values that a name calls secret: in settings, code, XML, tables, flags and prose."""

import re
from collections.abc import Callable, Iterator
from itertools import repeat

from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.secrets import guesses
from brain_tui.text.secrets.guesses import FLAGS, PossibleSecret, Span, value_at
from brain_tui.text.terms import data_words

_FOREIGN = "contraseña|senha|kennwort|wachtwoord|[пП]ароль|密码|密碼|口令|パスワード|비밀번호"
_hint = lazy_pattern(rf"pass|pw|psk|token|key|secret|_pat|auth|cred|{_FOREIGN}")
_BEFORE_A_HINT, _NEAR = len("subscription "), 80
_LABEL = (
    rf"(?:(?P<password>pass(?:wor[dt]|wd|phrase|code)|{_FOREIGN}|mot de passe|(?<![a-z])(?:pwd?|psk|pass)"
    r"|(?:store|key|db|root|bind|admin|user|mail|ssh)p(?:ass|wd?)|(?-i:(?<=[a-z])P(?:ass|wd?)))"
    r"|(?P<token>secret(?:[ _-]?key)?|token|(?<=_)pat"
    r"|(?:api|access|account|auth|private|signing|encryption|licen[cs]e|master|subscription)[ _-]?key)"
    r"|(?:(?<![a-z])|(?-i:(?=K)))key|(?<![a-z])(?:auth|credentials?))"
    r"(?>(?:[_-](?:base|b64|base64|hex|data|value|prod|production|live|staging|stage|dev|old|new|v?\d\d?))*)"
    r"(?![a-z])"
)
_CLOSERS = r"[\"'`*\]\\]{0,3}"
_OWNER = r"(?: (?:for|of|to|on|in|at)(?: [\w.@'`-]{1,40}){1,5}?)?"
_name = lazy_pattern(rf"{_LABEL}{_CLOSERS}(?: \([^()]{{1,40}}\)|\))?:?$", FLAGS)
_label = lazy_pattern(
    # A remark, a type or a cast may stand between a name and its value.
    rf"{_LABEL}(?:{_CLOSERS}(?: \([^()\n]{{1,40}}\))?(?:: &?\w{{1,12}}(?= = ))?[ \t]{{0,20}}"
    r"(?P<sign>:=|=>|\??=|[:：是为は])(?:\*\*(?=\s))?[ \t]{0,20}(?:[>|]-?\r?\n[ \t]{1,20})?"
    r"(?:(?:b|\[\]byte\(|new \w{1,30}\(|Secret\w{0,6}\()(?=[\"']))?"
    r"|(?P<element>(?:</\w{1,20}>\s{0,40}<\w{1,20}|\"?(?: [\w:]{1,40}=\"[^\"\n]{0,200}\"){0,4})>)"
    r"(?=[^<\n]{1,500}</)"
    r"|(?:[\"'](?:, ?| value=|, ?[\"']value[\"']: ?)|\("
    r"|[\"'\]/i]{1,3}\)\.(?:fill|type|send_?keys)\()(?=[\"'])"
    r"|[\"']?\r?\n[ \t]{1,20}value: "
    rf"|{_CLOSERS}{_OWNER}"
    r"(?: (?:is|was|(?:is |was )?(?:set|changed|reset|rotated) to|to)(?: now| still| just)?:?|(?<! ):) "
    r"|(?P<space>`?(?:,| [-–—→])?[ \t]{1,20}))",
    FLAGS,
)
_last_label = lazy_pattern(
    rf"{_LABEL}{_CLOSERS}{_OWNER}(?: \([^()\n]{{1,40}}\))?(?: is)? ?[:：=]?[*_]{{0,2}}"
    r"(?: #+|\r?\n[=-]{3,})?[\s>]*+\Z",  # The end of a heading.
    FLAGS,
)
# What stands before a value that is alone on its line, in its fence or in its list.
_before_a_lone_value = lazy_pattern(
    r"^(?P<indent>[ \t>]*+)(?:(?P<fence>```|~~~)[`~]*+\w*+[ \t\r]*+\n[\s>]*+|(?P<item>[-*+]|1[.)]) ++)?"
    r"(?=[^\s=]{8,}+=*+[\"'`*.,;]*+[ \t\r]*+$"
    r"(?(fence)[\s>]*+(?P=fence))(?(item)(?P<more>\s{0,4}\n(?P=indent)(?:[-*+]|2[.)]) )?))",
    re.MULTILINE,
)
# In a statement of one word, no more prose follows, not even on the next line, and no comma as in code.
_one_word_statement = lazy_pattern(
    rf"(?i:pass(?:word|wd|phrase))\**{_OWNER}(?::\**| is:?) ++[\"'`*]*+[a-z]++[\"'`*]*+"
    r"(?:\.(?!\S)| ++(?:#|-->|\|)|(?<=`)|(?<=[\"'])>|[ \t\r]*+(?m:$)(?!\n[ \t]*+[a-z]++[ .,]))"
)
_asks_or_acts = lazy_pattern(
    r"(?:\b(?:if|when|unless|whether|until|ensure|sure|that|a|an|each|every|no)\b[\w ]*"
    r"|(?:forgot|reset|change|confirm|enter|show|hide|require|param|type|use|has)[ _-]?)\Z",
    FLAGS,
)
_cue = lazy_pattern(
    rf"(?P<password>\b(?:pass(?:wor[dt]|wd|phrase)|pwd?|creds|credentials|log ?in)\b|{_FOREIGN})"
    r"|\b(?:token|secret|key)\b",
    re.ASCII,
)
_no_secret_near = lazy_pattern(
    r"public|fingerprint|checksum|\bsha\d|ssh-|\bids?\b|_id|hash|cursor|cache", FLAGS
)
_loose_word = lazy_pattern(r"(?<![^\s`\"'(*])[^\s`\"'(*][^\s`\"']{7,200}+")
_words = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_row = lazy_pattern(r"^[^|\n]*+\|.*", re.MULTILINE)
_cell = lazy_pattern(r"(?<![^|\n])(?=[^|]) *+([^|\n]*[^|\s])?")


def spans_in(text: str, lower: str) -> Iterator[Span]:
    if "login" in lower or "log in" in lower or _hint().search(lower):
        yield from _labelled(text, lower)
        yield from _under_a_label(text)
        yield from _in_tables(text) if "|" in text else ()
        yield from _near_a_cue(text, lower)


def _labelled(text: str, lower: str) -> Iterator[Span]:
    done = 0
    for label in _labels(text, lower):
        value = value_at(text, label.end()) if label.start() >= done else None
        # Most labels stand in prose, before a word too short for a key or a token.
        if value and (label["password"] or len(value.text) >= 8) and _test_after(label, value)(value.text):
            span = (value_at(text, label.end(), whole=True) or value).span(_kind_of(label))
            done = span.end
            yield span


def _labels(text: str, lower: str) -> Iterator[re.Match[str]]:
    """The labels in a text. They are tried only around the hints, which is much quicker than a search."""
    tried = 0
    for hint in _hint().finditer(lower):
        starts = range(max(tried, hint.start() - _BEFORE_A_HINT), hint.start() + 2)
        if label := next(filter(None, map(_label().match, repeat(text), starts)), None):
            yield label
        tried = label.end() if label else max(tried, starts.stop)


def _test_after(label: re.Match[str], value: PossibleSecret) -> Callable[[str], bool]:
    before = label.string[max(0, label.start() - 40) : label.start()]
    is_flag = before.rpartition(" ")[2].startswith("-")
    is_in_quotes = label.string[value.start - 1] in "\"'" and value.is_quoted
    is_a_setting = is_flag or (before.endswith("_") and label[0].isupper())
    if label["space"] and not is_a_setting:
        if not label["password"]:
            return _test_of(label, before, _is_no_hash)
        if is_in_quotes and " " not in value.text and label["password"].lower() != "pass":
            return guesses.is_given
        return guesses.is_plainly_a_password if "," in label["space"] else guesses.is_strong_password
    if not label["password"]:
        return _test_of(label, before, guesses.is_token if label["token"] else guesses.is_random)
    # "pass" is also a verb and a test's result.
    if label["password"].lower() == "pass" and not before.endswith(("_", ".")) and label["sign"] != "=":
        return guesses.is_strong_password
    is_sure = label[0].endswith("=") or label["element"] or (value.is_quoted and (label["sign"] or is_flag))
    is_a_phrase = label["sign"] and re.fullmatch(r"[a-z]{16,}", value.text)
    if is_sure or is_a_phrase:
        return guesses.is_given
    if _one_word_statement().match(label.string, label.start()) and not _asks_or_acts().search(before):
        return lambda text: guesses.is_password(text) or guesses.is_chosen_word(text)
    return guesses.is_password


def _is_no_hash(value: str) -> bool:
    """Whether a value is random, but is no git hash or checksum."""
    return guesses.is_random(value) and not (
        guesses.could_be_id(value) and (len(value) in (40, 64) or not value.isalnum())
    )


def _test_of(label: re.Match[str], before: str, usual: Callable[[str], bool]) -> Callable[[str], bool]:
    """The `usual` test, or a stricter one if the words before the label say "public key" or "page token"."""
    qualifiers = [word.lower() for word in _words().findall(re.split(r"[^\w ./-]", before)[-1])]
    qualifiers = qualifiers[-2:] if label["token"] or label[0].isupper() else qualifiers[-4:]
    if "checksum" in qualifiers or before.endswith("user."):  # The latter is git's id of a signing key.
        return lambda text: False
    if not label["token"] or label["token"].lower() == "token":
        if not data_words("public_keys.txt").isdisjoint(qualifiers):
            return lambda text: False
        if not (label["token"] or label[0][:3].isupper() or before.endswith(("?", "&", "-"))):
            return lambda text: usual(text) and not guesses.could_be_id(text)
    return usual


def _kind_of(label: re.Match[str]) -> str:
    name = label[0].lower()
    if label["password"]:
        return "password"
    return "API key" if name.startswith("api") else "token" if name.startswith("token") else "secret"


def _under_a_label(text: str) -> Iterator[Span]:
    """Secrets alone on the line under a label. That line may be unrelated, so only a random value counts."""
    for lead in _before_a_lone_value().finditer(text):
        value = value_at(text, lead.end(), whole=True)
        if not value or not _is_drawn(start := value.text[:_NEAR]):
            continue
        if label := _last_label().search(text, max(0, lead.start() - 2 * _NEAR), lead.start()):
            before = text[max(0, label.start() - 40) : label.start()]
            # A list under "Key" or "Token" mostly holds names.
            if label["password"] or (not lead["more"] and _test_of(label, before, _is_drawn)(start)):
                yield value.span(_kind_of(label))


def _is_drawn(value: str) -> bool:
    """Whether a value looks generated, as a key or a good password does."""
    return guesses.is_random(value) or guesses.is_plainly_a_password(value)


def _near_a_cue(text: str, lower: str) -> Iterator[Span]:
    """Secrets in prose, on the same line as a word such as "password". Only unmistakable values count."""
    for cue in _cue().finditer(lower):
        start, end = max(0, cue.start() - _NEAR), cue.end() + _NEAR
        start = max(start, text.rfind("\n", start, cue.start()))
        end = at if (at := text.find("\n", cue.end(), end)) >= 0 else end
        if _no_secret_near().search(text, start, end):
            continue
        test = guesses.is_plainly_a_password if cue["password"] else guesses.is_plainly_random
        kind = "password" if cue["password"] else "secret"
        for word in _loose_word().finditer(text, start, end + 200):
            bare = word[0].rstrip(".,;:)*?")
            if word.start() < end and "=" not in word[0].rstrip("=") and test(bare):
                yield Span(word.start(), word.start() + len(bare), kind)


def _in_tables(text: str) -> Iterator[Span]:
    """Secrets in table cells, under a heading or beside a cell that names a secret."""
    headings: list[re.Match[str] | None] = []
    end = -2
    for row in _row().finditer(text):
        cells = list(_cell().finditer(text, *row.span()))
        names = [_hint().search(cell[0].lower()) and _name().search(cell[1][-60:]) for cell in cells]
        headings, end = headings if row.start() == end + 1 else names, row.end()
        for at, cell in enumerate(cells):
            value = value_at(text, cell.start(1)) if cell[1] else None
            if not value or " " in value.text or len(value.text) < len(cell[1].strip("`*")) - 1:
                continue
            for name in filter(None, (*headings[at : at + 1], *names[max(at - 1, 0) : at])):
                before = name.string[: name.start()]
                test = guesses.is_password if name["password"] else _test_of(name, before, guesses.is_random)
                if test(value.text):
                    yield value.span(_kind_of(name))
