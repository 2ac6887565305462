"""The paths that a line names, and where each leads in a tree."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from brain_tui.checks.lines import Line
from brain_tui.repository.trees import Tree
from brain_tui.text.terms import data_words

_LINK = re.compile(
    r"\]\((?:mdc:)?(?:<([^<>\n#:]+)[^<>\n]*>|([^\s()#?:]+)(?:[#?][^\s()]*)?(?: \"[^\"]*\")?)\)"
)
_OF_THE_SYSTEM = ("/etc/", "/usr/", "/var/", "/tmp/", "/opt/", "/home/", "/dev/")
_ODD_NAME = re.compile(r"(?:[\w.-]+/)+\w[\w-]*(?: [\w-]+)*\.\w+|[\w-]+\.\w+")
"""With spaces or letters beyond ASCII, which only a code span can mark off."""
_BOLD = re.compile(r"(?<![\w/])\*\*([\w.][\w./-]*)\*\*")
_URL = re.compile(r"\b[a-z]+://\S+|\bgit@\S+")
_TOKEN = re.compile(
    r"(?<![\w/.~$%}>*\\@:=+-])(?:@/?(?=[\w.]))?"
    r"(?P<path>(?:[\w./+-]|(?<=/)\[[\w.\[\]]+\]|(?<=/)\([\w-]+\)(?=/))+)(?P<open>[{<$\\\[]|\*(?!\*(?:[^\w/.]|$))|\(\))?",
    re.ASCII,
)


class NamedPath(NamedTuple):
    text: str
    """As the line spells it."""
    name: str
    is_link: bool = False
    is_drawn: bool = False

    @property
    def is_bare(self) -> bool:
        return "/" not in self.text.rstrip("/")


class Target(NamedTuple):
    """Where a named path leads."""

    paths: list[str]
    base: str | None
    """The folder that it is relative to. None if it only gives the last parts of the paths."""


def has_file_ending(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2] in data_words("file_endings.txt") and (
        "." in name[1:] or not name.islower()
    )


@lru_cache(maxsize=16_384)
def paths_in(line: Line) -> list[NamedPath]:
    return list(dict.fromkeys(_paths_in(line))) if "/" in line.text or "." in line.text or line.drawn else []


def _paths_in(line: Line) -> Iterator[NamedPath]:
    text = _URL.sub(" ", line.text)
    for link in () if line.is_code else _LINK.finditer(text):
        if not any(link[0] in span for span in line.code) and not re.search(r'"[^"]*$', text[: link.start()]):
            yield NamedPath(link[1] or link[2], unquote(link[1] or link[2]).rstrip("/"), is_link=True)
            text = text.replace(link[0], "] ")
    if line.is_code and re.search(r"\b(?:import|require|from)\b.*['\"]", text):
        return  # A sample's imports are relative to a file that it does not name.
    for span in (span for span in (() if line.is_code else line.code) if _ODD_NAME.fullmatch(span)):
        if has_file_ending(span) and (" " in span or not span.isascii()):
            yield NamedPath(span, span)
            text = text.replace(f"`{span}`", " ")
    # Most words are plain, and leaving them out first is much quicker.
    words = _BOLD.sub(r" \1 ", text).split()
    odd = (word for word in words if "/" in word or "." in word.rstrip(".") or not word.islower())
    for token in _TOKEN.finditer(" ".join(odd)):
        # Of a glob or a template, the folders before the open part are claimed.
        path = token["path"].rpartition("/")[0] + "/" if token["open"] else token["path"].rstrip(".")
        is_drawn = bool(line.drawn[1:]) and posixpath.normpath(path) == line.drawn[-1]
        if re.search(r"[A-Za-z]", path) and "//" not in path and "..." not in path and _is_a_path(path, line):
            yield NamedPath(path, path.rstrip("/"), is_drawn=is_drawn)


def _is_a_path(text: str, line: Line) -> bool:
    if text.startswith("/"):
        return (text.count("/") > 1 or has_file_ending(text)) and not text.startswith(_OF_THE_SYSTEM)
    if "/" in text:
        return True
    is_a_dotfile = text.startswith(".") and text in line.code
    return is_a_dotfile or (has_file_ending(text) and text.lower() not in data_words("names.txt"))


def target_of(named: NamedPath, line: Line, tree: Tree) -> Target | None:
    """Where a path leads: from its drawn tree, from its file's folder and those above, or as an ending."""
    if named.is_drawn:
        whole, inside = ("/".join(line.drawn[start:]).strip("/").removeprefix("./") for start in (0, 1))
        found = _from(line.file.folders, whole, tree) or _ending(whole, line, tree)
        # The root of a drawing is often the name of the checkout, or of the file's own folder.
        return found or _from(line.file.folders, inside, tree)
    if named.name.startswith("/"):
        return _from([""], named.name[1:], tree)
    is_plain = (
        has_file_ending(named.name)
        or named.text.endswith("/")
        or (named.text in line.code and not line.is_code)
    )
    found = _from(line.file.folders, named.name, tree)
    return found or (
        _ending(posixpath.normpath(named.name), line, tree) if is_plain and not named.is_link else None
    )


def _from(folders: list[str], name: str, tree: Tree) -> Target | None:
    for folder in folders:
        if tree.has(path := posixpath.normpath(posixpath.join(folder, name))) or tree.is_in_a_submodule(path):
            return Target([path], folder)
    return None


def _ending(name: str, line: Line, tree: Tree) -> Target | None:
    paths = tree.ending_in(name)
    return Target(nearest(paths, line), None) if paths else None


def nearest(paths: list[str], line: Line) -> list[str]:
    """The paths in the closest folder around a line's file that holds any, or else all of them."""
    near = ([path for path in paths if path.startswith(f"{folder}/")] for folder in line.file.folders)
    return next(filter(None, near), paths)


def only_path(line: Line, tree: Tree) -> tuple[NamedPath, str] | None:
    """The one file or folder of a tree that a line names, if it names no other."""
    found = {
        target.paths[0]: (one, target) for one in paths_in(line) if (target := target_of(one, line, tree))
    }
    named, target = next(iter(found.values()), (None, None))
    return (named, target.paths[0]) if named and target and len(found) == len(target.paths) == 1 else None
