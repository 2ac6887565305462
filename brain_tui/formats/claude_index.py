"""MEMORY.md, the only file of its memory folder that Claude Code loads at start-up."""

import posixpath
import re
from pathlib import Path
from urllib.parse import quote, unquote

from brain_tui.formats import files
from brain_tui.formats.base import IndexLines
from brain_tui.formats.encoding import decode, lines_of
from brain_tui.formats.lists import BULLET, visible_lines
from brain_tui.formats.registry import folder_format
from brain_tui.model.errors import BrainError

NAME = "MEMORY.md"
MAX_LINES = 200
MAX_BYTES = 25_000
_TARGET = r"\]\(<?((?![a-z]+://)(?:[^()<>\n#]|\([^()\n]*\))+?\.md)(?:#[^)\n]*)?>?\)"
_LINK = re.compile(_TARGET)
_POINTER = re.compile(rf"[*_]*\[.{{0,500}}?{_TARGET}")


def _file_of(target: str) -> str:
    return posixpath.normpath(unquote(target))


def pointed_at(line: str) -> str | None:
    """The file that an index line stands for. A line that only mentions a file stands for none."""
    bullet = BULLET.match(line)
    found = _POINTER.match(line, bullet.end() if bullet else 0)
    return _file_of(found[1]) if found else None


def line_for(name: str, title: str, hook: str) -> str:
    label = title.replace("[", "(").replace("]", ")")
    return f"- [{label}]({quote(name)})" + (f" — {hook}\n" if hook != title else "\n")


def without(index: bytes, name: str) -> tuple[bytes, IndexLines]:
    saved = decode(index)
    lines = lines_of(saved.text)
    removed = {at: line for at, line in enumerate(lines) if pointed_at(line) == name}
    kept = "".join(line for at, line in enumerate(lines) if at not in removed)
    return saved.encode(kept), list(removed.items())


def including(index: bytes, name: str, line: str, removed: IndexLines | None) -> bytes:
    saved = decode(index)
    lines = lines_of(saved.text)
    if any(pointed_at(present) == name for present in lines):
        return index
    for at, text in [(len(lines), saved.new(line))] if removed is None else removed:
        lines.insert(at, text)
    ended = [text if text.endswith("\n") else text + saved.new("\n") for text in lines[:-1]]
    return saved.encode("".join(ended + lines[-1:]))


def problems(folder: Path) -> list[str]:
    index = folder / NAME
    try:
        names = list(folder_format("claude-memory").list_files(folder))
        if not index.exists():
            return [f"{index} is missing, so Claude Code loads none of this folder."] if names else []
        data = files.load(index)
        text = decode(data).text
    except (BrainError, OSError) as error:
        return [f"{index}: {files.cause(error)}"]
    found = []
    if (count := len(lines_of(text.rstrip()))) > MAX_LINES:
        found.append(f"{index} has {count} lines; Claude Code loads only the first {MAX_LINES}.")
    if len(data) > MAX_BYTES:
        found.append(f"{index} is {len(data):,} bytes; Claude Code loads only the first 25 KB.")
    prose = (line for _, line, code in visible_lines(text) if not code)
    linked = dict.fromkeys(_file_of(target) for line in prose for target in _LINK.findall(line))
    present = set(names)
    dead = [
        name for name in linked if name not in present and not posixpath.exists(posixpath.join(folder, name))
    ]
    found += [f"{index} has a dead link to {name}." for name in dead]
    unlisted = [name for name in names if name not in linked and f"`{name}`" not in text]
    return found + [f"{folder / name} is not listed in {NAME}." for name in unlisted]
