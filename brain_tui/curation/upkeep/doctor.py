"""Looking after the store and the optional model."""

from contextlib import suppress
from pathlib import Path

from brain_tui.curation.core import Core
from brain_tui.model.errors import StoreDamaged
from brain_tui.model.keywords import Progress
from brain_tui.search import embedder
from brain_tui.store import repair as salvage
from brain_tui.store.repair import Checkup


def doctor(core: Core, *, repair: bool) -> Checkup:
    with suppress(StoreDamaged):
        core.finish_scrubbing()
    if not repair:
        return salvage.check(core.store.folder)
    checkup = salvage.repair(core.store, core.now())
    if checkup.repaired:
        core.index.cache.erase()
        core.log("repair", [])
    return checkup


def compact(core: Core) -> None:
    with core.reading():
        if core.store.exists:
            core.store.compact()


def download_model(core: Core, progress: Progress) -> Path:
    from brain_tui.curation.review.scan import scan

    progress("Downloading", 0, 0)
    folder = embedder.download(core.config)
    core.shared.forget_vectors()
    scan(core, progress)
    return folder
