"""Finding credentials and `<private>` spans, and taking them out before anything is stored."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.terms import data_lines, data_words, is_stop_word

REDACTED = "[REDACTED]"
_FLAGS = re.ASCII | re.IGNORECASE
_JUDGED_LENGTH = 200

_word = lazy_pattern(r"\[REDACTED\]|\w+|\W")
_long_run = lazy_pattern(r"[\w-]{16}", re.ASCII)
# With words but no attribute, as in `<private key>`, it is a placeholder and opens nothing.
_private_tag = lazy_pattern(r"<(/?)private(?:\s+[\w-]{1,40}=[^<>]{0,200}|\s*)>", _FLAGS)
_key_block = lazy_pattern(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,50}-----"
    # A block that was cut short ends with its last line of Base64.
    r"|(?:(?:\s|\\[nr]|(?:Proc-Type|DEK-Info):[ \w,-]*+)*+[A-Za-z0-9+/=]{16,}+)++)"
)
_url_password = lazy_pattern(r"://[^\s:/@\[]{0,200}+:([^\s/\"<>]{1,500})@(?=[\w\[$<{])")
_header = lazy_pattern(r"\b(bearer|basic|authorization:\s?token)[ \t]++([\w.~+/-]{8,}+=*+)", _FLAGS)
_curl_user = lazy_pattern(r"\bcurl\b[^\n]{0,200}?\s(?:-u|--user)[ =][\"']?[^\s:]{1,100}+:([^\s\"']++)")
_label = lazy_pattern(
    r"(?:(?P<password>pass(?:word|wd|phrase)|(?<![a-z])pwd|(?<=_)pass)|secret(?:[ _-]?key(?:_base)?)?|token"
    r"|(?:api|access|account|auth|private|signing|encryption|license|master)[ _-]?key)"
    r"(?:[\"'`*\]]{0,3}[ \t]{0,20}(?P<sign>:=|=>|[:=：])(?:\*\*(?=\s))?[ \t]{0,20}"
    r"|(?: (?:for|of|to|on|in)(?: [\w.@'-]{1,40}){1,4}?)? (?:is|was|(?:is |was )?(?:set|changed|reset) to)"
    r"(?: now| still)?:? "
    r"|(?P<space> ))",
    _FLAGS,
)
_value = lazy_pattern(
    r"\"([^\"\n]++)\"|'([^'\n]++)'|`([^`\n]++)`|[“‘]([^”’\n]{1,200}+)[”’]"
    r"|[\"'`]?((?:(?![&;,]\w{1,40}=)[^\s\"'`\u3000-\u9fff\uff00-\uffef])++)"
)
_stand_in = lazy_pattern(
    r"\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d|env:\w+)$|\$?[{(]|[<\[]|%[\w(]+[%)]|%s$"  # Variables and templates.
    r"|.*(?:\*\*\*|\.\.\.|…|•••|(?i:xxxx)|://)|[xX]+$"
    r"|(?i:(?:.*[_ -])?(?:your|example|placeholder|redacted|change[_-]?me)(?:[_ -]|$))"
)
_reference = lazy_pattern(
    r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$"  # The name of an environment variable.
    r"|[A-Za-z_][\w.:]*[(\[](?:$|.*[)\]]$|[A-Za-z_.]+$)|[A-Za-z_]+(?:\.[A-Za-z_]+)+$"  # Code.
    r"|(?:~|\.\.?)/|[A-Za-z]:\\|/?[a-z0-9_.-]+(?:/[a-z0-9_.-]+)+/?$|[\w/-]+\.[a-z]{2,4}$|arn:"
)
_uuid = lazy_pattern(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", _FLAGS)
_measure = lazy_pattern(r"\d{1,4}(?:[-+]\d{0,4})?-?(?:char|bit|byte|digit|day|hour|min)[a-z-]*|[\d-]{10}")
_alphanumerics = lazy_pattern(r"[^\W_]+")
_case_change = lazy_pattern(r"[a-z][A-Z]")


class _Span(NamedTuple):
    start: int
    end: int
    kind: str


def redact(text: str) -> tuple[str, list[str]]:
    """The text with each secret replaced by `[REDACTED]`, and the kinds found, each once."""
    kinds: dict[str, None] = {}
    # Taking one secret out can bare another that was glued to it.
    while spans := _spans(text):
        kept, at = [], 0
        for span in spans:
            kept.append(text[at : span.start])
            kinds[span.kind] = None
            at = span.end
        text = REDACTED.join([*kept, text[at:]])
    return text, list(kinds)


def find_secrets(text: str) -> list[tuple[str, str]]:
    """The kind and the exact text of each secret, in order."""
    return [(span.kind, text[span.start : span.end]) for span in _spans(text)]


def unredacted(edited: str, original: str) -> str:
    """An edit of a redacted text, with each secret of the original back where its `[REDACTED]` was left."""
    if REDACTED not in edited or not (spans := _spans(original)):
        return edited
    if edited == redact(original)[0]:
        return original
    from rapidfuzz.distance import Indel

    words, secrets, at = [], {}, 0
    for span in spans:
        words += _word().findall(original, at, span.start)
        secrets[len(words)], at = original[span.start : span.end], span.end
        words.append(REDACTED)
    new = _word().findall(edited)
    for same in Indel.opcodes(words + _word().findall(original, at), new).as_matching_blocks():
        for place in secrets.keys() & range(same.a, same.a + same.size):
            new[same.b + place - same.a] = secrets[place]
    return "".join(new)


@lru_cache(maxsize=2_048)  # An import, its sync and its scan each ask about the same text.
def _spans(text: str) -> tuple[_Span, ...]:
    """Spans that do not overlap. Of two that start together, the more specific rule names the kind."""
    lower = text.lower()
    found: list[_Span] = []
    if "<private" in lower:
        found += _private_spans(text)
    if "PRIVATE KEY" in text:
        found += (_Span(*block.span(), "private key") for block in _key_block().finditer(text))
    if _long_run().search(text):
        found += _known_tokens(text)
    if "://" in text and "@" in text:
        found += _logins(_url_password(), text, "password in a URL")
    if "curl" in text:
        found += _logins(_curl_user(), text, "password")
    if "bearer" in lower or "basic" in lower or "authorization" in lower:
        found += _headers(text)
    if "pass" in lower or "token" in lower or "key" in lower or "secret" in lower or "pwd" in lower:
        found += _labelled_values(text)
    merged: list[_Span] = []
    for span in sorted(found, key=lambda span: span.start):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return tuple(merged)


def _private_spans(text: str) -> Iterator[_Span]:
    start = depth = 0
    for tag in _private_tag().finditer(text):
        if not tag[1]:
            # A note about the `<private>` tag would otherwise lose everything after the mention.
            if text.endswith("`", 0, tag.start()) and text.startswith("`", tag.end()):
                continue
            start = start if depth else tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield _Span(start, tag.end(), "private text")
    if depth:
        yield _Span(start, len(text), "private text")


@cache
def _families() -> tuple[tuple[str, str, str], ...]:
    rows = (line.split(" | ") for line in data_lines("token_families.txt"))
    return tuple((kind, hint, source) for kind, hint, source in rows)


@cache
def _family_pattern(source: str) -> re.Pattern[str]:
    # In JSON or a URL, a token may follow the letter or digit of an escape.
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=%[0-9A-F]{{2}}))(?:{source})", re.ASCII)


def _known_tokens(text: str) -> Iterator[_Span]:
    for kind, hint, source in _families():
        if hint in text:
            for token in _family_pattern(source).finditer(text):
                if not token[0].lower().endswith("x" * 12):
                    yield _Span(*token.span(), kind)


def _logins(pattern: re.Pattern[str], text: str, kind: str) -> Iterator[_Span]:
    for login in pattern.finditer(text):
        value = login[1]
        is_variable = value.isupper() and "_" in value
        is_a_name = re.fullmatch(
            r"(?:(?:test|dev|db|my|your|user)[_-]?)?(?:password|pass|pwd|token)", value.lower()
        )
        if not (_is_stand_in(value) or is_variable or is_a_name):
            yield _Span(*login.span(1), kind)


def _headers(text: str) -> Iterator[_Span]:
    for header in _header().finditer(text):
        value = header[2].rstrip(".")
        if header[1].lower() == "basic":
            real, kind = _is_encoded_login(value), "Basic credentials"
        else:
            real, kind = _is_real_token(value[:_JUDGED_LENGTH]), "bearer token"
        if real:
            yield _Span(header.start(2), header.start(2) + len(value), kind)


def _is_encoded_login(value: str) -> bool:
    from base64 import b64decode  # Seldom needed.

    try:
        login = b64decode(value + "==").decode()
    except ValueError:
        return False
    return ":" in login and login.isprintable()


def _labelled_values(text: str) -> Iterator[_Span]:
    """The values in `password=...`, `api_key: ...`, `--token ...` and "the password is ..."."""
    done = 0
    for label in _label().finditer(text):
        if label.start() < done:
            continue
        # Judging only the start of a value keeps a long run of labels linear.
        found = _value().match(text, label.end(), label.end() + _JUDGED_LENGTH)
        if not found:
            continue
        value, quoted = _unwrapped(found)
        if label["space"] and not _is_flag(text, label.start()):
            real = len(value) >= 20 and _is_real_token(value) and not _could_be_id(value)
        elif label["password"]:
            assigned = label["sign"] == "=" and label[0].endswith("=")
            real = _is_real_password(value, certain=assigned or (quoted and bool(label["sign"])))
        else:
            real = _is_real_token(value)
        if real:
            whole = _value().match(text, label.end()) or found
            start = whole.start(whole.lastindex or 0)
            done = start + len(_unwrapped(whole)[0])
            yield _Span(start, done, _kind_of(label))


def _is_flag(text: str, at: int) -> bool:
    return text[max(0, at - 20) : at].rpartition(" ")[2].startswith("--")


def _unwrapped(found: re.Match[str]) -> tuple[str, bool]:
    """The value without its quotes or the punctuation of the sentence, and whether it was quoted."""
    if bare := found[5]:
        return (bare if bare.endswith("...") else bare.rstrip(".,;:)}?")), False
    return found[found.lastindex or 0], True


def _kind_of(label: re.Match[str]) -> str:
    if label["password"]:
        return "password"
    name = label[0].lower()
    if name.startswith("api"):
        return "API key"
    return "token" if name.startswith("token") else "secret"


def _is_stand_in(value: str) -> bool:
    return REDACTED[:-1] in value or _stand_in().match(value) is not None


def _could_be_id(value: str) -> bool:
    return bool(_uuid().fullmatch(value)) or not value.strip("0123456789abcdef")


def _is_real_password(value: str, *, certain: bool) -> bool:
    """Where the syntax leaves no doubt, plain words count. In prose it takes a digit or a symbol."""
    if len(value) < (4 if certain else 6) or _is_stand_in(value) or _reference().match(value):
        return False
    if value.startswith("\\") and ".*" in value:
        return False  # A pattern that looks for one.
    harmless = data_words("not_secrets.txt")
    parts = _alphanumerics().findall(value.lower())
    if all(part in harmless or is_stop_word(part) for part in parts) or _measure().fullmatch(value):
        return False
    if any(char.isdigit() for part in parts if part not in harmless for char in part):
        return True
    if any(char in "!@#$%^&*+" for char in value.strip("*!")) or _is_scrambled(value):
        return True
    return certain and not value.lower().endswith(("password", "passwd", "_pass", "pwd"))


def _is_real_token(value: str) -> bool:
    if len(value) < 8 or " " in value or _is_stand_in(value) or _reference().match(value):
        return False
    if _uuid().fullmatch(value) or _is_scrambled(value):
        return True
    runs = (run for run in _alphanumerics().findall(value) if run.isascii())
    return any(
        len(run) >= 20 or (len(run) >= 8 and not run.isalpha() and not run.isdigit())
        for run in runs
        if run.lower() not in data_words("not_secrets.txt") and not _is_camel_case(run)
    )


def _is_scrambled(value: str) -> bool:
    """The case changes more often than in any name made of words."""
    return len(_case_change().findall(value)) >= max(3, len(value) / 5)


def _is_camel_case(run: str) -> bool:
    return run.isalpha() and 0 < len(_case_change().findall(run)) < len(run) / 5 and not run[:3].isupper()


def is_unmistakable(secret: str) -> bool:
    """Whether it may be replaced wherever it stands. A password such as "postgres" is also a word."""
    return (len(secret) >= 12 and not secret.replace("-", "").replace("_", "").isalpha()) or len(secret) >= 24
