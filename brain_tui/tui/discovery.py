"""What agents keep on this computer, and could be brought in."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from brain_tui.brain import Brain
from brain_tui.model.results import FoundProject

if TYPE_CHECKING:
    from brain_tui.formats import Found


class Discovery(NamedTuple):
    projects: list[FoundProject]
    others: "list[Found]"
    """The stores that belong to none of them, of which only a copy can be had with one key."""

    @property
    def memories(self) -> int:
        return sum(project.memories for project in self.projects) + sum(one.count for one in self.others)


def discover(brain: Brain) -> Discovery:
    projects = brain.discover_projects()
    covered = {Path(store).resolve() for project in projects for store in project.stores}
    return Discovery(projects, [one for one in brain.discover() if one.path.resolve() not in covered])
