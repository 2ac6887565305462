"""Two texts with the words that differ picked out."""

from rich.text import Text

from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.terms import CJK
from brain_tui.tui.views.markdown import rendered

_WORD = lazy_pattern(rf"[{CJK}]|[^\W{CJK}]+|\S")
_BEFORE, _AFTER = 60, 160
"""Characters that are shown before and after a compared sentence."""


def picked_out(old: Text, new: Text) -> tuple[Text, Text]:
    from rapidfuzz.distance import Indel

    words = [list(_WORD().finditer(side.plain)) for side in (old, new)]
    before, after = ([word[0].casefold() for word in side] for side in words)
    for change in Indel.opcodes(before, after):
        if change.tag == "delete":
            old.stylize("removed", words[0][change.src_start].start(), words[0][change.src_end - 1].end())
        elif change.tag == "insert":
            new.stylize("added", words[1][change.dest_start].start(), words[1][change.dest_end - 1].end())
    return old, new


def word_diff(old: str, new: str, focus: tuple[str, ...] = ()) -> tuple[Text, Text]:
    """Both texts with their differing words highlighted. With `focus`, only those two sentences are."""
    if len(focus) == 2 and focus[0] in old and focus[1] in new:
        left, right = word_diff(focus[0], focus[1])
        return _in_context(old, focus[0], left), _in_context(new, focus[1], right)
    return picked_out(rendered(old), rendered(new))


def _in_context(text: str, sentence: str, drawn: Text) -> Text:
    before, _, after = text.partition(sentence)
    if len(before) > _BEFORE:
        before = "…" + before[-_BEFORE:].partition(" ")[2]
    if len(after) > _AFTER:
        after = after[:_AFTER].rpartition(" ")[0] + "…"
    # The dot keeps the break or space after the sentence.
    return Text.assemble((rendered(before).plain, "muted"), drawn, (rendered(f".{after}").plain[1:], "muted"))
