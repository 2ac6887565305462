"""Moving memories and passages to another project or file, and splitting them."""

from functools import partial
from pathlib import Path

from rich.text import Text

from brain_tui.config import expanded
from brain_tui.markdown.context import SEPARATOR, binding_parts
from brain_tui.model.advice import AdviceRule
from brain_tui.model.bookkeeping import PROCEDURE_FORMATS
from brain_tui.model.memory import Memory
from brain_tui.model.results import count
from brain_tui.model.sections import Section, document_of, store_of
from brain_tui.search.query import quote
from brain_tui.tui.intents import Intent, Receipt, Selection, WriteStep
from brain_tui.tui.screens.dialog import Confirm
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.verbs import sections
from brain_tui.tui.views.formatting import file_name, fit

To = str | Path | tuple[AdviceRule]
_LISTED = 12


async def split(ui: Ui, at: Selection) -> Intent:
    memory = at.row if at.row and at.passages else ui.brain.show(at.memory_id)
    rows, parts = memory.content.split("\n"), ui.brain.passages(memory)
    chosen = [parts[number - 1] for number in at.passages] or parts
    listed = "\n".join(f"• {fit(rows[one.start].lstrip('-*+ '), 60).rstrip()}" for one in chosen[:_LISTED])
    listed += "\n…" if chosen[_LISTED:] else ""
    question = f"Make {count(len(chosen), 'memory')} of these?"
    if parts[1:] and not await ui.ask(Confirm(question, listed, "split")):
        return None
    return WriteStep(lambda: Receipt.of(ui.brain.split(memory, *at.passages)))


async def move(ui: Ui, at: Selection) -> Intent:
    first, checkouts = ui.brain.show(at.targets[0]), at.overview.checkouts

    def choice(kind: str, text: str, to: To, project: str | None = None) -> Choice[To]:
        return Choice(
            text, [Option("enter", "move it there", to)], Text(fit(kind, 9), "secondary"), project or ""
        )

    synced = [one for one in ui.brain.sync.list() if one.format not in ("markdown", *PROCEDURE_FORMATS)]
    stores = [one for one in synced if one.path != store_of(first) or at.passages]
    stores = [one for one in stores if Path(one.path).exists()]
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
        Path(one.source)
        for one in held
        if one.source
        and not document_of(one)
        and one.source_format not in PROCEDURE_FORMATS
        and one.id != first.id
    )
    is_in_a_section = first.context and first.synced and first.audience and first.audience.is_shared
    known[own:own] = [
        *(
            choice("section", f"as {what}", (rule,))
            for rule, what in sections.DESTINATIONS.items()
            if is_in_a_section
        ),
        *(choice("project", name, name) for name in sorted(projects - {first.project or "global"})),
        *(choice("note", path.name, path, first.project) for path in notes),
    ]

    def matching(typed: str) -> list[Choice[To]]:
        words, name = typed.lower().split(), typed.strip()
        found = [one for one in known if all(word in f"{one.text} {one.aside}".lower() for word in words)]
        if not name or any(one.text == name for one in found):
            return found
        if not name.lower().endswith((".md", ".mdc")):
            return [*found, choice("new", f"a project named {name}", name)]
        path = Path(checkouts.get(first.project or "", ".")) / expanded(name)
        return [*found, choice("file" if path.exists() else "new file", file_name(str(path), None), path)]

    what = count(len(at.passages), "passage") if at.passages else count(len(at.targets), "memory")
    to = await ui.ask(
        Picker(
            f"Move {what}, or its section, to" if is_in_a_section else f"Move {what} to",
            matching,
            search="A file, a note, a project or global",
        )
    )
    if not to:
        return None
    if isinstance(to, tuple):
        return await _move_section(ui, first, *to)
    if (note := at.row) and at.passages:
        return WriteStep(lambda: Receipt.of(ui.brain.move_passages(note, *at.passages, to=to)))
    if (under := await _heading_in(ui, to)) is None:
        return None
    return WriteStep(lambda: Receipt.of(ui.brain.move(*at.targets, to=to, under=under or None)))


async def _heading_in(ui: Ui, to: str | Path) -> str | None:
    """The headings that a person chooses in a document that has several. Empty keeps the passage's own."""
    if not isinstance(to, Path):
        return ""
    there = await ui.read(partial(ui.brain.list, f"file:{quote(str(to))}", order="file"))
    own = (memory.context or "" for memory in there if document_of(memory) == str(to))
    contexts = [one for one in dict.fromkeys(own) if one and not binding_parts(one)]
    if not contexts[1:]:
        return ""
    named = {"Its own heading": ""} | {one.partition(SEPARATOR)[2] or one: one for one in contexts}
    choices = [Choice(name, [Option("enter", "put it there", one)]) for name, one in named.items()]
    return await ui.ask(Picker(f"Where in {to.name}?", choices))


async def _move_section(ui: Ui, memory: Memory, rule: AdviceRule) -> Intent:
    """Move a whole section around a passage, as advice would."""
    section = await sections.chosen(ui, await ui.read(partial(ui.brain.advice.sections_around, memory)))
    advice = section and await sections.agreed_move(ui, section, rule)
    return WriteStep(lambda: Receipt.of(ui.brain.advice.take(advice))) if advice else None
