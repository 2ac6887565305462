"""A cursor and marks on a sequence, as the table, the queue, Detail and the Import screen have them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


class Markable(Generic[T]):
    """A list's items, cursor and marks. Marks are kept by key, so they outlast a filter that hides them."""

    def __init__(self, key: Callable[[T], object]) -> None:
        self.key_of = key
        self.items: Sequence[T] = ()
        self.cursor = 0
        self._marks: set[object] = set()
        self._range_start: int | None = None
        """Where an open range of marks starts; it ends at the cursor."""

    def show_marks(self) -> None:
        """Called whenever the marks have changed."""

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    @property
    def open_range(self) -> range:
        if self._range_start is None:
            return range(0)
        return range(min(self._range_start, self.cursor), max(self._range_start, self.cursor) + 1)

    @property
    def marks(self) -> set[object]:
        """The keys of all marked items, listed or not."""
        return self._marks | {self.key_of(self.items[row]) for row in self.open_range}

    @property
    def marked(self) -> list[T]:
        """The marked items that are listed, in order."""
        marks = self.marks
        return [item for item in self.items if self.key_of(item) in marks] if marks else []

    def is_marked(self, row: int) -> bool:
        return row in self.open_range or self.key_of(self.items[row]) in self._marks

    def set_marks(self, keys: Iterable[object]) -> None:
        self._marks, self._range_start = set(keys), None
        self.show_marks()

    def unmark(self) -> None:
        self.set_marks(())

    def toggle_mark(self) -> None:
        if self.items:
            self.set_marks(self.marks ^ {self.key_of(self.items[self.cursor])})

    def toggle_range(self) -> None:
        """Open a range at the cursor, or close the open one and keep its marks."""
        if self._range_start is None and self.items:
            self._range_start = self.cursor
            self.show_marks()
        else:
            self.set_marks(self.marks)

    def toggle_all(self) -> None:
        listed, marks = set(map(self.key_of, self.items)), self.marks
        self.set_marks(marks - listed if listed <= marks else marks | listed)
