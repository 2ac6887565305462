"""Memories that name a missing file, or a day that has passed."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from brain_tui.curation.core import Core, findings
from brain_tui.curation.review.checks import Scanned
from brain_tui.model.records import Finding
from brain_tui.model.times import age
from brain_tui.text import junk

_DATED_AFTER = timedelta(days=30)


def find(core: Core, scanned: Scanned) -> Iterator[Finding]:
    live, _, now = scanned
    checkouts = {project.id: Path(project.path) for project in core.store.projects.all()}
    checkouts = {name: path for name, path in checkouts.items() if path.is_dir()}
    dated = now - _DATED_AFTER
    for memory in live:
        reason = None
        if checkout := checkouts.get(memory.project or ""):
            missing = next(
                (name for name in junk.named_files(memory.content) if _is_missing(checkout, name)), None
            )
            reason = missing and f"It names {missing}, which the checkout of {memory.project} no longer has"
        if not reason and memory.created < dated and (memory.confirmed or memory.created) < dated:
            phrase = junk.time_bound(memory.content)
            reason = phrase and f'It says "{phrase}", and was written {age(memory.created, now)} ago'
        if reason:
            yield findings.make("stale", [memory], reason, now)


def _is_missing(checkout: Path, name: str) -> bool:
    """A bare file name could be in any folder, so only a path is checked."""
    try:
        return "/" in name and not (checkout / name).exists()
    except OSError:
        return False
