"""What agents keep on this computer, and could be brought in."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from brain_tui.brain import Brain
from brain_tui.model.results import FoundProject

if TYPE_CHECKING:
    from brain_tui.sources.units import FoundStore


class Discovery(NamedTuple):
    projects: list[FoundProject]
    others: "list[FoundStore]"
    """The stores that belong to none of them, of which only a copy can be had with one key."""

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
        """All that following these brings, since the user's own files come with the first project."""
        own = [one for one in among if not (one.name or one.followed or one in self.projects)]
        return self._replace(projects=self.projects + own) if self.projects else self


def discover(brain: Brain) -> Discovery:
    projects = brain.discover_projects()
    return Discovery(projects, brain.discover([store for project in projects for store in project.stores]))


def discover_at(brain: Brain, folder: Path) -> Discovery:
    """What following the checkout around a folder would bring."""
    return Discovery(brain.discover_projects(folder, only_new=True), [])
