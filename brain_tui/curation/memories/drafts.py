"""A memory as Markdown with frontmatter, for editing in a person's own editor."""

from pathlib import Path
from typing import Any

from brain_tui.curation.core import Core
from brain_tui.curation.memories import editing
from brain_tui.curation.memories.purge import draft_path
from brain_tui.formats.markdown import draft
from brain_tui.model import fields as validate
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.model.results import Changed
from brain_tui.store.files import explained, make_private_folder, write_atomic
from brain_tui.text.secrets import redact


def open_draft(core: Core, memory: Memory) -> Path:
    """The file to edit. One left by an edit that failed is taken up again."""
    path = draft_path(core, memory.id)
    with explained("write to", core.store.folder):
        if not path.exists():
            make_private_folder(path.parent)
            write_atomic(path, draft.render(memory))
    return path


def save_draft(core: Core, opened: Memory) -> Changed:
    """Apply what was changed since `opened`. If that fails, the draft stays."""
    path = draft_path(core, opened.id)
    with explained("read", core.store.folder):
        data = path.read_bytes()
    try:
        stated = validate.clean_fields(draft.parse(data))
        before = validate.clean_fields(draft.parse(draft.render(opened)))
        cleared: dict[str, Any] = dict.fromkeys(before.keys() & validate.CLEARABLE)
        changes = {name: value for name, value in (cleared | stated).items() if value != before.get(name)}
        result = editing.edit(core, editing.Targets([opened.id]), **changes) if changes else None
    except InvalidInput as error:
        write_atomic(path, redact(data.decode(errors="surrogateescape"))[0].encode(errors="surrogateescape"))
        raise InvalidInput(f"{error} Your draft is kept; edit the memory again to take it up.") from None
    path.unlink()
    return result or Changed(message="Nothing to change", is_nothing=True)
