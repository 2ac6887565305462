"""Secrets that tell what they are: private spans, key blocks, the tokens of known vendors, and headers."""

import re
from collections.abc import Iterator
from functools import cache

from brain_tui.model.vocabulary import PRIVATE
from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.secrets.guesses import FLAGS, Span, is_token
from brain_tui.text.terms import data_lines

_long_run = lazy_pattern(r"[\w-]{16}", re.ASCII)
_long_word = lazy_pattern(r"\S{16,}", re.ASCII)
# With words but no attribute, as in `<private key>`, it is a placeholder and opens nothing.
_private_tag = lazy_pattern(r"<(/?)private(?:\s+[\w-]{1,40}=[^<>]{0,200}|\s*)>", FLAGS)
key_block = lazy_pattern(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?>(?:[^-]++|-(?!----))*)-----END [A-Z0-9 ]{0,50}-----"
    # A block that was cut short ends with its last line of Base64.
    r"|(?:(?>(?:\s++|\\[nr]|(?:Proc-Type|DEK-Info):[ \w,-]*+)*)[A-Za-z0-9+/=]{16,}+)+)"
)
_header = lazy_pattern(
    r"\b(bearer|basic|authorization[\"']?:\s?[\"']?[a-z-]{3,15})[ \t]++([\w.~+/-]{8,}+=*+)", FLAGS
)
_filler = lazy_pattern(r"(.)\1{11}$|EXAMPLE(?:KEY)?$|(?i:your[_-].*(?:key|token|here))|[xX]{8}")


def spans_in(text: str, lower: str) -> Iterator[Span]:
    if "<private" in lower:
        yield from _private_spans(text)
    if "PRIVATE KEY" in text:
        yield from (Span(*block.span(), "private key") for block in key_block().finditer(text))
    if _long_run().search(text):
        yield from _known_tokens(text)
    if "bearer" in lower or "basic" in lower or "authorization" in lower:
        yield from _headers(text)


def _private_spans(text: str) -> Iterator[Span]:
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
                yield Span(start, tag.end(), PRIVATE)
    if depth:
        yield Span(start, len(text), PRIVATE)


@cache
def _families() -> tuple[tuple[str, str, str], ...]:
    rows = (line.split(" | ") for line in data_lines("token_families.txt"))
    return tuple((kind, hint, source) for kind, hint, source in rows)


@cache
def _family_pattern(source: str) -> re.Pattern[str]:
    # In JSON or a URL, a token may follow the letter or digit of an escape.
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=%[0-9A-F]{{2}}))(?:{source})", re.ASCII)


def _known_tokens(text: str) -> Iterator[Span]:
    # No token holds a space, and few words are as long as one.
    words = [(word[0], word.span()) for word in _long_word().finditer(text)]
    for kind, hint, source in _families():
        for place in [place for word, place in words if hint in word]:
            for token in _family_pattern(source).finditer(text, *place):
                if not _filler().search(token[0][-200:]):
                    yield Span(*token.span(), kind)


def _headers(text: str) -> Iterator[Span]:
    for header in _header().finditer(text):
        value = header[2].rstrip(".")
        if header[1].lower().endswith("basic"):
            real, kind = _is_encoded_login(value), "Basic credentials"
        else:
            real, kind = is_token(value[:200]), "bearer token"
        if real:
            yield Span(header.start(2), header.start(2) + len(value), kind)


def _is_encoded_login(value: str) -> bool:
    from base64 import b64decode  # Seldom needed.

    try:
        login = b64decode(value + "==").decode()
    except ValueError:
        return False
    return ":" in login and login.isprintable()
