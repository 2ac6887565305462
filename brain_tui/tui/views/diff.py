"""Two texts with the words that differ picked out."""

from difflib import SequenceMatcher

from rich.text import Text

from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.terms import CJK
from brain_tui.tui.views.text import literal

_WORD = lazy_pattern(rf"[{CJK}]|[^\W{CJK}]+|\S")
_MOST_WORDS = 2_000
_CONTEXT = 60


def word_diff(old: str, new: str, focus: tuple[str, ...] = ()) -> tuple[Text, Text]:
    """With `focus`, only those two sentences are compared, and what surrounds them recedes."""
    if len(focus) == 2 and focus[0] in old and focus[1] in new:
        left, right = word_diff(focus[0], focus[1])
        return _in_context(old, focus[0], left), _in_context(new, focus[1], right)
    sides = literal(old), literal(new)
    words = [list(_WORD().finditer(side.plain))[:_MOST_WORDS] for side in sides]
    before, after = ([word[0].casefold() for word in side] for side in words)
    matcher = SequenceMatcher(None, before, after)
    for change, *edges in matcher.get_opcodes():
        for side, found, style, (start, end) in zip(
            sides, words, ("removed", "added"), (edges[:2], edges[2:]), strict=True
        ):
            if change != "equal" and end > start:
                side.stylize(style, found[start].start(), found[end - 1].end())
    return sides


def _in_context(text: str, sentence: str, drawn: Text) -> Text:
    before, _, after = text.partition(sentence)
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].partition(" ")[2]
    return Text.assemble(literal(before, "muted"), drawn, literal(after, "muted"))
