"""Writing and editing memories."""

from functools import partial
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from brain_tui.config import expanded
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.model.results import count
from brain_tui.model.vocabulary import OF_WHOLE_FILES, TIERS, TYPES
from brain_tui.text.merging import merged
from brain_tui.tui.intents import Intent, Receipt, Selection, ShowMemory
from brain_tui.tui.screens.form import Field, Form, Objection, Values
from brain_tui.tui.ui import Ui
from brain_tui.tui.verbs import curating, editing, lessons, sessions
from brain_tui.tui.views.formatting import TYPE_STYLES, dotted, fit, pairs, short_path
from brain_tui.tui.views.memory import name_of
from brain_tui.tui.views.review import changed_meanwhile

_OUTCOMES = {"duplicate": "repeats", "update": "updates", "conflict": "conflicts", "distinct": "nearest"}


async def _memory_fields(ui: Ui, at: Selection, memory: Memory | None) -> list[Field]:
    def value(name: str) -> str:
        found = getattr(memory, name, None)
        if found is None:
            return ""
        return ", ".join(found) if isinstance(found, tuple) else str(found)

    guessed = "" if memory else "guessed"
    session = at.overview.current
    return [
        Field(
            "content",
            "Memory",
            value("content"),
            "One fact, in your own words",
            multiline=True,
            row=at.text_row if memory else None,
        ),
        Field("type", "Type", value("type"), guessed, TYPES, half=True),
        Field("tier", "Tier", value("tier"), guessed, TIERS, half=True),
        Field("importance", "Importance", value("importance"), "1 to 10", half=True),
        Field("ttl_days", "Lasts days", value("ttl_days"), guessed or "for ever", half=True),
        Field(
            "project",
            "Project",
            value("project") if memory else (at.project if at.section else session and session.project) or "",
            "global",
            await sessions.project_names(ui),
            half=not memory,
        ),
        Field("tags", "Tags", value("tags"), guessed, half=not memory),
    ]


async def new(ui: Ui, at: Selection) -> Intent:
    section = at.section
    file = section.key if section and section.by == "file" and at.overview.size_of(section).synced else None

    fields = await _memory_fields(ui, at, None)
    project = next(field.value for field in fields if field.name == "project")
    usual = await ui.read(partial(ui.brain.sync.file_for, project)) if project and not file else file
    shown = short_path(usual) if usual else ""
    fields.append(Field("file", "File", shown, "none: only connected agents get it"))

    def given(values: Values) -> dict[str, Any]:
        stated = {name: value for name, value in values.items() if value.strip() and name != "file"}
        return stated | {"content": values["content"], "project": values["project"]}

    def file_of(values: Values) -> str | Path | None:
        """The file to save into. The suggested file counts only with the project it was suggested for."""
        typed, name = values["file"].strip(), values["project"].strip()
        if typed == shown:
            return usual if name == project else None
        return Path(at.overview.checkouts.get(name, ".")) / expanded(typed) if typed else None

    def preview(values: Values) -> RenderableType:
        found = ui.brain.preview(**given(values), file=file_of(values))
        guess = found.memory
        lasts = guess.ttl_days and f"lasts {count(guess.ttl_days, 'day')}"
        kind = dotted(
            Text(guess.type, TYPE_STYLES[guess.type]),
            guess.tier,
            f"importance {guess.importance}",
            lasts or None,
        )
        style = "" if found.verdict == "distinct" else "warning"
        nearest = Text(fit(found.nearest.content, 68), style) if found.nearest else None
        return pairs(
            [
                ("will be", kind),
                ("tags", ", ".join(guess.tags)),
                (_OUTCOMES[found.verdict], nearest),
            ]
        )

    def save(values: Values) -> Receipt | None:
        result = ui.brain.remember(**given(values), file=file_of(values))
        return Receipt(
            result.message.rstrip("."), then=ShowMemory(result.memory_id) if result.memory_id else None
        )

    return await ui.ask(Form("New memory", fields, save, preview=preview))


async def edit(ui: Ui, at: Selection) -> Intent:
    if at.session:
        return await sessions.edit_summary(ui, at.session)
    if at.item and at.item.variant in OF_WHOLE_FILES:
        raise InvalidInput(f"Settle this item first, or {ui.keys['open']} lists the passages to edit.")
    if at.item and at.item.lesson:
        return await lessons.edit(ui, at, at.item)
    if at.item and not at.item.memory_ids and at.item.verdicts:
        return await editing.edit(ui, at)
    if at.is_reading and at.item and at.item.kind == "candidate":
        at = at._replace(item=None)  # To mend one passage is not to approve the rest.
    offer = at.item.offer_for("edit") if at.item else None
    approves = offer is not None and offer.verdict == "approve"
    if at.item and "merge" in at.item.verdicts and "new" in at.item.verdicts:
        return await curating.merge_by_editing(ui, at.item, at.text_row)
    memory = ui.brain.show(at.memory_id)
    title, also = ("Edit and approve", {"status": "approved"}) if approves else ("Edit", {})
    fields, seen = await _memory_fields(ui, at, memory), memory.content

    def save(values: Values) -> Receipt | None:
        nonlocal seen
        changes: dict[str, Any] = {
            field.name: values[field.name] for field in fields if values[field.name] != field.value
        }
        stored = ui.brain.show(memory.id)
        both = stored.content != memory.content and merged(memory.content, stored.content, values["content"])
        if stored.content != seen and (not both or approves):
            seen = stored.content
            raise Objection(changed_meanwhile(stored, both or values["content"]))
        if stored.content != memory.content:
            changes["content"] = both or values["content"]
        if not (changes := changes | also):
            return None
        result = ui.brain.edit_many(memory.id, **changes)
        result.notes += ["A change that arrived meanwhile was kept."] if both else []
        return Receipt.of(result, unmarks=False)

    return await ui.ask(Form(f"{title} ─ {name_of(memory)}", fields, save))


async def set_fields(ui: Ui, at: Selection) -> Intent:
    ids = at.targets
    unchanged = "unchanged"
    fields = [
        Field("add_tags", "Add tags", placeholder="a, b"),
        Field("remove_tags", "Remove tags", placeholder="a, b"),
        Field("type", "Type", "", unchanged, TYPES),
        Field("tier", "Tier", "", unchanged, TIERS),
        Field(
            "project", "Project", "", f"{unchanged}; or global", ["global", *await sessions.project_names(ui)]
        ),
    ]

    def save(values: Values) -> Receipt | None:
        changes: dict[str, Any] = {name: value for name, value in values.items() if value.strip()}
        if changes.get("project") == "global":
            changes["project"] = None
        return Receipt.of(ui.brain.edit_many(*ids, **changes))

    return await ui.ask(Form(f"Set on {count(len(ids), 'memory')}", fields, save))
