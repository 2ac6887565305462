"""The text of memories as pieces of a page: plain, as a diff, or with what a finding is about picked out."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.text import Text

from brain_tui.markdown.context import SEPARATOR, forbids
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import worst
from brain_tui.model.results import count
from brain_tui.model.sections import document_of
from brain_tui.tui.views import proofs
from brain_tui.tui.views.diff import picked_out
from brain_tui.tui.views.formatting import highlighted, literal
from brain_tui.tui.views.markdown import ShownBlock, blocks
from brain_tui.tui.views.page import GAP, Piece

_AROUND = 2
"""Pieces that stay on each side of a change, when what lies between changes is folded."""
_SHORT = 300


class Highlights(NamedTuple):
    """What to highlight in one memory's text."""

    before: str | None = None
    """The memory's earlier text, to show a diff from."""
    after: str | None = None
    """A proposed text, to show a diff to."""
    rows: frozenset[int] = frozenset()
    quotes: Sequence[str] = ()
    """Words to highlight on the lines in `rows`."""
    remarks: Sequence[tuple[int, RenderableType]] = ()
    """Remarks to show, each above the line with its number."""
    words: Sequence[str] = ()
    """The filter's words, which are highlighted everywhere."""
    sign: str = ""
    recedes: bool = False
    cites: bool = False
    """Whether a line with its proof follows each claim."""


PLAIN = Highlights()


@dataclass(slots=True)
class _Drawn:
    block: ShownBlock
    highlights: Highlights
    sign: str
    counterpart: ShownBlock | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        text = highlighted(self.block.styled(), self.highlights.words)
        if self.counterpart:
            other = self.counterpart.styled()
            picked_out(*((text, other) if self.sign == "-" else (other, text)))
        elif self.sign in ("-", "+"):
            text.stylize("error" if self.sign == "-" else "success")
        elif self.sign == "!" and self.highlights.quotes:
            text.highlight_words(self.highlights.quotes, "removed")
        if self.highlights.recedes:
            text.stylize("muted")
        for line in self.block.lines(text, console, options.max_width):
            yield from Text.assemble(line).render(console, end="\n")


def _blocks(text: str, as_item: bool) -> Sequence[ShownBlock]:
    own = blocks(text)
    if not as_item or not own or own[0].lead or own[0].columns:
        return own
    return [one._replace(lead=("  " if at else "• ") + one.lead) for at, one in enumerate(own)]


def _compared(
    old: Sequence[ShownBlock], new: Sequence[ShownBlock]
) -> Iterator[tuple[ShownBlock | None, ShownBlock | None]]:
    from rapidfuzz.distance import Levenshtein

    for change in Levenshtein.opcodes([one.source for one in old], [one.source for one in new]):
        yield from zip_longest(
            old[change.src_start : change.src_end], new[change.dest_start : change.dest_end]
        )


def text_of(memory: Memory, highlights: Highlights = PLAIN, *, as_item: bool = False) -> list[Piece]:
    own, pieces, row = _blocks(memory.content, as_item), list[Piece](), 0
    remarks = sorted(highlights.remarks, key=lambda remark: -remark[0])
    pairs: Iterator[tuple[ShownBlock | None, ShownBlock | None]] = zip(own, own, strict=True)
    if highlights.before is not None:
        pairs = _compared(_blocks(highlights.before, as_item), own)
    elif highlights.after is not None:
        pairs = _compared(own, _blocks(highlights.after, as_item))
    for old, new in pairs:
        block = old if highlights.before is None else new
        row = block.row if block else row
        while block and remarks and remarks[-1][0] <= row + block.source.count("\n"):
            pieces.append(Piece(remarks.pop()[1], memory.id, row))
        if block and old and new and old.source == new.source:
            is_named = highlights.rows and not highlights.rows.isdisjoint(
                range(row, row + block.source.count("\n") + 1)
            )
            sign = "!" if is_named else highlights.sign
            pieces.append(Piece(_Drawn(block, highlights, sign), memory.id, row, sign))
            continue
        for side, other, sign in ((old, new, "-"), (new, old, "+")):
            if side and (side.source or side is block):
                pieces.append(Piece(_Drawn(side, highlights, sign, other), memory.id, row, sign))
    return _with_claims(pieces, memory, highlights.cites) if memory.claims else pieces


def _with_claims(pieces: list[Piece], memory: Memory, cites: bool) -> list[Piece]:
    rows, own = [piece.row for piece in pieces], defaultdict(list)
    for claim in memory.claims or ():
        if claim.says in memory.content:  # Depth 1 shows only the start of a text.
            own[bisect_right(rows, claim.row_in(memory.content)) - 1].append(claim)
    marked = []
    for at, piece in enumerate(pieces):
        marked.append(piece._replace(mark=worst(own[at])))
        marked += [
            Piece(proofs.citation(one), memory.id, piece.row) for one in own[at] if cites and one.proof
        ]
    return marked


def drawn(text: str) -> Group:
    """Rendered Markdown, for a text that is not a memory."""
    return Group(*(_Drawn(block, PLAIN, "") for block in blocks(text)))


def _headings(context: str | None, above: str | None) -> Text:
    """The headings above a passage. The file's title is left out if `above` has shown it."""
    parts = (context or "").split(SEPARATOR)
    is_shown = len(parts) > 1 and (above or "").startswith(parts[0]) and not forbids(parts[0])
    return literal(SEPARATOR.join(parts[is_shown:]), "warning" if forbids(context) else "heading")


def texts_of(
    memories: Sequence[Memory], highlights: Mapping[str, Highlights], others: Highlights = PLAIN
) -> list[Piece]:
    """One note, the passages of a document under their headings, or some memories one after the other."""
    if len(memories) == 1 and not document_of(memories[0]):
        return text_of(memories[0], highlights.get(memories[0].id, others))
    pieces: list[Piece] = []
    above, was_long = None, False
    for memory in memories:
        is_long = (
            not memory.context
            and not document_of(memory)
            and (len(memory.content) > _SHORT or memory.has_own_title)
        )
        if pieces and (is_long or was_long or memory.context != above):
            pieces.append(GAP)
        if is_long:
            pieces.append(Piece(literal(memory.title, "heading"), memory.id))
        elif memory.context and memory.context != above:
            pieces.append(Piece(_headings(memory.context, above)))
        pieces += text_of(memory, highlights.get(memory.id, others), as_item=not is_long)
        above, was_long = memory.context, is_long
    return pieces


def signed(pieces: Sequence[Piece]) -> range:
    """The range from the first piece with a sign, and the remarks above it, to the last."""
    if not (own := [at for at, piece in enumerate(pieces) if piece.sign]):
        return range(0)
    start = own[0]
    while start and pieces[start - 1][1:3] == pieces[own[0]][1:3]:
        start -= 1
    return range(start, own[-1] + 1)


def folded(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces, with each long stretch between two changes folded into one line."""
    runs = [list(run) for _, run in groupby(pieces, lambda piece: bool(piece.sign))]
    for run in runs[1:-1]:
        end = (
            next((at for at in range(len(run), 0, -1) if isinstance(run[at - 1].shown, _Drawn)), 0) - _AROUND
        )
        if not run[0].sign and end - _AROUND > 2:
            left_out = Text(f"⋯ {count(run[end].row - run[_AROUND].row, 'line')}", "muted")
            run[_AROUND:end] = [Piece(Padding(left_out, (0, 2)))]
    return [piece for run in runs for piece in run]
