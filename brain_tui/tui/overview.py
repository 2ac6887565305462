"""What the home screen shows, read from the brain in one go so that any thread can do it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from brain_tui.brain import Brain
from brain_tui.model.errors import InvalidInput, describe_crash
from brain_tui.model.memory import Memory
from brain_tui.model.news import News
from brain_tui.model.records import Session
from brain_tui.model.review import ReviewItem, counted
from brain_tui.model.sections import Section, Size
from brain_tui.model.transfers import FoundProject

if TYPE_CHECKING:
    from brain_tui.sources.units import FoundStore

_NOTABLE_GAIN = 500


class Discovery(NamedTuple):
    projects: list[FoundProject]
    others: "list[FoundStore]"
    """The stores that belong to no project. One key imports a copy of these, and does not sync them."""
    beside: Sequence[Path] = ()
    """Checkouts that lie beside the projects. They may be a stranger's, so they are only offered."""

    @property
    def memories(self) -> int:
        return sum(project.memories for project in self.projects) + sum(one.count for one in self.others)

    @property
    def tokens(self) -> int:
        return sum(project.tokens for project in self.projects) + sum(one.tokens for one in self.others)

    @property
    def known(self) -> int:
        """How many of the memories are in this brain already."""
        sizes = (size for project in self.projects for size in project.sizes.values())
        return sum(size.known for size in sizes) + sum(one.known for one in self.others)

    @property
    def paths(self) -> list[Path]:
        stores = [Path(store) for project in self.projects for store in project.stores]
        return stores + [one.path for one in self.others]

    def with_own_files(self, among: Sequence[FoundProject]) -> "Discovery":
        """This discovery with the user's own files from `among`, which come with the first project."""
        own = [one for one in among if not (one.name or one.followed or one in self.projects)]
        return self._replace(projects=self.projects + own) if self.projects else self


def discover(brain: Brain) -> Discovery:
    projects = brain.discover_projects()
    others = brain.discover([store for project in projects for store in project.stores])
    return Discovery(projects, others, brain.checkouts_beside(projects))


def discover_at(brain: Brain, folder: Path) -> Discovery:
    """What following the checkout around a folder would bring."""
    return Discovery(brain.discover_projects(folder, only_new=True), [])


class View(NamedTuple):
    query: str = ""
    order: str = "file"
    typing: bool = False
    """Whether the query is being typed, so that its last word may be unfinished."""
    section: Section | None = None
    """What the table and the queue are narrowed to."""
    client: str | None = None
    """The one that Loads is for. None stands for whichever loads a memory soonest."""
    since: datetime | None = None
    """The time after which a change counts as news."""
    projects: Sequence[FoundProject] = ()
    """The projects on this computer that were not followed when the UI opened."""
    known: frozenset[str] = frozenset()
    """The paths of the projects that were on this computer at the last visit."""
    tokens_then: Mapping[str, int] = {}
    """The tokens of each store at the last visit, by its path."""


class Rows(NamedTuple):
    view: View
    memories: list[Memory]
    problem: str = ""


class Overview(NamedTuple):
    revision: int = -1
    sizes: Mapping[Section, Size] = {}
    uncommitted: frozenset[str] = frozenset()
    checkouts: Mapping[str, str] = {}
    found: Discovery | None = None
    """What could be brought in: into a brain that has never held a memory, or as the chosen project."""
    offered: Sequence[FoundProject] = ()
    """The projects on this computer of which the brain holds nothing."""
    newly_offered: Sequence[FoundProject] = ()
    sessions: Mapping[str, Session] = {}
    current: Session | None = None
    queue: Sequence[ReviewItem] = ()
    hunches: Sequence[ReviewItem] = ()
    waiting: int = 0
    """The number of review items in all projects."""
    findings: Mapping[str | None, int] = {}
    """The number of findings in each project, whatever the queue is narrowed to."""
    disputed: frozenset[str] = frozenset()
    with_lessons: frozenset[str] = frozenset()
    """The sessions that an open lesson has been seen in."""
    news: News = News()
    grown: Mapping[str, Mapping[str, int]] = {}
    """By project, the tokens that its stores have gained since the last visit, with or without an event."""
    failure: str = ""
    """Why the brain cannot be read."""

    @property
    def is_read(self) -> bool:
        return self.revision >= 0

    def size_of(self, section: Section | None) -> Size:
        if section:
            return self.sizes.get(section, Size())
        return Size(
            *map(sum, zip(*(size for one, size in self.sizes.items() if one.by == "project"), strict=True))
        )


class Shown(NamedTuple):
    overview: Overview
    rows: Rows


def read_rows(brain: Brain, view: View) -> Rows:
    try:
        return Rows(
            view,
            brain.list(
                view.query, order=view.order, typing=view.typing, within=view.section, client=view.client
            ),
        )
    except InvalidInput as error:
        return Rows(view, [], str(error))


def read_first_rows(brain: Brain, view: View, count: int) -> Rows:
    """The first rows of the working folder's project if the brain knows it, else of all projects."""
    memories = brain.first(count, project := brain.working_project())
    is_known = project and memories and memories[0].project == project
    return Rows(view._replace(section=Section(project) if is_known else None), memories)


def tokens_of_stores(sizes: Mapping[Section, Size]) -> dict[Section, int]:
    return {one: size.tokens for one, size in sizes.items() if one.by == "file" and one.project and one.key}


def _grown(sizes: Mapping[Section, Size], then: Mapping[str, int]) -> dict[str, dict[str, int]]:
    """The gain of each store, in the projects that were known then and have grown notably."""
    gains = defaultdict[str, dict[str, int]](dict)
    for store, tokens in tokens_of_stores(sizes).items():
        gains[str(store.project)][str(store.key)] = tokens - then.get(str(store.key), 0)
    return {
        project: {path: gain for path, gain in own.items() if gain}
        for project, own in gains.items()
        if not then.keys().isdisjoint(own) and sum(own.values()) >= _NOTABLE_GAIN
    }


def _read_overview(brain: Brain, view: View) -> Overview:
    revision, sizes, whole = brain.revision(), brain.sections(), brain.review()
    queue = brain.review(view.section) if view.section else whole
    offered = [one for one in view.projects if Section(one.name) not in sizes]
    chosen = [one for one in offered if view.section == Section(one.name)]
    found = Discovery(chosen, []) if chosen else None if sizes or brain.list("is:any") else discover(brain)
    stores = brain.sync.list()
    unloaded = {one.path for one in stores if set(one.loading.values()) == {"never"}}
    return Overview(
        grown=_grown({one: size for one, size in sizes.items() if one.key not in unloaded}, view.tokens_then),
        revision=revision,
        sizes=sizes,
        uncommitted=frozenset(one.path for one in stores if one.is_uncommitted),
        checkouts=brain.checkouts(),
        found=found,
        offered=offered,
        newly_offered=[one for one in offered if one.path not in view.known],
        sessions={session.id: session for session in brain.sessions()},
        current=brain.current_session(),
        queue=counted(queue),
        hunches=[item for item in queue if item.hunch],
        waiting=len(counted(whole)),
        findings=Counter(item.project for item in counted(whole) if item.kind != "candidate"),
        disputed=frozenset(name for item in whole if item.disputes for name in item.memory_ids),
        with_lessons=frozenset(name for one in counted(whole) if one.lesson for name in one.lesson.seen_in),
        news=brain.news(view.since) if view.since else News(),
    )


def read_all(brain: Brain, view: View) -> Shown:
    try:
        return Shown(_read_overview(brain, view), read_rows(brain, view))
    except Exception as error:
        return Shown(Overview(failure=describe_crash(error)), Rows(view, []))
