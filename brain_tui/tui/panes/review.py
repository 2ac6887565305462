"""Pane 3: the review queue, its marks and what was put off."""

from operator import attrgetter

from rich.console import RenderableType

from brain_tui.model.results import ReviewItem
from brain_tui.tui.panes.base import ListPane
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import review, rows, states
from brain_tui.tui.views.text import Hint


class ReviewPane(ListPane[ReviewItem]):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui, 3, "Review", rows.review_row, attrgetter("id"))
        self.marks: set[str] = set()
        self._postponed: dict[str, int] = {}
        self.rows.is_marked = lambda row: self.items[row].id in self.marks

    @property
    def marked(self) -> list[ReviewItem]:
        return [item for item in self.items if item.id in self.marks] if self.marks else []

    def show(self) -> None:
        queue = self.overview.queue
        if self._postponed:
            queue = sorted(queue, key=lambda item: self._postponed.get(item.id, 0))
        # While nobody is in the queue, its cursor waits on what matters most.
        self.rows.set_items(queue, follow=self.has_class("-leading"))
        done = states.notice("✓ Nothing to review", (self.ui.keys["scan"], "scan again"), style="success")
        self.rows.when_empty = "" if self.overview.revision < 0 or self.overview.found else done

    def postpone(self, item: ReviewItem) -> None:
        self._postponed[item.id] = max(self._postponed.values(), default=0) + 1
        self.rows.move_to((self.rows.cursor + 1) % len(self.items))
        self.show()

    def mark_like(self, item: ReviewItem) -> None:
        # Sure duplicates and mere look-alikes do not deserve one verdict.
        like = {one.id for one in self.items if (one.kind, one.certain) == (item.kind, item.certain)}
        self.marks = set() if like <= self.marks else like
        self.rows.refresh()

    def redraw(self) -> None:
        marked = len(self.marked) if self.has_class("-leading") else 0
        self.caption(f"{len(self.items):,}" if self.items else "", f"{marked:,} marked" if marked else "")

    def detail(self) -> tuple[str, RenderableType]:
        if not (item := self.rows.current):
            return "", ""
        brain = self.ui.brain
        memories = [brain.show(memory_id) for memory_id in item.memory_ids[: review.SHOWN]]
        earlier = brain.earlier_text(item)
        return item.kind, review.item_view(item, memories, earlier, brain.now(), self.ui.keys)

    def hints(self) -> list[Hint]:
        if marked := self.marked:
            return [
                *self.hinted(("back", f"unmark {len(marked):,}")),
                *review.hints(marked[0], self.ui.keys)[:-1],
            ]
        if item := self.rows.current:
            return [*review.hints(item, self.ui.keys), *self.hinted(("mark_all", "mark like items"))]
        return self.hinted(
            ("memories", "go to Memories"), ("scan", "scan"), ("health", "health"), ("quit", "quit")
        )
