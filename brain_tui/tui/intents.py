"""What a verb is given, and what it gives back for the home screen to carry out."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from brain_tui.brain import Brain
from brain_tui.model.errors import InvalidInput
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.records import Session
from brain_tui.model.results import Changed, ReviewItem
from brain_tui.model.sections import Section
from brain_tui.tui.overview import Overview


class Selection(NamedTuple):
    """What is in front when a key is pressed."""

    overview: Overview
    row: Memory | None
    """Under the cursor of the table, in front or not."""
    memory_ids: Sequence[str] = ()
    """With the table in front, the marked memories."""
    items: Sequence[ReviewItem] = ()
    """With the queue in front, the marked items, else the cursor's."""
    item: ReviewItem | None = None
    session: Session | None = None
    section: Section | None = None
    is_reading: bool = False
    """The passage cursor is in front. `row` is then its memory, and `memory_ids` those that it has chosen."""
    passages: Sequence[int] = ()
    """Those of `row` that it has chosen, if they are not all."""
    text_row: int | None = None
    """The line of the memory's text that is in question, from 0."""
    objection: str = ""
    """Why there is no one memory to act on."""

    @property
    def memory_id(self) -> str:
        """The cursor's row, or what the review item is about."""
        of_item = self.item.memory_ids[0] if self.item and self.item.memory_ids else None
        if self.objection or not (memory_id := of_item if self.item else self.row and self.row.id):
            raise InvalidInput(self.objection or "There is no memory here to act on.")
        return memory_id

    @property
    def targets(self) -> Sequence[str]:
        return self.memory_ids or [self.memory_id]

    @property
    def project(self) -> str | None:
        return self.section.project if self.section else None

    @property
    def its_item(self) -> "ShowItem":
        """Pressed elsewhere, a verdict key only goes to the queue: nothing is decided unseen."""
        return ShowItem(lambda item: self.row is not None and self.row.id in item.memory_ids)


class ShowQuery(NamedTuple):
    query: str
    is_narrowed: bool = False
    """It stays within the chosen section."""


class ShowSection(NamedTuple):
    section: Section | None


class ReadOn(NamedTuple):
    """What the passage cursor was on has been judged."""

    is_item: bool = False


class ShowMemory(NamedTuple):
    id: str


class ShowItem(NamedTuple):
    """The first of the queue that fits."""

    fits: Callable[[ReviewItem], bool] = lambda item: True


class ShowReturned(NamedTuple):
    """What an undo brought back, so that it can be decided again."""

    ids: Sequence[str]


class Say(NamedTuple):
    message: str
    style: str = "success"


class Receipt(NamedTuple):
    """The brain has changed."""

    message: str
    undoable: bool = True
    notes: Sequence[str] = ()
    unmarks: bool = False
    then: ShowMemory | ShowItem | ShowReturned | ReadOn | None = None

    @classmethod
    def of(cls, result: Changed, *, undoable: bool = True, unmarks: bool = True) -> "Receipt":
        return cls(result.message, undoable and not result.is_nothing, result.notes, unmarks)


class WriteStep(NamedTuple):
    """The next key waits for it."""

    work: Callable[[], Receipt]


class Background(NamedTuple):
    """A long job. Only keys that were typed before it showed its progress wait for it."""

    work: Callable[[Progress], Receipt]
    is_write: bool = True
    """A person's step, which their later ones wait for."""


class Perform(NamedTuple):
    action: str


class OpenBrain(NamedTuple):
    brain: Brain
    message: str = ""
    since: datetime | None = None
    """For a brain that has had no visit to go by."""


Intent = (
    ShowQuery
    | ShowSection
    | ReadOn
    | ShowMemory
    | ShowItem
    | ShowReturned
    | Say
    | Receipt
    | WriteStep
    | Background
    | Perform
    | OpenBrain
    | None
)
