"""The Import screen: stores on this computer, a path field, and synced folders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from brain_tui import formats
from brain_tui.config import expanded
from brain_tui.model.keywords import Progress
from brain_tui.model.results import FoundProject, Imported, count
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import REVIEW
from brain_tui.tui.screens.picker import Choice, Offer, Picker
from brain_tui.tui.state import Discovery, discover
from brain_tui.tui.views.states import project_files, project_name, short_path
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


def follow(home: Home, found: Discovery) -> None:
    """Follow the projects, and bring in a copy of the other stores."""
    others = [store.path for store in found.others]
    if not found.projects:
        bring_in(home, others)
        return

    def work(progress: Progress) -> str:
        report = home.brain.sync.follow(*(project.path for project in found.projects), progress=progress)
        copied = home.brain.import_(*others, progress=progress).imported if others else 0
        names = [project_name(project) for project in found.projects]
        whose = ", ".join(names) if len(names) <= 3 else count(len(names), "project")
        parts = [f"Following {whose}: {count(report.added, 'memory')}, and no file was changed"]
        parts += [f"{copied:,} more copied from other stores"] * bool(copied)
        return "; ".join(parts + report.errors[:1])

    home.in_background(work, lambda message: _to_the_queue(home, message, undoable=False))


def _unfollow(home: Home, name: str) -> None:
    home.brain.sync.unfollow(name)
    home.changed("No longer followed; the files and the memories stay")


def _project(home: Home, project: FoundProject) -> Choice:
    offers = [
        Offer("enter", "follow", partial(follow, home, Discovery([project], []))),
        Offer("ctrl+o", "import a copy", partial(bring_in, home, list(map(Path, project.stores)))),
    ]
    about = Text("Following changes no file. What you then prune here is gone from it.")
    return Choice(
        project_name(project),
        offers,
        Text(fit("project", 15), "secondary"),
        f"{project.memories:,}",
        lambda: Group(about, project_files(project, 40)),
    )


def _followed(home: Home, name: str) -> Choice:
    return Choice(
        name,
        [Offer("ctrl+x", "stop following", partial(_unfollow, home, name))],
        Text(fit("✓ followed", 15), "success"),
        "",
        partial(literal, "Every file that its agents load is kept in step, new ones too."),
    )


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
        choice = _store(home, path, "file", 0, path.suffix in (".md", ".mdc"))
        return [choice if path.stat().st_size < _PREVIEWED * 1_000 else choice._replace(preview=None)]
    # Each key of a path passes through folders such as the home, which are too large to search.
    choice = _store(home, path, "folder", 0, True)._replace(preview=None)
    offers = [*choice.offers, Offer("tab", "preview", partial(_preview_folder, home, path))]
    if (path / ".git").exists():
        checkout = Discovery([FoundProject(path.name, str(path), [], 0)], [])
        offers.append(Offer("ctrl+f", "follow", partial(follow, home, checkout)))
    return [choice._replace(offers=offers)]


def _preview_folder(home: Home, path: Path) -> None:
    def show(content: RenderableType) -> None:
        choice = _store(home, path, "folder", 0, formats.detect_folder(path) is not None)._replace(
            preview=lambda: content
        )
        home.app.push_screen(Picker("Import and sync", lambda _: [choice], layout="below"))

    home.in_background(lambda progress: _preview(home, path, 0), show)


def choose(home: Home) -> None:
    every, followed, found = home.brain.sync.list(), home.brain.sync.followed(), discover(home.brain)
    paths = {folder.path for folder in every}
    synced = {
        folder.path: folder
        for folder in every
        if folder.format == "markdown" or (folder.project or "global") not in followed
    }
    known = [_project(home, project) for project in found.projects if not project.followed]
    known += [
        _store(home, store.path, store.format, store.count, store.syncable)
        for store in found.others
        if str(store.path.resolve()) not in paths
    ]
    known += [_followed(home, name) for name in followed]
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
