"""Following checkouts: every store in them or kept for them is synced, those that appear later too."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from brain_tui.checkout.naming import checkout_of, project_of, real
from brain_tui.curation.core import Core
from brain_tui.model import fields
from brain_tui.model.bookkeeping import OWN_FILES, Followed
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.records import Project
from brain_tui.model.results import count
from brain_tui.sources import Location, files
from brain_tui.sources.locating import Search
from brain_tui.sync import containers, watching
from brain_tui.sync.report import SyncReport


class Searched(msgspec.Struct, frozen=True):
    """A search for stores, which need not be repeated until something that it looked at changes."""

    stamps: dict[str, int] = {}
    found: list[str] = []
    followed: list[str] = []


def follow(core: Core, paths: Sequence[str | os.PathLike[str]]) -> list[Followed]:
    """Record the checkouts around the paths, and the user's own files. Gives those that are new."""
    from brain_tui.sources.discovery import top_to_follow

    core.require_person("follow a project")
    if core.caller.is_demo:
        raise InvalidInput("The demo follows no project. Leave it first.")
    wanted = [Followed(OWN_FILES, None)]
    for path in paths:
        if not str(path).strip() or not (folder := real(path)).is_dir():
            raise InvalidInput(f"{fields.shown(str(path))} is not a folder. `brain sync add` syncs one file.")
        if not real("~").is_relative_to(top := top_to_follow(folder)):
            wanted.append(Followed(str(top), project_of(top)))
    with core.operation("follow") as operation:
        new = [core.store.followed.put(one) for one in wanted if one.id not in core.store.followed]
        for one in new:
            if one.project and os.path.lexists(Path(one.id, ".git")):
                core.store.projects.put(Project(one.project, one.id))
        operation.label = f"follow {count(sum(one.id != OWN_FILES for one in new), 'project')}"
    return new


def unfollow(core: Core, name: str) -> None:
    """By project or path. The user's own files go by `global`, and with the last project."""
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
    with core.reading():
        followed = {one.id: one for one in core.store.followed.all()}
        dropped = [one for one in core.store.folders.all() if one.followed and one.followed not in followed]
    containers.drop(core, dropped)
    for one in followed.values():
        if one.id != OWN_FILES:
            _search(core, [one], report, lambda search, one=one: _in_checkout(search, one))  # type: ignore[misc]
    if followed:
        every = list(followed.values())
        _search(core, every, report, lambda search: _in_tool_folders(search, every), "tools")


Found = Iterable[tuple[Location, Followed]]


def _in_checkout(search: Search, followed: Followed) -> Found:
    return ((location, followed) for location in search.in_checkout(Path(followed.id)))


def _in_tool_folders(search: Search, followed: list[Followed]) -> Found:
    owners = {None if one.id == OWN_FILES else checkout_of(Path(one.id)): one for one in followed}
    for location in search.in_tool_folders():
        if (location.checkout or location.is_users_own) and (owner := owners.get(location.checkout)):
            yield location, owner


def _search(
    core: Core, followed: list[Followed], report: SyncReport, find: Callable[[Search], Found], name: str = ""
) -> None:
    name, ids = f"search {name or followed[0].id}", [one.id for one in followed]
    before = watching.recall(core, name, Searched)
    if (
        before.followed == ids
        and all(files.changed_at(path) == stamp for path, stamp in before.stamps.items())
        and all(one in core.store.folders for one in before.found)
    ):
        return
    search, started = Search(), time.time_ns()
    records = [
        replace(containers.record_for(location), project=owner.project, followed=owner.id)
        for location, owner in find(search)
    ]
    found = containers.enrol(core, records)
    if found != before.found:
        report.warnings += search.warnings
    stamps = search.walker.stamps
    stamps |= {path: -1 for path, stamp in stamps.items() if watching.may_change_unseen(stamp, started)}
    watching.note(core, name, Searched(stamps, found, ids), for_later=True)
