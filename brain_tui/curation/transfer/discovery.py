"""Finding the stores and projects on this computer, with the size that each would bring."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from brain_tui.config import expanded
from brain_tui.curation.core import Core, projects, tombstones
from brain_tui.curation.memories.intake import accept
from brain_tui.model.bookkeeping import OWN_FILES
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import tokens_in
from brain_tui.model.transfers import FoundProject, StoreSize
from brain_tui.sources import inventory
from brain_tui.sources.units import FoundStore, Measure, Unit


def _measure(core: Core) -> Measure:
    """A function that sizes a store by the rules that an import and a sync go by."""
    with core.reading():
        keys = {memory.source_key for memory in core.store.memories.all()}

    def measure(records: Sequence[Unit]) -> StoreSize:
        tokens, known = [], 0
        for record in records:
            with suppress(InvalidInput):
                incoming = accept(record, "")
                if not tombstones.was_purged(core, text := incoming.fields["content"]):
                    tokens.append(tokens_in(text))
                    known += incoming.unit.key in keys
        return StoreSize(len(tokens), sum(tokens), known)

    return measure


def discover(core: Core, besides: Collection[str] = ()) -> list[FoundStore]:
    if core.caller.is_demo:
        return []
    return inventory.discover(Path.home(), projects.working_folder(core), _measure(core), besides)


def checkouts_beside(core: Core, found: Sequence[FoundProject]) -> list[Path]:
    if core.caller.is_demo:
        return []
    with core.reading():
        followed = {Path(one.id) for one in core.store.followed.all() if one.id != OWN_FILES}
    return inventory.checkouts_beside(Path.home(), followed | {Path(one.path) for one in found if one.name})


def discover_projects(
    core: Core, at: str | os.PathLike[str] | None = None, *, only_new: bool = False
) -> list[FoundProject]:
    if core.caller.is_demo:
        return []
    with core.reading():
        followed = {one.id for one in core.store.followed.all()}
    folder = expanded(at) if at else projects.working_folder(core)
    besides = followed if only_new else ()
    found = [
        msgspec.structs.replace(
            one,
            name=one.name and projects.name_of(core, Path(one.path)),
            followed=(one.path if one.name else OWN_FILES) in followed,
        )
        for one in inventory.discover_projects(
            Path.home(), folder, _measure(core), only_here=bool(at), besides=besides
        )
    ]
    return [one for one in found if not (only_new and one.followed)]
