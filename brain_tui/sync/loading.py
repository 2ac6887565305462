"""Noting on each followed store how the clients load it, and whether git has it as it is."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from brain_tui.curation.core import Core
from brain_tui.curation.review import heads
from brain_tui.model.bookkeeping import OWN_FILES, PAGES, SyncedFolder
from brain_tui.model.memory import tokens_in
from brain_tui.sources import files
from brain_tui.sync import watching


class _Noted(msgspec.Struct, frozen=True):
    stamps: dict[str, int] = {}
    containers: list[str] = []


def refresh(core: Core) -> None:
    """Note how each followed store is loaded, in the checkouts where a file that decides it has changed."""
    with core.reading():
        every, names = core.store.folders.all(), [one.id for one in core.store.followed.all()]
    groups = [(name, [one for one in every if one.followed == name]) for name in names]
    for followed, containers in groups:
        before, started = watching.recall(core, name := f"loading of {followed}", _Noted), time.time_ns()
        ids = [f"{one.id} {bool(one.loading)}" for one in containers]
        if before.containers == ids and all(files.changed_at(at) == was for at, was in before.stamps.items()):
            continue
        noted, stamps = _looked_at(None if followed == OWN_FILES else Path(followed), containers)
        with core.operation("sync", undoable=False):
            for one in noted:
                if now := core.store.folders.get(one.id):
                    core.store.folders.put(replace(now, **{field: getattr(one, field) for field in _FIELDS}))
        stamps |= {path: -1 for path, stamp in stamps.items() if watching.may_change_unseen(stamp, started)}
        watching.note(
            core, name, _Noted(stamps, [f"{one.id} {bool(one.loading)}" for one in noted]), for_later=True
        )


_FIELDS = ("loading", "cuts", "tokens", "is_uncommitted")


def _looked_at(
    top: Path | None, containers: Sequence[SyncedFolder]
) -> tuple[list[SyncedFolder], dict[str, int]]:
    from brain_tui.repository import changes
    from brain_tui.sources.loading import Start

    start, noted = Start(top), []
    shared = [
        Path(one.id) for one in containers if one.is_document and one.audience and one.audience.is_shared
    ]
    uncommitted = changes.uncommitted(top, shared) if top else set()
    for path in heads.files_of(top) if top else ():
        start.walker.note(path)
    for one in containers:
        own = start.loading_of(
            Path(one.id), one.clients, is_nested=bool(one.scope), is_a_file=one.is_document
        )
        if top and _is_a_lost_page(top, Path(one.id), containers, start.walker.text):
            own = {client: its._replace(when="never") for client, its in own.items()}
        noted.append(
            replace(
                one,
                loading={client: its.when for client, its in own.items()},
                cuts={client: its.cut_from_line for client, its in own.items() if its.cut_from_line},
                tokens=next((tokens_in(its.text) for its in own.values()), 0),
                is_uncommitted=Path(one.id) in uncommitted,
            )
        )
    return noted, start.walker.stamps


def _is_a_lost_page(
    top: Path, path: Path, containers: Sequence[SyncedFolder], text_of: Callable[[Path], str]
) -> bool:
    """Whether a file is a page of moved text that no other document names any more."""
    if path.parent != top / PAGES:
        return False
    others = (Path(one.id) for one in containers if one.is_document and one.id != str(path))
    return not any(f"{PAGES}/{path.name}" in text_of(other) for other in others)
