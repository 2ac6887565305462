"""The Import screen: stores on this computer, a path field, and synced folders."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from brain_tui.model.keywords import Progress
from brain_tui.model.results import count
from brain_tui.model.transfers import FoundProject, Imported
from brain_tui.repository.naming import real, work_tree_of
from brain_tui.sync import FolderSummary
from brain_tui.tui.intents import Background, Intent, Receipt, Selection, ShowItem, WriteStep
from brain_tui.tui.overview import Discovery, discover, discover_at
from brain_tui.tui.screens.path_picker import PathPicker, path_of
from brain_tui.tui.screens.picker import Choice, Option
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import welcome
from brain_tui.tui.views.formatting import fit, literal, short_number, short_path

if TYPE_CHECKING:
    from brain_tui.sources.units import FoundStore

_PREVIEWED, _PREVIEWED_BYTES = 500, 500_000
"""The most memories and bytes that are previewed unasked, since a preview reads the whole store."""
_LEAD, _NAME = 15, 34
Row = Choice[Intent]


def _first_skipped(report: Imported) -> str:
    return "".join(f" ({Path(entry['where']).name}: {entry['reason']})" for entry in report.skipped[:1])


def _bring_in(ui: Ui, paths: Sequence[Path]) -> Background:
    def work(progress: Progress) -> Receipt:
        report = ui.brain.import_(*paths, progress=progress)
        return Receipt(report.message + _first_skipped(report), then=ShowItem())

    return Background(work)


def copy(ui: Ui, found: Discovery) -> Background:
    """Bring in a copy of every store."""
    return _bring_in(ui, found.paths)


def follow(ui: Ui, found: Discovery) -> Background:
    """Follow the projects, and bring in a copy of the other stores."""
    others = [store.path for store in found.others]

    def work(progress: Progress) -> Receipt:
        progress("Reading", 0, 0)
        before = len(ui.brain.list("is:any"))  # The report lacks what a sync beside this one takes in.
        report = ui.brain.sync.follow(*(project.path for project in found.projects), progress=progress)
        copied = ui.brain.import_(*others, progress=progress).imported if others else 0
        added = len(ui.brain.list("is:any")) - before
        parts = [f"Following {welcome.whose(found, 3)}: {count(added, 'memory')}"]
        parts += [f"{copied:,} of them copied from other stores"] if copied else []
        parts += [f"besides {found.known:,} already here"] if found.known else []
        message = f"{', '.join(parts)}. {welcome.UNCHANGED}"
        return Receipt(message, undoable=False, notes=report.errors[:1], then=ShowItem())

    return Background(work) if found.projects else copy(ui, found)


def _sync(ui: Ui, path: Path) -> Option[Intent]:
    def work(progress: Progress) -> Receipt:
        return Receipt(ui.brain.sync.add(path, progress=progress).message.rstrip("."), False, then=ShowItem())

    return Option("ctrl+s", "sync", Background(work))


def _options(ui: Ui, chosen: Discovery, found: Discovery) -> list[Option[Intent]]:
    copying = Option[Intent]("enter", "import a copy", copy(ui, chosen))
    if not chosen.projects:
        return [copying]
    following = follow(ui, chosen.with_own_files(found.projects))
    return [Option("enter", "follow", following), copying._replace(key="ctrl+o")]


def _size(memories: int, tokens: int) -> str:
    return f"{memories:,} · {short_number(tokens):>4} tokens"


def _about(found: Discovery) -> RenderableType:
    """A preview of what following or copying would bring in."""
    if not (found.projects or found.others):
        return Text("Nothing new is here yet. Once it is followed, what agents write arrives.", "muted")
    brings = "Following" if found.projects else "A copy"
    brings += f" brings {count(found.memories - found.known, 'memory')}"
    if len(found.projects) > 1 and not found.projects[-1].name:
        brings += ", with your own files"
    return Group(Text(brings, "bold"), Text(welcome.UNCHANGED, "muted"), welcome.stores(found))


def _preview(ui: Ui, path: Path) -> RenderableType:
    report = ui.brain.import_(path, dry_run=True)
    problems = [f"{entry['where']}: {entry['reason']}" for entry in report.skipped] + report.warnings
    return Group(
        literal(short_path(path), "muted"),
        Text(report.message, "bold"),
        *(Text(f"· {fit(title, 72)}") for title in report.sample),
        *(literal(line, "warning") for line in problems[:10]),
    )


def _project(ui: Ui, project: FoundProject, found: Discovery) -> Row:
    chosen = Discovery([project], [])
    return Choice(
        welcome.project_name(project),
        _options(ui, chosen, found),
        Text(fit("project", _LEAD), "secondary"),
        _size(project.memories, project.tokens),
        partial(_about, chosen.with_own_files(found.projects)),
    )


def _store(ui: Ui, store: "FoundStore", found: Discovery) -> Row:
    chosen = Discovery([], [store])
    return Choice(
        welcome.path_end(short_path(store.path), _NAME),
        _options(ui, chosen, found) + ([_sync(ui, store.path)] if store.syncable else []),
        Text(fit(store.format, _LEAD), "secondary"),
        count(store.runs, "run") if store.runs else _size(store.count, store.tokens),
        partial(_preview, ui, store.path) if store.count <= _PREVIEWED else partial(_about, chosen),
    )


def _followed(ui: Ui, name: str) -> Row:
    def stop() -> Receipt:
        ui.brain.sync.unfollow(name)
        return Receipt("No longer followed; the files and the memories stay")

    about = partial(literal, "Every file that its agents load is kept in step, new ones too.")
    options = [Option("ctrl+x", "stop following", WriteStep(stop))]
    return Choice(name, options, Text(fit("✓ followed", _LEAD), "success"), "", about)


def _synced(ui: Ui, folder: FolderSummary) -> Row:
    def stop() -> Receipt:
        ui.brain.sync.remove(folder.path)
        return Receipt("No longer synced; the files and the memories stay", undoable=False)

    about = f"Kept in step both ways ({folder.format}): pruning here changes what the agent loads."
    options = [Option("ctrl+x", "stop syncing", WriteStep(stop))]
    lead = Text(fit("✓ synced", _LEAD), "success")
    return Choice(short_path(folder.path), options, lead, f"{folder.files:,}", partial(literal, about))


def _checkout(ui: Ui, path: Path) -> tuple[list[Option[Intent]], Callable[[], RenderableType]]:
    """The options and the preview of a checkout's row. Its stores are searched for only on use."""

    def following(progress: Progress) -> Receipt:
        found = discover_at(ui.brain, path)
        if not any(project.name for project in found.projects):
            found.projects.insert(0, FoundProject(path.name, str(path), [], 0))
        return follow(ui, found).work(progress)

    def copying(progress: Progress) -> Receipt:
        found = Discovery([one for one in ui.brain.discover_projects(path) if one.name], [])
        return _bring_in(ui, found.paths or [path]).work(progress)

    options = [
        Option[Intent]("enter", "follow", Background(following)),
        Option[Intent]("ctrl+o", "import a copy", Background(copying)),
    ]
    return options, lambda: _about(discover_at(ui.brain, path))


