"""Finding credentials and `<private>` spans, and taking them out before anything is stored."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from brain_tui.model.errors import WouldChangeMeaning
from brain_tui.model.vocabulary import PRIVATE, REDACTED
from brain_tui.text.secrets import labels, positions, shapes
from brain_tui.text.secrets.guesses import Span

__all__ = [
    "REDACTED",
    "SEARCHED_BEYOND",
    "Span",
    "credentials_in",
    "find_secrets",
    "is_unmistakable",
    "redact",
    "safe",
    "spans_in",
    "unclosed_private",
    "unredacted",
]

SEARCHED_BEYOND = 4_000
"""Characters past a cut that are searched too, so that no secret is cut in two."""
_CACHED_LENGTH = 64 * 1024
_OVERLAP = 400
"""Characters of a note's body that are searched with its frontmatter, which may label them."""
_MOST_REPEATED = 200
"""The text is searched once for each."""


def redact(text: str, *, keeps_private: bool = False) -> tuple[str, list[str]]:
    """The text with each secret replaced by `[REDACTED]`, and the kinds found, each once."""
    spans = credentials_in(text) if keeps_private else spans_in(text)
    return _without(text, spans), list(dict.fromkeys(span.kind for span in spans))


def safe(text: str, length: int) -> str:
    """A text without secrets, cut to a length."""
    text = redact(text[: length + SEARCHED_BEYOND].replace("\0", " "))[0]
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _without(text: str, spans: Sequence[Span]) -> str:
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    return REDACTED.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def find_secrets(text: str) -> list[tuple[str, str]]:
    """The kind and the exact text of each secret, in order."""
    return [(span.kind, text[span.start : span.end]) for span in spans_in(text)]


def unredacted(edited: str, original: str, known: Sequence[str]) -> str:
    """An edit of a redacted text, with each secret of the original back where its `[REDACTED]` was left.

    `known` are the texts that the brain has held for the original, oldest first.
    Raises WouldChangeMeaning if the words around a `[REDACTED]` do not tell which secret it stands for.
    """
    if REDACTED not in edited or not (spans := _hidden_by(known, original) or spans_in(original)):
        return edited
    # A mark that the original itself holds stands for itself.
    text, hidden = original, [REDACTED] * original.count(REDACTED)
    while spans and text != edited:
        for start, end, _ in reversed(spans):
            marks = slice(text.count(REDACTED, 0, start), text.count(REDACTED, 0, end))
            hidden[marks] = [_filled(text[start:end], hidden[marks])]
            text = text[:start] + REDACTED + text[end:]
        spans = spans_in(text)
    from brain_tui.text.secrets.marks import origins  # Seldom needed.

    if (order := origins(text, edited)) is None:
        raise WouldChangeMeaning(f"after that edit it is not certain which secret a {REDACTED} stands for")
    return _filled(edited, [hidden[at] for at in order])


def _filled(text: str, secrets: list[str]) -> str:
    return "".join(piece + secret for piece, secret in zip(text.split(REDACTED), [*secrets, ""], strict=True))


def _hidden_by(known: Sequence[str], original: str) -> list[Span]:
    """The spans of the original that a known text has redacted, if today's rules would find others."""
    if original in known or redact(original)[0] in known:
        return []
    for text in known:
        first, *pieces = text.split(REDACTED)
        spans, at = [], len(first)
        for number, piece in enumerate(pieces, 1):
            is_last = number == len(pieces)
            end = len(original) - len(piece) if is_last else original.find(piece, at + 1)
            if end <= at or not original.startswith(piece, end):
                break
            spans.append(Span(at, end, "secret"))
            at = end + len(piece)
        if pieces and len(spans) == len(pieces) and original.startswith(first):
            return spans
    return []


def spans_in(text: str) -> tuple[Span, ...]:
    """Where the secrets of a text stand, in order and without overlap."""
    if _is_a_clean_note(text):
        return ()
    return _spans(text) if len(text) <= _CACHED_LENGTH else _spans.__wrapped__(text)


def _is_a_clean_note(text: str) -> bool:
    """Whether a text has frontmatter and no secret. Its body is searched alone, as other callers need too."""
    end = text.find("\n---", 3) if text.startswith("---") and len(text) <= _CACHED_LENGTH else -1
    return end > 0 and not _spans(text[end + 4 :].strip()) and not _spans(text[: end + _OVERLAP])


def credentials_in(text: str) -> tuple[Span, ...]:
    """What redacting a file takes out. `<private>` words go only if they are all that it has to hide."""
    return tuple(span for span in spans_in(text) if span.kind != PRIVATE) or spans_in(text)


@lru_cache(maxsize=16_384)  # An import, its sync and its scan each ask about the same text.
def _spans(text: str) -> tuple[Span, ...]:
    spans = _merged(_found(text))
    spans = _merged([*spans, *_repeats(text, spans)])
    # Taking one secret out can bare another that was glued to it.
    while spans and (bared := _found(_without(text, spans))):
        lost = [0, *accumulate(span.end - span.start - len(REDACTED) for span in spans)]
        marks = [span.start - before for span, before in zip(spans, lost, strict=False)]
        bared = [
            Span(start + lost[bisect_left(marks, start)], end + lost[bisect_left(marks, end)], kind)
            for start, end, kind in bared
        ]
        if (wider := _merged([*spans, *bared])) == spans:
            break
        spans = wider
    return spans


def _repeats(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Every place of a credential that was found, also where nothing around it gives it away."""
    kinds = {text[start:end]: kind for start, end, kind in spans[:_MOST_REPEATED] if kind != PRIVATE}
    for secret in filter(is_unmistakable, kinds):
        at = -len(secret)
        while (at := text.find(secret, at + len(secret))) >= 0:
            yield Span(at, at + len(secret), kinds[secret])


def _found(text: str) -> list[Span]:
    lower = text.replace("İ", "I").lower()  # That letter alone would become two, and shift what follows.
    return [span for rules in (shapes, labels, positions) for span in rules.spans_in(text, lower)]


def _merged(found: list[Span]) -> tuple[Span, ...]:
    """Spans without overlap. Of two that start together, the earlier in the list names the kind."""
    merged: list[Span] = []
    for span in sorted(found, key=lambda span: span.start):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return tuple(merged)


def unclosed_private(text: str) -> tuple[int, str] | None:
    """The line, from 1, of a `<private>` tag that is never closed and hides lines, and those lines."""
    last = spans_in(text)[-1:] if "<private" in text.lower() else ()
    for start, end, kind in last:
        below = text[start:end].partition("\n")[2].strip()
        if kind == PRIVATE and below and not below.lower().endswith("</private>"):
            return text.count("\n", 0, start) + 1, below
    return None


def is_unmistakable(secret: str) -> bool:
    """Whether a secret may be replaced wherever it occurs. A password such as "postgres" is also a word."""
    return (len(secret) >= 12 and not secret.replace("-", "").replace("_", "").isalpha()) or len(secret) >= 24
