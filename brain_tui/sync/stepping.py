"""Taking a step. `acting` makes the files follow it; that is slow to load, so it is spared if it can be."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from brain_tui.curation import jobs
from brain_tui.curation.core import Core
from brain_tui.model.memory import Memory
from brain_tui.model.results import Changed, Remembered

T = TypeVar("T")


class _ConcernsAFile(Exception):
    pass


def writes_files(core: Core) -> bool:
    """Whether a step of this caller may have to change a file."""
    with core.reading():
        store = core.store
        return not core.caller.agent and len(store.folders) + len(store.followed) + len(store.rewrites) > 0


def with_writes(core: Core, work: Callable[[Core], T]) -> tuple[T, Changed]:
    """Take a step whose answer is no `Changed`. Gives that answer, and what became of the files."""
    if not writes_files(core):
        return work(core), Changed()
    from brain_tui.sync import acting

    return acting.step(core, work)


def take(
    core: Core,
    work: Callable[[Core], Changed],
    *,
    about: Sequence[str] = (),
    settling: Sequence[str] = (),
    sides: int = 1,
    is_undo: bool = False,
    may_rewrite: bool = False,
) -> Changed:
    """Take a step, have the files follow it, and check again what it has edited.

    `settling` are the ids of its review items. With `may_rewrite`, it can change files that are not synced.
    The other options are those of `acting.step`.
    """
    with core.reading():
        before = core.store.revision
    if may_rewrite or writes_files(core):
        from brain_tui.sync import acting

        result, files = acting.step(core, work, about=about, sides=sides, is_undo=is_undo)
        result.files, result.spared = files.files, files.spared
        result.message, result.notes = result.message + files.message, files.notes + result.notes
    else:
        result = work(core)
    if before != core.store.revision:
        jobs.rechecking.after_edits(core, result, settling)
    return result


def take_or_try(core: Core, work: Callable[..., Changed], ids: Sequence[str], dry_run: bool) -> Changed:
    """Take a step on some memories. A dry run only tries it out, to tell what it would do to files."""
    if not dry_run:
        return take(core, work, about=ids)
    result = work(core, dry_run=True)
    if result.changed and writes_files(core):
        from brain_tui.sync import acting

        result.diffs = acting.tried_out(core, work)
    return result


def remember(core: Core, work: Callable[[Core], Remembered]) -> Remembered:
    """Take a step of remembering, and add to its message what became of the files."""
    result, files = with_writes(core, work)
    told = files.message.removeprefix("; ")
    sentences = [f"{told[0].upper()}{told[1:]}."] if told else []
    result.message = " ".join([result.message, *sentences, *files.notes])
    return result


def remember_lightly(core: Core, work: Callable[[Core], Remembered]) -> Remembered:
    """`remember` for a text that names no file. Few of those concern one, so it is first tried without."""

    def refuse_files() -> None:
        is_mirrored = any(one.is_mirror for one in core.store.folders.containing("markdown"))
        if is_mirrored or not all(_is_unwritten(core, *pair) for pair in core.store.memories.pending()):
            raise _ConcernsAFile

    with suppress(_ConcernsAFile):
        return work(core.rehearsing(refuse_files) if writes_files(core) else core)
    return remember(core, work)


def _is_unwritten(core: Core, old: Memory | None, new: Memory | None) -> bool:
    """Whether no file shows a change: it is only of automatic links, or of a memory that is in none."""
    if old and new and old.but(links=new.links) == new:
        return all(link.auto for link in {*old.links} ^ {*new.links})
    return new is not None and not (new.home or (old and core.store.files.containing(old.id)))
