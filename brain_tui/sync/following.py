"""Following checkouts: every store in them or kept for them is synced, those that appear later too."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from brain_tui.curation.core import Core, projects
from brain_tui.model import fields
from brain_tui.model.bookkeeping import OWN_FILES, Followed
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.results import count
from brain_tui.repository.naming import checkout_of, git_folder_of, main_checkout_of, real
from brain_tui.sources import files
from brain_tui.sources.locating import Search
from brain_tui.sources.units import Location
from brain_tui.sync import enrolling, loading, watching
from brain_tui.sync.report import SyncReport


class Searched(msgspec.Struct, frozen=True):
    """A search for stores, which need not be repeated until something that it looked at changes."""

    stamps: dict[str, int] = {}
    found: list[str] = []
    followed: list[str] = []


def follow(core: Core, paths: Sequence[str | os.PathLike[str]]) -> None:
    """Record the checkouts around the paths, and the user's own files."""
    core.require_person("follow a project")
    if core.caller.is_demo:
        raise InvalidInput("The demo follows no project. Leave it first.")
    tops = []
    for path in paths:
        if not str(path).strip() or not (folder := real(path)).is_dir():
            raise InvalidInput(f"{fields.shown(str(path))} is not a folder. `brain sync add` syncs one file.")
        if not real("~").is_relative_to(top := checkout_of(folder)):
            tops.append(top)
    for top in tops:
        _notice_move(core, top)
    with core.reading():
        replaced = [one for top in tops if (one := core.store.followed.get(str(top))) and _is_lost(core, one)]
        containers = [one for old in replaced for one in core.store.folders.where(followed=old.id)]
    enrolling.drop(core, containers)
    with core.operation("follow") as operation:
        core.store.followed.remove(*(one.id for one in replaced))
        wanted = [
            Followed(OWN_FILES, since=core.now()),
            *(Followed(str(top), projects.claim(core, top), since=core.now()) for top in tops),
        ]
        new = [core.store.followed.put(one) for one in wanted if one.id not in core.store.followed]
        operation.label = f"follow {count(sum(one.id != OWN_FILES for one in new), 'project')}"


def _is_lost(core: Core, followed: Followed) -> bool:
    top = Path(followed.id)
    return bool(followed.project) and (not top.is_dir() or projects.is_replaced(core, top, followed.project))


def _notice_move(core: Core, top: Path) -> None:
    """Treat a checkout as moved here if a followed checkout of the same project is missing."""
    name = projects.name_of(core, top)
    with core.reading():
        kin = [] if str(top) in core.store.followed else core.store.followed.where(project=name)
    if old := next((one for one in kin if _is_lost(core, one)), None):
        from brain_tui.sync.relocating import relocate

        relocate(core, old, top)


def update_list(core: Core) -> None:
    """Notice a checkout that has moved to the working folder, and drop the stores of unfollowed ones."""
    with core.reading():
        every = [one for one in core.store.followed.all() if one.project]
    lost = {one.project for one in every} - {one.project for one in every if Path(one.id).is_dir()}
    if lost and not core.caller.agent and projects.working_project(core) in lost:
        _notice_move(core, checkout_of(projects.working_folder(core)))
    with core.reading():
        followed = core.store.followed
        dropped = [one for one in core.store.folders.all() if one.followed and one.followed not in followed]
    enrolling.drop(core, dropped)


def unfollow(core: Core, name: str) -> None:
    """Stop following a project or a path. The user's own files go by `global`, or with the last project."""
    core.require_person("stop following a project")
    with core.operation("unfollow", "stop following a project"):
        every = core.store.followed.all()
        named = [one for one in every if name in (one.project or "global", one.id)]
        named = named or [one for one in every if one.id == str(real(name))]
        if not named:
            raise NotFound(f"No project {fields.shown(name)} is followed. `brain project list` shows them.")
        left = [one for one in every if one not in named and one.id != OWN_FILES]
        core.store.followed.remove(*(one.id for one in (named if left else every)))


def refresh(core: Core, report: SyncReport) -> None:
    """Enrol the stores that have appeared, and drop those of checkouts that are no longer followed."""
    update_list(core)
    with core.reading():
        checkouts = [one for one in core.store.followed.all() if one.id != OWN_FILES]
    for one in checkouts:
        _search(core, [one], report, partial(_in_checkout, core, one), one.id)
    with core.reading():
        every = core.store.followed.all()
    if every:
        _search(core, every, report, partial(_in_tool_folders, every), "tools")
    if not core.caller.agent and not core.caller.is_hook:
        loading.refresh(core)


Found = Iterable[tuple[Location, Followed]]


def _in_checkout(core: Core, followed: Followed, search: Search) -> Found:
    """A checkout's stores. The user's own files are found first, so one linked from here stays theirs."""
    top = Path(followed.id)
    if _is_lost(core, followed):
        return ()
    if not core.caller.is_hook:
        with core.operation("sync", undoable=False):
            followed = core.store.followed.put(replace(followed, project=projects.claim(core, top)))
    search.in_own_files()
    search.procedures(None)
    # Another remote makes it another project.
    search.walker.note(git_folder_of(main_checkout_of(top)) / "config")
    return ((location, followed) for location in (*search.in_checkout(top), *search.procedures(top)))


def _in_tool_folders(followed: list[Followed], search: Search) -> Found:
    """The stores in tools' folders, each with its main checkout if that is followed, else a worktree."""
    owners = {None if one.id == OWN_FILES else main_checkout_of(Path(one.id)): one for one in followed}
    owners |= {Path(one.id): one for one in followed}
    for location in (*search.in_tool_folders(), *search.procedures(None)):
        owner = owners.get(location.checkout and main_checkout_of(location.checkout))
        if owner and (location.checkout or location.is_users_own):
            yield location, owner


def _search(
    core: Core, followed: list[Followed], report: SyncReport, find: Callable[[Search], Found], name: str
) -> None:
    name, ids = f"stores of {name}", [f"{one.id} {one.project}" for one in followed]
    before = watching.recall(core, name, Searched)
    if (
        before.followed == ids
        and all(files.changed_at(path) == stamp for path, stamp in before.stamps.items())
        and all(one in core.store.folders for one in before.found)
    ):
        return
    search, started = Search(), time.time_ns()
    records = [
        enrolling.record_for(place._replace(project=owner.project), owner.id) for place, owner in find(search)
    ]
    found = enrolling.enrol(core, records)
    _give_up(core, [path for path in search.refused if str(path) not in found], followed[0])
    if found != before.found or not before.stamps:
        report.warnings += [*search.warnings, *search.refused.values()]
    stamps = search.walker.stamps
    stamps |= {path: -1 for path, stamp in stamps.items() if watching.may_change_unseen(stamp, started)}
    watching.note(core, name, Searched(stamps, found, ids), for_later=True)


def _give_up(core: Core, outside: list[Path], followed: Followed) -> None:
    """Stop syncing the outside files that a checkout has pulled in, and archive their memories."""
    with core.reading():
        records = [
            one
            for one in core.store.folders.all()
            if one.followed == followed.id and any(map(Path(one.id).is_relative_to, outside))
        ]
    if records:
        from brain_tui.curation.memories import intake  # A hook has no time to load it.

        with core.operation("sync", undoable=False):
            for memory in filter(
                None, (core.store.memories.get(name) for one in records for name in one.memory_ids)
            ):
                core.store.memories.put(intake.gone(memory, core.now()))
        enrolling.drop(core, records)
