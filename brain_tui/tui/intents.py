"""What a verb is given, and what it gives back for the home screen to carry out."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from brain_tui.brain import Brain
from brain_tui.model.errors import InvalidInput
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.records import Session
from brain_tui.model.results import Changed
from brain_tui.model.review import ReviewItem
from brain_tui.model.sections import Section
from brain_tui.tui.overview import Overview


class Selection(NamedTuple):
    """What the cursors and marks point at when a key is pressed."""

    overview: Overview
    row: Memory | None
    """The memory under the table's cursor, whichever pane has the focus."""
    memory_ids: Sequence[str] = ()
    """The marked memories, if the table leads."""
    items: Sequence[ReviewItem] = ()
    """The marked review items, else the one under the cursor, if the queue leads."""
    item: ReviewItem | None = None
    session: Session | None = None
    section: Section | None = None
    is_reading: bool = False
    """Whether Detail has the focus. `row` and `memory_ids` then come from its passage cursor."""
    passages: Sequence[int] = ()
    """The numbers of the chosen passages of `row`. Empty if the whole memory is chosen."""
    text_row: int | None = None
    """The line of the memory's text that is in question, from 0."""
    client: str | None = None
    """The client that the table's Loads column is for."""
    is_cut_off: bool = False
    """Whether Detail has more of what is in question than is in view."""
    objection: str = ""
    """The error to show if a verb needs one memory and the selection has none or several."""

    @property
    def memory_id(self) -> str:
        """The id of the memory that the review item is about, else of the cursor's row."""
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
        """The intent to go to the row's review item, so that a verdict key decides nothing unseen."""
        ids = set(self.memory_ids or [self.row.id] if self.row else [])
        if all(ids.isdisjoint(item.memory_ids) for item in (*self.overview.queue, *self.overview.hunches)):
            raise InvalidInput("That key settles an item of Review, and none is about this.")
        return ShowItem(lambda item: not ids.isdisjoint(item.memory_ids))


class ShowQuery(NamedTuple):
    query: str
    is_narrowed: bool = False
    """Whether the query applies within the chosen section, and not to the whole brain."""


class ShowSection(NamedTuple):
    section: Section | None


class ShowClient(NamedTuple):
    name: str


class ReadOn(NamedTuple):
    """After a verdict, move the passage cursor on, or with `is_item` start it anew in the next item."""

    is_item: bool = False


class ShowMemory(NamedTuple):
    id: str


class ShowItem(NamedTuple):
    """Go to the first review item for which `fits` is true."""

    fits: Callable[[ReviewItem], bool] = lambda item: True


class ShowReturned(NamedTuple):
    """Go to what an undo brought back, so that it can be decided again."""

    ids: Sequence[str]


class Say(NamedTuple):
    message: str
    style: str = "success"


class Receipt(NamedTuple):
    """The outcome of a change: the home screen reads the brain again, shows `message`, and does `then`."""

    message: str
    undoable: bool = True
    notes: Sequence[str] = ()
    unmarks: bool = False
    then: ShowMemory | ShowSection | ShowItem | ShowReturned | ShowClient | ReadOn | None = None

    @classmethod
    def of(cls, result: Changed, *, undoable: bool = True, unmarks: bool = True) -> "Receipt":
        return cls(result.message, undoable and not result.is_nothing, result.notes, unmarks)


class WriteStep(NamedTuple):
    """A change to the brain, which runs in a thread while the next key waits."""

    work: Callable[[], Receipt]


class Background(NamedTuple):
    """A long job. Only keys that were typed before it showed its progress wait for it."""

    work: Callable[[Progress], Receipt]
    is_write: bool = True
    """Whether the job changes the brain as a person's step, so that later writes must wait for it."""


class Perform(NamedTuple):
    action: str


class OpenBrain(NamedTuple):
    brain: Brain
    message: str = ""
    since: datetime | None = None
    """Where the news starts, for a brain such as the demo that has no last visit."""


Intent = (
    ShowQuery
    | ShowSection
    | ShowClient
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
