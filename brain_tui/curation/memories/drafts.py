"""A memory as Markdown with frontmatter, for editing in a person's own editor.

A draft's name carries a digest of what it started from, so it is applied only to that state of the memory.
"""

from pathlib import Path
from typing import Any

from brain_tui.curation.core import Core
from brain_tui.curation.memories import browsing, editing
from brain_tui.curation.memories.purge import DRAFTS
from brain_tui.markdown import frontmatter
from brain_tui.markdown.frontmatter_edit import Inline, Json, compose
from brain_tui.model import fields as validate
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import SETTABLE
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory, title_of
from brain_tui.model.results import Changed
from brain_tui.store.private_files import explained, make_private_folder, write_atomic
from brain_tui.text.secrets import redact

_ALWAYS = ("type", "tier", "status", "importance", "confidence", "ttl_days", "project", "tags")


def open_draft(core: Core, memory: Memory) -> Path:
    """The file to edit. One left by an edit that failed is taken up again, unless the memory has changed."""
    start = _rendered(memory)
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
    start = _rendered(opened)
    path = _path(core, opened.id, start)
    with explained("read", core.store.folder):
        data = path.read_bytes()
    present = _rendered(browsing.show(core, opened.id))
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
    before, stated = (validate.clean_fields(_fields_in(data)) for data in (old, new))
    cleared: dict[str, Any] = dict.fromkeys(before.keys() & validate.CLEARABLE)
    return {name: value for name, value in (cleared | stated).items() if value != before.get(name)}


def _rendered(memory: Memory) -> bytes:
    plain = Memory(
        id="", content="", title=title_of(memory.content), created=memory.created, updated=memory.created
    )
    others = [
        name for name in SETTABLE if name != "content" and getattr(memory, name) != getattr(plain, name)
    ]
    values = {name: getattr(memory, name) for name in (*_ALWAYS, *others)}
    spelled = {
        name: Inline(value) if isinstance(value, tuple) else Json(value) if isinstance(value, dict) else value
        for name, value in values.items()
    }
    return compose(spelled, memory.content).encode()


def _fields_in(data: bytes) -> dict[str, Any]:
    note = frontmatter.parse(decode(data).text)
    if not note.entries:
        raise InvalidInput("The frontmatter between the two --- lines is missing or broken.")
    return {key.lower(): value for key, value in note.values.items()} | {"content": note.body}
