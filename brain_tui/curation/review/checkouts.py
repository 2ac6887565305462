"""The checkouts of a brain's projects. What git said of each is kept in the index, by commit."""

from contextlib import suppress
from pathlib import Path

import msgspec

from brain_tui.checkout.history import GitLog
from brain_tui.checkout.witness import Witness
from brain_tui.curation.core import Core
from brain_tui.curation.review import heads
from brain_tui.model.keywords import Progress


def witnesses(core: Core, progress: Progress) -> dict[Path, Witness]:
    def earlier(top: Path) -> GitLog:
        with suppress(msgspec.DecodeError):
            saved = core.index.kept(f"history {top}")
            return msgspec.json.decode(saved or "{}", type=GitLog)
        return GitLog()

    return {
        top: Witness(top, earlier(top), lambda done, total: progress("Reading history", done, total))
        for top in heads.folders(core)
    }


def to_keep(witnesses: dict[Path, Witness], stamp: str) -> dict[str, str]:
    """Rows for the index's table of state."""
    histories = {
        f"history {one.top}": msgspec.json.encode(one.history).decode() for one in witnesses.values()
    }
    # A hook's stamp is empty, so the next sync asks git about what the hook brought in.
    return {**histories, heads.KEY: stamp}
