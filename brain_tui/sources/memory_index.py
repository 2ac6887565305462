"""MEMORY.md, the only file of its memory folder that Claude Code loads at start-up."""

import posixpath
import re
from collections.abc import Collection
from itertools import pairwise, takewhile
from pathlib import Path
from urllib.parse import quote, unquote

from brain_tui.markdown import frontmatter
from brain_tui.markdown.blocks import MARKER, lines_of, prose_lines
from brain_tui.markdown.document import plain_title
from brain_tui.model.encoding import decode
from brain_tui.model.errors import BrainError
from brain_tui.model.memory import Memory
from brain_tui.sources import files, modes
from brain_tui.sources.units import FolderFormat

NAME = "MEMORY.md"
MAX_LINES = 200
MAX_CHARACTERS = 25_000
BEFORE_HOOK = ") — "
_TARGET = r"\]\(<?((?![a-z]+://)(?:[^()<>\n#]|\([^()\n]*\))+?\.md)(?:#[^)\n]*)?>?\)"
_LINK = re.compile(rf"\[(?:[^\[\]\n]|\[[^\[\]\n]*\]){{0,500}}{_TARGET}")
_POINTER = re.compile(rf"[*_| ]*\[.{{0,500}}?{_TARGET}")
_BETWEEN_LINKS = re.compile(r"[*_]*\s*(?:[,;/|·+&]|and\b)?\s*[*_]*")
_COMMENT = re.compile(r"^<!--.*?-->[ \t\r]*\n|<!--.*?-->", re.DOTALL | re.MULTILINE)


def _file_of(target: str) -> str:
    return posixpath.normpath(unquote(target))


def pointed_at(line: str) -> str | None:
    """The file that an index line stands for. A line that only mentions a file stands for none."""
    bullet = MARKER.match(line)
    found = _POINTER.match(line, bullet.end() if bullet else 0)
    return _file_of(found[1]) if found else None


def linked_in(text: str) -> list[str]:
    """Every file that a text links to."""
    return [_file_of(target) for target in _LINK.findall(text)]


def lists_a_note_in(folder: Path, line: str) -> bool:
    """Whether an index line stands for a file that is there."""
    name = pointed_at(line)
    return name is not None and posixpath.lexists(folder / name)


def only_lists_notes(text: str) -> bool:
    return all(pointed_at(line) for line in text.split("\n") if line.strip())


def line_for(name: str, memory: Memory) -> str:
    title = " ".join(memory.title.split())
    return bare_line(name, title) + (f" — {hook}\n" if (hook := hook_of(memory)) != title else "\n")


def bare_line(name: str, title: str) -> str:
    return f"- [{title.replace('[', '(').replace(']', ')')}]({quote(name)})"


def hook_of(memory: Memory) -> str:
    return " ".join(str(memory.metadata.get("description") or plain_title(memory.content)).split())


def without_note(line: str, name: str, listed_elsewhere: Collection[str]) -> str:
    """An index line without its link to a note. Empty unless the line also lists another note."""
    links = list(_LINK.finditer(line)) if pointed_at(line) else []
    joins = (_BETWEEN_LINKS.fullmatch(line, one.end(), two.start()) for one, two in pairwise(links))
    leading = links[: 1 + len(list(takewhile(bool, joins)))]
    own = next((link for link in leading if _file_of(link[1]) == name), None)
    if not own:
        return "" if pointed_at(line) == name else line
    if own is not leading[0]:
        return line[: leading[leading.index(own) - 1].end()] + line[own.end() :]
    if len(leading) > 1:
        return line[: own.start()] + line[leading[1].start() :]
    others = [link[0] for link in links if _file_of(link[1]) not in (name, *listed_elsewhere)]
    return line[: own.start()] + ", ".join(others) + line[len(line.rstrip()) :] if others else ""


def loaded_part(text: str) -> tuple[str, int | None]:
    """What Claude Code loads of an index, and the line of the file from which it loads no more."""
    start = len(text) - len(modes.header_of(text)[1]) if text.startswith("---") else 0
    # Each character that does not count is masked, so that the others keep their lines.
    masked = _COMMENT.sub(lambda found: "\0" * len(found[0]), text[start:])
    opening = len(masked) - len(masked.lstrip("\0 \t\r\n"))
    kept, lines, size = list[str](), 1, 0
    for at, char in enumerate(masked.rstrip("\0 \t\r\n")[opening:], start + opening):
        if char != "\0":
            size += 1 + (char > "\uffff")  # Claude Code counts in UTF-16.
            if lines > MAX_LINES or size > MAX_CHARACTERS:
                return "".join(kept).rpartition("\n")[0], text.count("\n", 0, at) + 1
            kept.append(char)
            lines += char == "\n"
    return "".join(kept), None


def problems(folder: Path, format: FolderFormat) -> list[str]:
    index = folder / NAME
    try:
        names = list(format.list_files(folder))
        if not index.exists():
            return [f"{index} is missing, so Claude Code loads none of this folder."] if names else []
        text = decode(files.load(index)).text
        loaded = _COMMENT.sub("", frontmatter.parse(text).body).strip()
    except (BrainError, OSError) as error:
        return [f"{index}: {files.cause(error)}"]
    found = []
    if (count := len(lines_of(loaded))) > MAX_LINES:
        found.append(f"{index} has {count} lines; Claude Code loads only the first {MAX_LINES}.")
    # Claude Code counts in UTF-16.
    if (size := len(loaded.encode("utf-16-le", "replace")) // 2) > MAX_CHARACTERS:
        found.append(f"{index} has {size:,} characters; Claude Code loads only the first {MAX_CHARACTERS:,}.")
    linked = dict.fromkeys(linked_in("\n".join(prose_lines(text))))
    present = set(names)
    dead = [
        name for name in linked if name not in present and not posixpath.exists(posixpath.join(folder, name))
    ]
    found += [f"{index} has a dead link to {name}." for name in dead]
    unlisted = [name for name in names if name not in linked and f"`{name}`" not in text]
    return found + [f"{folder / name} is not listed in {NAME}." for name in unlisted]
