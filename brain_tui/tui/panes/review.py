"""Pane 3: the review queue, its marks and what was put off."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from rich.text import Text

from brain_tui.model.review import ReviewItem
from brain_tui.model.times import ago
from brain_tui.tui.panes.base import ListPane
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import lessons, places, review, rows, states
from brain_tui.tui.views.formatting import Hint
from brain_tui.tui.views.page import Page

_ALIGNED = 200


def _likeness(item: ReviewItem) -> tuple[object, ...]:
    """What review items must share to be marked together, and so to get one verdict."""
    return rows.label(item), item.certain, item.said_by, "cut" in item.verdicts, item.variant == "log"


class ReviewPane(ListPane[ReviewItem]):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui, 3, "review", self._draw, attrgetter("id"))
        self._label_width, self._spans_projects = 0, False
        self._postponed: dict[str, int] = {}
        self._opened: set[str | None] = set()

    def _draw(self, item: ReviewItem, width: int) -> Text:
        return rows.review_row(item, width, self._label_width, names_project=self._spans_projects)

    def show(self) -> None:
        queue = [*self.overview.queue, *self._hunch_rows()]
        if self._postponed:
            queue = sorted(queue, key=lambda item: self._postponed.get(item.id, 0))
        self._label_width = max((len(rows.label(item)) for item in queue[:_ALIGNED]), default=0)
        self._spans_projects = len({item.project for item in queue} - {None}) > 1
        # While nobody is in the queue, its cursor waits on what matters most.
        self.rows.set_items(queue, follow=self.is_leading)
        self.rows.when_empty = "" if self.ui.progress else states.no_items(self.overview, self.ui.keys)

    def _hunch_rows(self) -> Iterator[ReviewItem]:
        """The rows for hunches: one for each project, or one for each hunch once that row is opened."""
        by_project = defaultdict(list)
        for item in self.overview.hunches:
            by_project[item.project].append(item)
        for project, own in by_project.items():
            yield from own if project in self._opened else [review.folded_hunches(project, own)]

    def open_hunches(self, folded: ReviewItem) -> None:
        row = self.rows.cursor
        self._opened.add(folded.project)
        self.show()
        self.rows.move_to(row)

    def postpone(self, item: ReviewItem) -> None:
        self._postponed[item.id] = max(self._postponed.values(), default=0) + 1
        self.rows.move_to((self.rows.cursor + 1) % len(self.items))
        self.show()

    def mark_like(self, item: ReviewItem) -> None:
        like = {one.id for one in self.items if one.verdicts and _likeness(one) == _likeness(item)}
        self.rows.set_marks(() if like <= self.rows.marks else like)

    def redraw(self) -> None:
        marked = len(self.rows.marked) if self.is_leading else 0
        self.caption(
            f"{len(self.overview.queue):,}" if self.overview.queue else "",
            f"{marked:,} marked" if marked else "",
        )

    def detail(self, *, is_whole: bool) -> Page:
        if not (item := self.rows.current):
            return Page()
        page = self._page_of(item, is_whole)
        if item.project and self._spans_projects:
            return page._replace(caption=" ─ ".join(filter(None, (item.project, page.caption))))
        return page

    def _page_of(self, item: ReviewItem, is_whole: bool) -> Page:
        brain, keys = self.ui.brain, self.ui.keys
        if not item.verdicts:
            return review.hunches_page(
                [one for one in self.overview.hunches if one.project == item.project], keys
            )
        if item.lesson:
            files = brain.lessons.files_for(item)
            return lessons.page(brain.lessons.with_examples(item), files, self.overview, brain.now())
        if item.variant == "twins":
            ids = (place.memory_id for place in item.places[:2])
            return review.twins_page(
                item, [name and ago(brain.show(name).updated, brain.now()) for name in ids], keys
            )
        if item.variant == "returned":
            return review.returned_page(item, keys)
        if item.said_by and item.evidence:
            return places.claims_page(
                item, lambda name, proof: brain.proofs.excerpt(brain.show(name), proof), brain.now(), keys
            )
        if places.is_spread(item):
            return places.page(item, brain.now(), keys)
        memories = [brain.show(memory_id) for memory_id in item.memory_ids[: review.LISTED]]
        around, earlier = brain.document(memories[0]), brain.earlier_text(item)
        page = review.item_page(
            item,
            memories,
            around,
            earlier,
            brain.now(),
            keys,
            is_whole=is_whole,
            survivor=brain.survivor(item),
        )
        why = brain.why(memories[0].id) if item.kind == "candidate" and not item.query else None
        return page._replace(foot=review.last_words(why)) if why else page

    def hints(self) -> list[Hint]:
        if marked := self.rows.marked:
            return [
                *self.hinted(("back", f"unmark {len(marked):,}")),
                *review.hints(marked[0], self.ui.keys)[:-1],
            ]
        if item := self.rows.current:
            return [
                *review.hints(item, self.ui.keys),
                *self.hinted(("detail", "passages"), ("mark_all", "mark like items")),
            ]
        return self.hinted(
            ("memories", "go to Memories"), ("scan", "scan"), ("health", "health"), ("quit", "quit")
        )
