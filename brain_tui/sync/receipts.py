"""The words that tell a person which files a step has changed, and what that costs a session."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from brain_tui.curation.core import Core, holding, projects
from brain_tui.model.results import Changed, count
from brain_tui.repository.naming import checkout_of
from brain_tui.sync.report import SyncReport

_Sizes = dict[tuple[str | None, str], int]
"""Tokens, by project and client."""
_NAMED = 3
_WORTH_TELLING = 3
"""Tokens. Fewer are a word that was mended, and no pruning."""


def sizes(core: Core, names: Iterable[str | None]) -> _Sizes:
    """What each client loads at the start in these projects."""
    from brain_tui.curation.sessions import loaded

    return {(name, client): size for name in names for client, size in loaded.sizes(core, name).items()}


def receipt_for(core: Core, report: SyncReport, growth: _Sizes) -> Changed:
    receipt = Changed(files=report.files, notes=report.errors + report.warnings)
    gone = [path for path in report.files if not os.path.lexists(path)]
    for verb, paths in (("removed", gone), ("changed", [path for path in report.files if path not in gone])):
        named = ", ".join(names_of(core, paths)) if len(paths) <= _NAMED else count(len(paths), "file")
        receipt.message += f"{', ' if receipt.message else '; '}{verb} {named}" if paths else ""
    most, least = max(growth.values(), default=0), min(growth.values(), default=0)
    receipt.spared = -most if most >= _WORTH_TELLING else -least
    if most >= _WORTH_TELLING and -least >= _WORTH_TELLING:
        project, client = max(growth, key=growth.__getitem__)
        where = f" in {project}" if project else ""
        receipt.message += (
            f"; a session of {client}{where} grows by {count(most, 'token')}, while others shrink"
        )
    elif most >= _WORTH_TELLING:
        receipt.message += f"; a session grows by {count(most, 'token')}"
    elif -least >= _WORTH_TELLING:
        receipt.message += f"; each session is spared {count(-least, 'token')}"
    return receipt


def names_of(core: Core, paths: Sequence[str]) -> list[str]:
    """For each file, enough of its path to tell it from other synced files and from this checkout's."""
    if not paths:
        return []
    here = checkout_of(projects.working_folder(core))
    with core.reading():
        rivals = {*holding.synced_paths(core), *paths}
    by_name: dict[str, list[Path]] = {}
    for path in map(Path, rivals):
        by_name.setdefault(path.name, []).append(path)

    def name_of(path: Path) -> str:
        if path.is_relative_to(here) and here != Path.home():
            return path.relative_to(here).as_posix()
        for size in range(1, len(path.parts)):
            tail = path.parts[-size:]
            if path.parents[size - 1] == Path.home():
                return "/".join(("~", *tail))
            if not here.joinpath(*tail).exists() and all(
                one == path or one.parts[-size:] != tail for one in by_name[path.name]
            ):
                return "/".join(tail)
        return str(path)

    return [name_of(Path(path)) for path in paths]
