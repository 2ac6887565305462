"""What the Detail pane shows: a page of pieces, of which only those in view are ever drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.console import RenderableType

from brain_tui.model.memory import Memory


class Piece(NamedTuple):
    shown: RenderableType
    memory_id: str = ""
    row: int = 0
    """Its line in that memory's text."""
    sign: str = ""
    """In the margin: `-` and `+` of a diff, `!` for a finding, `▌` for the passage in question."""


GAP = Piece("")


class Page(NamedTuple):
    caption: str = ""
    pieces: Sequence[Piece] = ()
    head: RenderableType = ""
    """It stays in view, as does `foot` where there is room."""
    foot: RenderableType = ""
    point: range = range(0)
    """The pieces in question. The page opens at them, and the layout makes room for them."""
    memories: Sequence[Memory] = ()
    """Those whose text it shows, for the passage cursor."""
    subject: object = None
    """While this stays the same, so does the reader's place."""

    @classmethod
    def of(cls, caption: str, *shown: RenderableType, subject: object = None) -> "Page":
        return cls(caption, list(map(Piece, shown)), point=range(len(shown)), subject=subject or caption)
