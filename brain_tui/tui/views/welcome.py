"""What could be brought in, and the keys that do it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.text import Text

from brain_tui.model.results import count
from brain_tui.model.transfers import FoundProject
from brain_tui.text.literal import one_line
from brain_tui.tui.keys import Keys
from brain_tui.tui.overview import Discovery
from brain_tui.tui.views.formatting import fit, literal, notice, pairs, short_number, short_path

UNCHANGED = "No file changes until you change it."
_WIDEST = 68
_FILES_SHOWN, _FILES_OF_EACH = 24, 3
"""The files that are listed in all, and at least for each project."""


def offer(found: Discovery, keys: Keys) -> RenderableType:
    others = [(keys["demo"], "look around a demo brain"), (keys["new"], "write a memory")]
    if not found.memories:
        message = "This brain is empty, and no agent memories were found on this computer."
        return notice(message, *others, (keys["import"], "import from a path"))
    named = [project.name for project in found.projects if project.name]
    where = (
        f"in {named[0]}"
        if len(found.projects) == len(named) == 1 and not found.others
        else "on this computer"
    )
    offers = [(keys["open"], "bring in a copy of them")]
    if found.projects:
        offers = [(keys["open"], f"follow {whose(found, 1)}"), (keys["copy"], "take a copy instead")]
    more = f"add {count(len(found.beside), 'checkout')} with no sessions" if found.beside else ""
    offers += [(keys["import"], f"choose, or {more or 'import from a path'}"), *others]
    lines = (
        literal(f"Your agents have {count(found.memories, 'memory')} {where}.", "bold"),
        Text(UNCHANGED, "muted"),
        "",
        pairs(offers, "key"),
    )
    return Padding(Group(*lines), (0, 1))


def project_name(project: FoundProject) -> str:
    return project.name or "your own files"


def whose(found: Discovery, most: int) -> str:
    """The projects by name, or their number if there are more than `most`."""
    named = [project.name for project in found.projects if project.name]
    parts = [", ".join(named) if len(named) <= most else count(len(named), "project")]
    parts += [project_name(project) for project in found.projects if not project.name]
    return " and ".join(filter(None, parts))


def path_end(path: str, width: int) -> str:
    """The end of a path. Unlike `fit_path` it cuts inside a name, as tools name folders after whole paths."""
    path = one_line(path)
    if cell_len(path) <= width:
        return path
    return "…" + fit(path[::-1], max(width, 2)).rstrip()[-2::-1]


class _SizeRow(NamedTuple):
    name: str
    memories: int
    tokens: int
    is_part: bool = False


class _Sizes:
    def __init__(self, rows: list[_SizeRow]) -> None:
        self._rows = rows

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        heading = " memories  tokens"
        room = min(options.max_width, _WIDEST) - len(heading)
        yield Text(fit("", room) + heading, "muted")
        for name, memories, tokens, is_part in self._rows:
            shown = fit(f"  {path_end(name, room - 2)}" if is_part else name, room)
            yield Text(f"{shown}{memories:>9,}{short_number(tokens):>8}", "muted" if is_part else "bold")


def _files(project: FoundProject, most: int) -> Iterator[_SizeRow]:
    """The rows of a project's files, the largest first."""
    top, sizes = Path(project.path), sorted(project.sizes.items(), key=lambda store: -store[1].tokens)
    shown = sizes if len(sizes) <= most + 1 else sizes[:most]
    rest = [size for _, size in sizes[len(shown) :]]
    for store, size in shown:
        path = Path(store)
        name = str(path.relative_to(top)) if project.name and path.is_relative_to(top) else short_path(path)
        yield _SizeRow(name, size.memories, size.tokens, True)
    if rest:
        memories, tokens = sum(size.memories for size in rest), sum(size.tokens for size in rest)
        yield _SizeRow(f"and {len(rest):,} more", memories, tokens, True)


def stores(found: Discovery) -> RenderableType:
    """Each project and its files, and each other store, with their memories and tokens."""
    groups, rows = len(found.projects) + len(found.others), list[_SizeRow]()
    for project in found.projects:
        rows.append(_SizeRow(project_name(project), project.memories, project.tokens))
        rows += _files(project, max(_FILES_OF_EACH, _FILES_SHOWN // groups - 2))
    for store in found.others:
        what = count(store.runs, "run") if store.runs else "as a copy"
        rows.append(_SizeRow(f"{store.format}, {what}", store.count, store.tokens))
        rows.append(_SizeRow(short_path(store.path), store.count, store.tokens, True))
    known = [Text(f"Already in this brain: {count(found.known, 'memory')}", "warning")] if found.known else []
    return Group(*known, _Sizes(rows))
