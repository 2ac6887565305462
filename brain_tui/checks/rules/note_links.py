"""dead-path, among notes: a `[[link]]` or a line of MEMORY.md whose note is missing."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from brain_tui.checks.lines import AgentFile
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase
from brain_tui.sources import memory_index

_WIKI_LINK = re.compile(r"\[\[(\w[\w .-]{1,120}?)(?:[|#][^\]\n]*)?\]\]")


def check(file: AgentFile, codebase: Codebase | None) -> Iterator[Diagnostic]:
    if not (file.is_note and file.path and os.path.lexists(folder := file.path.parent)):
        return
    is_an_index = file.path.name == memory_index.NAME
    if not (is_an_index or "[[" in file.text):
        return
    for line in (line for line in file.lines if not line.is_code):
        name = memory_index.pointed_at(line.text) if is_an_index else None
        if name and not name.startswith(("/", "..", "~")) and not os.path.lexists(folder / name):
            yield line.diagnostic(name, "is no note of this folder", name, has_held=False)
        for link in (link for link in _WIKI_LINK.finditer(line.text) if link[0] not in "".join(line.code)):
            if not _has_a_note(folder, wanted := _folded(link[1])):
                yield line.diagnostic(link[0], "names no note of its folder", wanted, has_held=False)


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower().strip().removesuffix(".md"))


def _has_a_note(folder: Path, wanted: str) -> bool:
    """Whether a folder has the note, by its file name or else by the name in its frontmatter."""
    paths = list(folder.rglob("*.md"))
    return any(_folded(path.name).endswith(wanted) for path in paths) or any(
        _folded(name).endswith(wanted) for path in paths for name in _names_in(path)
    )


def _names_in(note: Path) -> list[str]:
    with suppress(OSError):
        if note.is_file():
            return re.findall(r"(?m)^name:(.*)", note.read_text("utf-8-sig", "replace")[:2_000])
    return []
