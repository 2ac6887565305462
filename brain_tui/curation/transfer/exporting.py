"""Export: all of a brain, or what a query matches, in a format that we write."""

import re
from pathlib import Path

from brain_tui.config import expanded
from brain_tui.curation.core import Core
from brain_tui.curation.memories import browsing
from brain_tui.markdown.context import standing_alone
from brain_tui.model.errors import BrainError, InvalidInput, WouldOverwrite
from brain_tui.model.transfers import Exported
from brain_tui.sources.registry import WRITABLE, canonical, writer
from brain_tui.sources.units import Contents
from brain_tui.store.private_files import read_if_there, write_atomic

_OURS = re.compile(rb'\{\s*"format":\s*"brain-tui"|\{"id":"\w{8}","content":')
"""How our JSON and JSON Lines begin. An earlier export may be replaced without asking."""
_BY_ENDING = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".md": "text",
    ".txt": "text",
}
_KEEP_STATE = ("json", "jsonl", "markdown")
"""These record whether a memory is live. Another tool would load whatever it is given."""


def contents_of(core: Core, query: str | None, format: str) -> Contents:
    store = core.store
    with core.reading():
        if query is None and format in _KEEP_STATE and not core.caller.agent:
            return Contents(**{name: store.tables[name].all() for name in Contents.__struct_fields__})
        memories = [core.memory(memory.id) for memory in browsing.select(core, query or "", order="oldest")]
        ids, sessions = {memory.id for memory in memories}, {memory.session for memory in memories}
        return Contents(
            memories=memories,
            histories=[history for memory in memories if (history := store.histories.get(memory.id))],
            sessions=[session for session in store.sessions.all() if query is None or session.id in sessions],
            identities=store.identities.all() if query is None else [],
            relations=[relation for relation in store.relations.all() if relation.memory_id in ids],
        )


def export(
    core: Core, path: Path | None, format: str | None, query: str | None, *, overwrite: bool
) -> Exported:
    path = expanded(path) if path else None
    guess = _BY_ENDING.get(path.suffix.lower() if path else "", "json")
    format = canonical(format or ("markdown" if path and path.is_dir() else guess), WRITABLE)
    contents = contents_of(core, query, format)
    if format not in (*_KEEP_STATE, "csv", "tsv"):  # These have a field for the context.
        contents.memories = list(map(standing_alone, contents.memories))
    rendered = writer(format).render(contents)
    result = Exported(
        format=format,
        memories=len(contents.memories),
        sessions=len(contents.sessions),
        runs=len(contents.runs),
        files=1 if isinstance(rendered, bytes) else len(rendered),
    )
    if path is None:
        if not isinstance(rendered, bytes):
            raise InvalidInput(f"The {format} format is a folder of files, so it needs a path.")
        result.text = rendered.decode("utf-8-sig")
        return result
    path = path.resolve()
    if path.is_relative_to(core.store.folder.resolve()):
        raise InvalidInput(f"{path} is inside the brain's own folder. Export somewhere else.")
    files = (
        {path: rendered} if isinstance(rendered, bytes) else {path / n: data for n, data in rendered.items()}
    )
    try:
        _write(files, careful=format != "markdown" and not overwrite)
    except OSError as error:
        raise BrainError(f"Could not write to {path}: {error.strerror or error}.") from error
    result.path = str(path)
    return result


def _write(files: dict[Path, bytes], *, careful: bool) -> None:
    there = {path: read_if_there(path) for path in files}
    foreign = (path for path, data in there.items() if data and data != files[path] and not _OURS.match(data))
    if careful and (clash := next(foreign, None)):
        raise WouldOverwrite(f"{clash} exists and would be replaced.")
    for path, data in files.items():
        if there[path] != data:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path, data, durable=len(files) == 1)