def _at_path(ui: Ui, typed: str) -> Row:
    path = path_of(typed)
    options = [Option[Intent]("enter", "import a copy", _bring_in(ui, [path]))]

    def row(kind: str, preview: Callable[[], RenderableType]) -> Row:
        style = "muted" if kind == "file" else "secondary"
        return Choice(welcome.path_end(typed, 60), options, Text(fit(kind, 10), style), "", preview)

    unread, preview = partial(literal, short_path(path), "muted"), partial(_preview, ui, path)
    if not os.path.isdir(path):  # noqa: PTH112  # It cannot raise.
        options += [_sync(ui, path)] if path.suffix in (".md", ".mdc") else []
        is_small = os.path.isfile(path) and path.stat().st_size < _PREVIEWED_BYTES  # noqa: PTH113
        return row("file", preview) if is_small else row("file", unread)._replace(slow_preview=preview)
    if work_tree_of(path) == real(path):
        options, about = _checkout(ui, path)
        return row("checkout", about)
    # Each key of a path passes through folders such as the home, which are too large to search.
    options.append(_sync(ui, path))
    return row("folder", unread)._replace(slow_preview=preview)


async def choose(ui: Ui, at: Selection) -> Intent:
    every, followed = ui.brain.sync.list(), ui.brain.sync.followed()
    found, synced = await ui.read(partial(discover, ui.brain)), {folder.path for folder in every}
    projects = [project for project in found.projects if not project.followed]
    projects += await ui.read(
        lambda: [one for at in found.beside for one in ui.brain.discover_projects(at) if one.name]
    )
    others = [store for store in found.others if str(real(store.path)) not in synced]

    def together(rows: Sequence[int]) -> Row:
        chosen = Discovery(
            [one for row, one in enumerate(projects) if row in rows],
            [one for row, one in enumerate(others, len(projects)) if row in rows],
        )
        about = partial(_about, chosen.with_own_files(found.projects))
        return Choice("", _options(ui, chosen, found), preview=about)

    known = [_project(ui, project, found) for project in projects]
    known += [_store(ui, store, found) for store in others]
    known += [_followed(ui, name) for name in followed]
    known += [
        _synced(ui, one)
        for one in every
        if one.format == "markdown" or (one.project or "global") not in followed
    ]
    picker = PathPicker(
        "Import and sync",
        known,
        partial(_at_path, ui),
        together,
        markable=len(projects) + len(others),
        search="Choose below, or type the path of a file, a folder or a checkout",
        empty="No store here. Type the path of a file or folder above.",
    )
    return await ui.ask(picker)
