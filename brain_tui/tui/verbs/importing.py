"""The Import screen: stores on this computer, a path field, and synced folders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from brain_tui.config import expanded
from brain_tui.model.keywords import Progress
from brain_tui.model.results import FoundProject, count
from brain_tui.sync import FolderSummary
from brain_tui.tui.discovery import Discovery, discover
from brain_tui.tui.intents import Background, Intent, Receipt, Selection, ShowItem, Write
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.views.text import fit, literal, short_path
from brain_tui.tui.views.welcome import project_files, project_name

_PREVIEWED = 500
"""A preview reads the whole store so a larger one is only counted."""
Row = Choice[Intent | Path]
"""A path asks for the preview of that folder."""


def _bring_in(ui: Ui, paths: Sequence[Path]) -> Background:
    def work(progress: Progress) -> Receipt:
        report = ui.brain.import_(*paths, progress=progress)
        first = "".join(f" ({Path(entry['where']).name}: {entry['reason']})" for entry in report.skipped[:1])
        return Receipt(report.message + first, then=ShowItem())

    return Background(work)


def follow(ui: Ui, found: Discovery) -> Background:
    """Follow the projects, and bring in a copy of the other stores."""
    others = [store.path for store in found.others]

    def work(progress: Progress) -> Receipt:
        report = ui.brain.sync.follow(*(project.path for project in found.projects), progress=progress)
        copied = ui.brain.import_(*others, progress=progress).imported if others else 0
        names = [project_name(project) for project in found.projects]
        whose = ", ".join(names) if len(names) <= 3 else count(len(names), "project")
        parts = [f"Following {whose}: {count(report.added, 'memory')}, and no file was changed"]
        parts += [f"{copied:,} more copied from other stores"] if copied else []
        return Receipt("; ".join(parts + report.errors[:1]), undoable=False, then=ShowItem())

    return Background(work) if found.projects else _bring_in(ui, others)


def _project(ui: Ui, project: FoundProject) -> Row:
    options = [
        Option("enter", "follow", follow(ui, Discovery([project], []))),
        Option("ctrl+o", "import a copy", _bring_in(ui, list(map(Path, project.stores)))),
    ]
    about = Text("Following changes no file. What you then prune here is gone from it.")
    lead, preview = Text(fit("project", 15), "secondary"), partial(Group, about, project_files(project, 40))
    return Choice(project_name(project), options, lead, f"{project.memories:,}", preview)


def _followed(ui: Ui, name: str) -> Row:
    def stop() -> Receipt:
        ui.brain.sync.unfollow(name)
        return Receipt("No longer followed; the files and the memories stay")

    about = partial(literal, "Every file that its agents load is kept in step, new ones too.")
    return Choice(
        name,
        [Option("ctrl+x", "stop following", Write(stop))],
        Text(fit("✓ followed", 15), "success"),
        "",
        about,
    )


def _synced(ui: Ui, folder: FolderSummary) -> Row:
    def stop() -> Receipt:
        ui.brain.sync.remove(folder.path)
        return Receipt("No longer synced; the files and the memories stay", undoable=False)

    about = f"Kept in step both ways ({folder.format}): pruning here changes what the agent loads."
    options, lead = [Option("ctrl+x", "stop syncing", Write(stop))], Text(fit("✓ synced", 15), "success")
    return Choice(short_path(folder.path), options, lead, f"{folder.files:,}", partial(literal, about))


def _preview(ui: Ui, path: Path, size: int) -> RenderableType:
    where = literal(short_path(path), "muted")
    if size > _PREVIEWED:
        return Group(where, Text(count(size, "memory"), "bold"))
    report = ui.brain.import_(path, dry_run=True)
    problems = [f"{entry['where']}: {entry['reason']}" for entry in report.skipped] + report.warnings
    titles = (Text(f"· {fit(title, 78)}") for title in report.sample)
    return Group(
        where, Text(report.message, "bold"), *titles, *(literal(line, "warning") for line in problems[:10])
    )


def _store(ui: Ui, path: Path, format: str, size: int, syncable: bool) -> Row:
    def sync(progress: Progress) -> Receipt:
        return Receipt(ui.brain.sync.add(path, progress=progress).message.rstrip("."), False, then=ShowItem())

    options = [Option("enter", "import a copy", _bring_in(ui, [path]))]
    options += [Option("ctrl+s", "sync both ways", Background(sync))] if syncable else []
    name, lead = short_path(path), Text(fit(format, 15), "secondary")
    name = name if len(name) <= 52 else "…" + name[-51:]
    return Choice(name, options, lead, f"{size:,}" if size else "", partial(_preview, ui, path, size))


def _typed_path(ui: Ui, typed: str) -> list[Row]:
    path = expanded(typed).absolute()
    if not path.exists():
        return []
    if path.is_file():
        choice = _store(ui, path, "file", 0, path.suffix in (".md", ".mdc"))
        return [choice if path.stat().st_size < _PREVIEWED * 1_000 else choice._replace(preview=None)]
    # Each key of a path passes through folders such as the home, which are too large to search.
    choice = _store(ui, path, "folder", 0, True)
    options: list[Option[Intent | Path]] = [*choice.options, Option("tab", "preview", path)]
    if (path / ".git").exists():
        checkout = Discovery([FoundProject(path.name, str(path), [], 0)], [])
        options.append(Option("ctrl+f", "follow", follow(ui, checkout)))
    return [choice._replace(options=options, preview=None)]


async def choose(ui: Ui, at: Selection) -> Intent:
    from brain_tui.formats import detect_folder

    every, followed, found = (
        ui.brain.sync.list(),
        ui.brain.sync.followed(),
        await ui.read(partial(discover, ui.brain)),
    )
    paths = {folder.path for folder in every}
    others = (store for store in found.others if str(store.path.resolve()) not in paths)
    known = [_project(ui, project) for project in found.projects if not project.followed]
    known += [_store(ui, store.path, store.format, store.count, store.syncable) for store in others]
    known += [_followed(ui, name) for name in followed]
    known += [
        _synced(ui, one)
        for one in every
        if one.format == "markdown" or (one.project or "global") not in followed
    ]
    picker = Picker(
        "Import and sync",
        lambda typed: _typed_path(ui, typed.strip()) if typed.strip() else known,
        search="Choose a store below, or type the path of a file or folder",
        layout="below",
        empty="No store here. Type the path of a file or folder above.",
    )
    while isinstance(chosen := await ui.ask(picker), Path):
        known[:] = [
            _store(ui, chosen, "folder", 0, await ui.read(partial(detect_folder, chosen)) is not None)
        ]
        picker = Picker("Import and sync", lambda _: known, layout="below")
    return chosen
