"""Writing and editing memories."""

import os
import shlex
import shutil
import subprocess
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from brain_tui.model.errors import BrainError, InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.model.results import count
from brain_tui.model.vocabulary import TIERS, TYPES
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import SESSIONS
from brain_tui.tui.verbs import finding, marking, sessions, settling
from brain_tui.tui.views.review import changed_meanwhile
from brain_tui.tui.views.text import TYPE_STYLES, dotted, fit, pairs

_OUTCOMES = {"duplicate": "repeats", "update": "updates", "conflict": "conflicts", "distinct": "nearest"}


def _project_names(home: Home) -> list[str]:
    return [project["name"] for project in home.brain.projects()]


def _memory_fields(home: Home, memory: Memory | None) -> list[Field]:
    def value(name: str) -> str:
        found = getattr(memory, name, None)
        return ", ".join(found) if isinstance(found, tuple) else "" if found is None else str(found)

    guessed = "" if memory else "guessed"
    session = None if memory else home.overview.current
    return [
        Field("content", "Memory", value("content"), "One fact, in your own words", multiline=True),
        Field("type", "Type", value("type"), guessed, TYPES, half=True),
        Field("tier", "Tier", value("tier"), guessed, TIERS, half=True),
        Field("importance", "Importance", value("importance"), "1 to 10", half=True),
        Field("ttl_days", "Lasts days", value("ttl_days"), guessed or "for ever", half=True),
        Field(
            "project",
            "Project",
            value("project") or (session and session.project) or "",
            "global",
            _project_names(home),
        ),
        Field("tags", "Tags", value("tags"), guessed),
    ]


def new(home: Home) -> None:
    def given(values: Values) -> dict[str, Any]:
        return {
            name: value for name, value in values.items() if value.strip() or name in ("content", "project")
        }

    def preview(values: Values) -> RenderableType:
        found = home.brain.preview(**given(values))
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
            [("will be", kind), ("tags", ", ".join(guess.tags)), (_OUTCOMES[found.verdict], nearest)]
        )

    def save(values: Values) -> None:
        result = home.brain.remember(**given(values))
        home.changed(result.message.rstrip("."))
        if result.memory_id:
            finding.go_to(home, result.memory_id)

    home.app.push_screen(Form("New memory", _memory_fields(home, None), save, preview=preview))


def edit(home: Home) -> None:
    if home.panes.leading == SESSIONS:
        sessions.edit_summary(home)
    elif home.item and home.item.kind == "candidate":
        _edit_in_form(home, marking.subject(home), "Edit and approve", status="approved")
    elif home.item and "merge" in home.item.verdicts:
        settling.merge_by_editing(home, home.item)
    else:
        _edit_in_form(home, marking.subject(home), "Edit")


def _edit_in_form(home: Home, memory: Memory, title: str, **also: str) -> None:
    fields, seen = _memory_fields(home, memory), memory.content

    def save(values: Values) -> RenderableType | None:
        nonlocal seen
        changes: dict[str, Any] = {
            field.name: values[field.name] for field in fields if values[field.name] != field.value
        }
        stored = home.brain.show(memory.id)
        if stored.content != seen:
            seen = stored.content
            return changed_meanwhile(stored, values["content"])
        if seen != memory.content:
            changes["content"] = values["content"]
        if changes := changes | also:
            home.changed(home.brain.edit_many(memory.id, **changes))
        return None

    home.app.push_screen(Form(f"{title} {memory.id}", fields, save))


def set_fields(home: Home) -> None:
    ids = marking.targets(home)
    unchanged = "unchanged"
    fields = [
        Field("add_tags", "Add tags", placeholder="a, b"),
        Field("remove_tags", "Remove tags", placeholder="a, b"),
        Field("type", "Type", "", unchanged, TYPES),
        Field("tier", "Tier", "", unchanged, TIERS),
        Field("project", "Project", "", f"{unchanged}; or global", ["global", *_project_names(home)]),
    ]

    def save(values: Values) -> None:
        changes: dict[str, Any] = {name: value for name, value in values.items() if value.strip()}
        if changes.get("project") == "global":
            changes["project"] = None
        result = home.brain.edit_many(*ids, **changes)
        home.marks.clear()
        home.changed(result)

    home.app.push_screen(Form(f"Set on {count(len(ids), 'memory')}", fields, save))


def _editor_command() -> list[str]:
    fallback = next(filter(shutil.which, ("nano", "vi", "notepad")), "")
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR") or fallback
    try:
        command = shlex.split(named, posix=os.name == "posix")
    except ValueError:
        command = []
    if not command or not shutil.which(command[0]):
        raise InvalidInput(f"No editor was found ({named or 'none is set'}). Set VISUAL or EDITOR.")
    return command


def edit_outside(home: Home) -> None:
    memory, command = marking.subject(home), _editor_command()
    path = home.brain.open_draft(memory)
    with home.ui.terminal_lent():
        code = subprocess.call([*command, str(path)])
    if code:
        raise BrainError(f"The editor failed ({code}), so nothing was saved. The draft is kept.")
    home.changed(home.brain.save_draft(memory))
