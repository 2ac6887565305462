"""Taking a step without loading sync, if it turns out to concern no synced file."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from brain_tui.curation.core import Core
from brain_tui.model.memory import Memory

T = TypeVar("T")


class _ConcernsAFile(Exception):
    pass


def attempt(core: Core, work: Callable[[Core], T]) -> T | None:
    """The answer of a step that changes nothing which a file shows. Any other is dropped, and gives None."""

    def check() -> None:
        is_mirrored = any(one.is_mirror for one in core.store.folders.containing("markdown"))
        if is_mirrored or not all(_is_unwritten(core, *pair) for pair in core.store.memories.pending()):
            raise _ConcernsAFile

    checking = Core(core.shared, core.caller, core.now)
    checking.before_commit = check
    with suppress(_ConcernsAFile):
        return work(checking)
    return None


def _is_unwritten(core: Core, old: Memory | None, new: Memory | None) -> bool:
    """Whether no file shows a change: it is only of automatic links, or of a memory that is in none."""
    if old and new and old.but(links=new.links) == new:
        return all(link.auto for link in {*old.links} ^ {*new.links})
    return new is not None and not (new.home or (old and core.store.files.containing(old.id)))
