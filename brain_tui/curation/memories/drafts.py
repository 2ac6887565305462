"""A memory as Markdown with frontmatter, for editing in a person's own editor.

A draft's name carries a digest of what it started from, so it is applied only to that state of the memory.
"""

from pathlib import Path
from typing import Any

from brain_tui.curation.core import Core
from brain_tui.curation.memories import browsing, editing
from brain_tui.curation.memories.purge import DRAFTS
from brain_tui.model import fields as validate
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.model.results import Changed
from brain_tui.sources import draft
from brain_tui.store.private_files import explained, make_private_folder, write_atomic
from brain_tui.text.secrets import redact


def open_draft(core: Core, memory: Memory) -> Path:
    """The file to edit. One left by an edit that failed is taken up again, unless the memory has changed."""
    start = draft.render(memory)
    path = _path(core, memory.id, start)
    with explained("write to", core.store.folder):
        for left in _left_over(core, memory.id):
            data = left.read_bytes()
            if data == start or left == _path(core, memory.id, data):  # Nothing was typed into it.
                left.unlink()
        if not path.exists():
            make_private_folder(path.parent)
            write_atomic(path, start)
    return path


def save_draft(core: Core, opened: Memory) -> Changed:
    """Apply what was changed since `opened`. If that fails, the draft stays. Notes name older drafts."""
    start = draft.render(opened)
    path = _path(core, opened.id, start)
    with explained("read", core.store.folder):
        data = path.read_bytes()
    present = draft.render(browsing.show(core, opened.id))
    try:
        changes = _changes(start, data)
        if any(changes.get(name, value) != value for name, value in _changes(start, present).items()):
            raise InvalidInput("The memory changed while you were editing, so nothing was saved.")
        result = editing.edit(core, editing.Targets([opened.id]), **changes) if changes else None
    except InvalidInput as error:
        write_atomic(path, redact(data.decode(errors="surrogateescape"))[0].encode(errors="surrogateescape"))
        where = "; edit the memory again to take it up." if present == start else f" in {path}"
        raise InvalidInput(f"{error} Your draft is kept{where}") from None
    path.unlink()
    result = result or Changed(message="Nothing to change", is_nothing=True)
    result.notes += [
        f"A draft from before the memory changed was not applied. It is kept in {left}"
        for left in _left_over(core, opened.id)
    ]
    return result


def _path(core: Core, memory_id: str, start: bytes) -> Path:
    return core.store.folder / DRAFTS / f"{memory_id}-{digest(start)}.md"


def _left_over(core: Core, memory_id: str) -> list[Path]:
    return sorted((core.store.folder / DRAFTS).glob(f"{memory_id}-*.md"))


def _changes(old: bytes, new: bytes) -> dict[str, Any]:
    before, stated = (validate.clean_fields(draft.parse(data)) for data in (old, new))
    cleared: dict[str, Any] = dict.fromkeys(before.keys() & validate.CLEARABLE)
    return {name: value for name, value in (cleared | stated).items() if value != before.get(name)}
