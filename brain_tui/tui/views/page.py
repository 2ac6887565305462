"""What the Detail pane shows: a page of pieces, of which only those in view are ever drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.console import RenderableType

from brain_tui.model.memory import Memory
from brain_tui.model.proofs import Verified


class Piece(NamedTuple):
    shown: RenderableType
    memory_id: str = ""
    row: int = 0
    """The piece's line in the memory's text."""
    sign: str = ""
    """In the margin: `-` and `+` of a diff, `!` for a finding, `▌` for the passage in question."""
    mark: Verified | None = None
    """The state of a claim that starts here. It stands in the margin where no sign does."""


GAP = Piece("")


class Page(NamedTuple):
    caption: str = ""
    pieces: Sequence[Piece] = ()
    head: RenderableType = ""
    """What stays in view above the pieces, as `foot` does below them where there is room."""
    foot: RenderableType = ""
    point: range = range(0)
    """The pieces in question. The page opens at them, and the layout makes room for them."""
    memories: Sequence[Memory] = ()
    """The memories whose text the page shows, for the passage cursor."""
    subject: object = None
    """What the page is about. The scroll position is kept while this stays the same."""

    @classmethod
    def of(cls, caption: str, *shown: RenderableType, subject: object = None) -> "Page":
        return cls(caption, list(map(Piece, shown)), point=range(len(shown)), subject=subject or caption)
