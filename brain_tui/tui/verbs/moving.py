"""Moving memories and passages to another project or file, and splitting them."""

from functools import partial
from pathlib import Path

from rich.text import Text

from brain_tui.config import expanded
from brain_tui.model.results import count
from brain_tui.model.sections import Section, document_of, store_of
from brain_tui.tui.intents import Intent, Receipt, Selection, WriteStep
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.views.formatting import file_name, fit


def split(ui: Ui, at: Selection) -> Intent:
    memory = at.row if at.row and at.passages else at.memory_id
    return WriteStep(lambda: Receipt.of(ui.brain.split(memory, *at.passages)))


async def move(ui: Ui, at: Selection) -> Intent:
    first, checkouts = ui.brain.show(at.targets[0]), at.overview.checkouts

    def choice(kind: str, text: str, to: str | Path, project: str | None = None) -> Choice[str | Path]:
        return Choice(
            text, [Option("enter", "move it there", to)], Text(fit(kind, 9), "secondary"), project or ""
        )

    synced = [one for one in ui.brain.sync.list() if one.format != "markdown"]
    stores = [one for one in synced if one.path != store_of(first) or at.passages]
    known = [
        choice(
            "file" if Path(one.path).suffix else "new note",
            file_name(one.path, checkouts.get(one.project or "")),
            Path(one.path),
            one.project or "global",
        )
        for one in sorted(
            stores, key=lambda one: (one.project != first.project, one.project or "", one.path.count("/"))
        )
    ]
    projects = {"global", *checkouts, *(section.project or "global" for section in at.overview.sizes)}
    own = sum(one.project == first.project for one in stores)
    held = await ui.read(partial(ui.brain.list, "is:synced", within=Section(first.project)))
    notes = sorted(
        Path(one.source) for one in held if one.source and not document_of(one) and one.id != first.id
    )
    known[own:own] = [
        *(choice("project", name, name) for name in sorted(projects - {first.project or "global"})),
        *(choice("note", path.name, path, first.project) for path in notes),
    ]

    def matching(typed: str) -> list[Choice[str | Path]]:
        words, name = typed.lower().split(), typed.strip()
        found = [one for one in known if all(word in f"{one.text} {one.aside}".lower() for word in words)]
        if not name or any(one.text == name for one in found):
            return found
        if not name.lower().endswith((".md", ".mdc")):
            return [*found, choice("new", f"a project named {name}", name)]
        path = Path(checkouts.get(first.project or "", ".")) / expanded(name)
        return [*found, choice("file" if path.exists() else "new file", file_name(str(path), None), path)]

    what = count(len(at.passages), "passage") if at.passages else count(len(at.targets), "memory")
    if not (
        to := await ui.ask(Picker(f"Move {what} to", matching, search="A file, a note, a project or global"))
    ):
        return None
    if (note := at.row) and at.passages:
        return WriteStep(lambda: Receipt.of(ui.brain.move_passages(note, *at.passages, to=to)))
    return WriteStep(lambda: Receipt.of(ui.brain.move(*at.targets, to=to)))
