"""Which memories and review items are marked."""

from collections.abc import Sequence

from brain_tui.model.memory import Memory
from brain_tui.tui.widgets.virtual_list import VirtualList

Table = VirtualList[Memory]


class Marks:
    def __init__(self) -> None:
        self.fixed: set[str] = set()
        self.anchor: int | None = None
        """Where an open range starts; it ends at the cursor."""
        self.hidden = 0
        self.items: set[str] = set()
        """Marked review items."""

    def _range(self, table: Table) -> range:
        if self.anchor is None:
            return range(0)
        return range(min(self.anchor, table.cursor), max(self.anchor, table.cursor) + 1)

    def covers(self, table: Table, row: int) -> bool:
        return table.items[row].id in self.fixed or row in self._range(table)

    def ids(self, table: Table) -> set[str]:
        return (
            self.fixed
            if self.anchor is None
            else self.fixed | {table.items[row].id for row in self._range(table)}
        )

    def close_range(self, table: Table) -> None:
        self.fixed, self.anchor = self.ids(table), None

    def rows_changing(self, table: Table, memories: Sequence[Memory]) -> None:
        """A range is made of positions, so it is fixed before they shift."""
        if self.anchor is not None and [m.id for m in table.items] != [m.id for m in memories]:
            self.close_range(table)
        self.hidden = len(self.fixed.difference(memory.id for memory in memories)) if self.fixed else 0

    def clear(self) -> None:
        self.fixed, self.anchor, self.hidden, self.items = set(), None, 0, set()
