"""The Import screen: stores on this computer, a path field, and synced folders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from brain_tui import formats
from brain_tui.config import expanded
from brain_tui.model.results import Imported, count
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import REVIEW
from brain_tui.tui.screens.picker import Choice, Offer, Picker
from brain_tui.tui.views.states import short_path
from brain_tui.tui.views.text import fit, literal

_PREVIEWED = 500
"""A preview reads the whole store while the cursor waits, so a larger one is only counted."""


def _to_the_queue(home: Home, message: str, *, undoable: bool) -> None:
    home.changed(message, undoable=undoable)
    if home.overview.queue and home.is_active and not home.is_filtering:
        home.panes.review.move_to(0)
        home.focus_pane(REVIEW)


def bring_in(home: Home, paths: Sequence[Path]) -> None:
    def done(report: Imported) -> None:
        first = "".join(f" ({Path(entry['where']).name}: {entry['reason']})" for entry in report.skipped[:1])
        _to_the_queue(home, report.message + first, undoable=True)

    home.in_background(lambda progress: home.brain.import_(*paths, progress=progress), done)


def _start_syncing(home: Home, path: Path) -> None:
    home.in_background(
        lambda progress: home.brain.sync.add(path, progress=progress),
        lambda report: _to_the_queue(home, report.message.rstrip("."), undoable=False),
    )


def _stop_syncing(home: Home, path: str) -> None:
    home.brain.sync.remove(path)
    home.changed("No longer synced; the files and the memories stay", undoable=False)


def _preview(home: Home, path: Path, size: int) -> RenderableType:
    where = literal(short_path(path), "muted")
    if size > _PREVIEWED:
        return Group(where, Text(count(size, "memory"), "bold"))
    report = home.brain.import_(path, dry_run=True)
    problems = [f"{entry['where']}: {entry['reason']}" for entry in report.skipped] + report.warnings
    titles = (Text(f"· {fit(title, 78)}") for title in report.sample)
    return Group(
        where, Text(report.message, "bold"), *titles, *(literal(line, "warning") for line in problems[:10])
    )


def _store(home: Home, path: Path, format: str, size: int, syncable: bool) -> Choice:
    offers = [Offer("enter", "import a copy", partial(bring_in, home, [path]))]
    offers += [Offer("ctrl+s", "sync both ways", partial(_start_syncing, home, path))] * syncable
    name = short_path(path)
    name = name if len(name) <= 52 else "…" + name[-51:]
    return Choice(
        name,
        offers,
        Text(fit(format, 15), "secondary"),
        f"{size:,}" if size else "",
        partial(_preview, home, path, size),
    )


def _typed_path(home: Home, typed: str) -> list[Choice]:
    path = expanded(typed).absolute()
    if not path.exists():
        return []
    if path.is_file():
        choice = _store(home, path, "file", 0, False)
        return [choice if path.stat().st_size < _PREVIEWED * 1_000 else choice._replace(preview=None)]
    # Each key of a path passes through folders such as the home, which are too large to search.
    choice = _store(home, path, "folder", 0, True)._replace(preview=None)
    return [
        choice._replace(
            offers=[*choice.offers, Offer("tab", "preview", partial(_preview_folder, home, path))]
        )
    ]


def _preview_folder(home: Home, path: Path) -> None:
    def show(content: RenderableType) -> None:
        choice = _store(home, path, "folder", 0, formats.detect_folder(path) is not None)._replace(
            preview=lambda: content
        )
        home.app.push_screen(Picker("Import and sync", lambda _: [choice], layout="below"))

    home.in_background(lambda progress: _preview(home, path, 0), show)


def choose(home: Home) -> None:
    synced = {str(folder.path): folder for folder in home.brain.sync.list()}
    known = [
        _store(home, store.path, store.format, store.count, store.syncable)
        for store in home.brain.discover()
        if str(store.path.resolve()) not in synced
    ]
    known += [
        Choice(
            short_path(path),
            [Offer("ctrl+x", "stop syncing", partial(_stop_syncing, home, path))],
            Text(fit("✓ synced", 15), "success"),
            f"{folder.files:,}",
            partial(
                literal,
                f"Kept in step both ways ({folder.format}): pruning here changes what the agent loads.",
            ),
        )
        for path, folder in synced.items()
    ]
    picker = Picker(
        "Import and sync",
        lambda typed: _typed_path(home, typed.strip()) if typed.strip() else known,
        search="Choose a store below, or type the path of a file or folder",
        layout="below",
        empty="No store here. Type the path of a file or folder above.",
    )
    home.app.push_screen(picker)
