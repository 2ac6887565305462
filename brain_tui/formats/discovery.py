"""Stores in their usual places."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from brain_tui.checkout.naming import checkout_of, project_of, real, work_tree_of
from brain_tui.formats import owners, reading, registry
from brain_tui.formats.base import Found, Location
from brain_tui.formats.documents import Document
from brain_tui.formats.locating import Search
from brain_tui.formats.source import Source
from brain_tui.model.bookkeeping import INDEX_FORMAT
from brain_tui.model.errors import BrainError
from brain_tui.model.results import FoundProject


def discover(home: Path, cwd: Path) -> list[Found]:
    """The user's own stores, those kept for any checkout, and those in this one."""
    search, found = Search(home), dict[Path, Found]()
    top = _checkout_at(search, cwd)
    located = [*search.in_tool_folders(), *(search.in_checkout(top) if top else ())]
    located.sort(key=lambda location: registry.BY_NAME[location.format].document)
    located += (Location(path, format) for format, path in _other_tools(home, cwd))
    for location in located:
        row = registry.BY_NAME[location.format]
        if size := _count(location):
            found.setdefault(
                real(location.path), Found(row.name, location.path, size, bool(row.synced_as) or row.document)
            )
    return list(found.values())


def discover_projects(home: Path, cwd: Path) -> list[FoundProject]:
    """This checkout, the others that agents have worked in, then the user's own files; each if it has any."""
    search = Search(home)
    kept: dict[Path | None, list[Location]] = defaultdict(list)
    for location in search.in_tool_folders():
        if location.checkout or location.is_users_own:
            kept[location.checkout].append(location)
    worked_in = (folder for folder in owners.worked_in(search.walker, search.tools, home) if folder)
    folders = [_checkout_at(search, cwd), *kept, *(_checkout_at(search, folder) for folder in worked_in)]
    found = []
    for top in dict.fromkeys(top_to_follow(folder) for folder in folders if folder and folder.is_dir()):
        found.append(_project(project_of(top), top, [*search.in_checkout(top), *kept[checkout_of(top)]]))
    return [project for project in (*found, _project(None, home, kept[None])) if project.memories]


def stores_of(top: Path) -> list[Path]:
    search = Search()
    kept = (one for one in search.in_tool_folders() if one.checkout == checkout_of(top))
    return [location.path for location in (*search.in_checkout(top), *kept)]


def top_to_follow(folder: Path) -> Path:
    """The main checkout around a folder. A bare repository has no files, so there it is the worktree."""
    main = checkout_of(folder)
    return main if os.path.lexists(main / ".git") else work_tree_of(folder) or main


def _checkout_at(search: Search, folder: Path) -> Path | None:
    """Without git, a folder is a project only if an agent's file lies in it, since it may be any size."""
    folder = real(folder)
    if top := work_tree_of(folder):
        return top
    return folder if not real(search.home).is_relative_to(folder) and search.has_stores(folder) else None


def _project(name: str | None, path: Path, located: Iterable[Location]) -> FoundProject:
    sizes = {str(location.path): size for location in located if (size := _count(location))}
    return FoundProject(name, str(path), list(sizes), sum(sizes.values()))


def _count(location: Location) -> int:
    """How many memories a store holds; none if it cannot be read."""
    row, path = registry.BY_NAME[location.format], location.path
    with suppress(BrainError, OSError, ValueError):
        if row.document:
            return len(Document(location, Source(path).saved).passages)
        if row.synced_as:
            layout = row.synced_as()
            index = _count(Location(path / layout.index_name, INDEX_FORMAT)) if layout.index_name else 0
            return index + sum(status.st_size > 0 for status in layout.list_files(path).values())
        return sum(len(bundle.records) + len(bundle.contents.runs) for bundle in reading.read(path, row.name))
    return 0


def _other_tools(home: Path, cwd: Path) -> Iterator[tuple[str, Path]]:
    """The stores of memory tools. No agent loads these as files."""

    def setting(name: str, default: Path) -> Path:
        text = os.environ.get(name)
        return default if not text else home / text[2:] if text.startswith("~/") else cwd / text

    root = work_tree_of(cwd) or cwd
    wicked = home / ".wicked-brain"
    places = {
        "wicked-brain": [
            setting("WICKED_BRAIN_PATH", wicked) / "memory",
            wicked / "memory",
            *sorted(wicked.glob("projects/*/memory")),
        ],
        "ai-brain": [home / ".learnwy/ai/memory"],
        "amem": [setting("AMEM_DB", setting("AMEM_DIR", home / ".amem") / "memory.db")],
        "engram": [setting("ENGRAM_DATA_DIR", home / ".engram") / "engram.db", cwd / "engram-export.json"],
        "basic-memory": [setting("BASIC_MEMORY_HOME", home / "basic-memory")],
        "mcp-memory": [setting("MEMORY_FILE_PATH", cwd / "memory.jsonl")],
        "skillweave": [folder / ".context/skillweave-memory.ndjson" for folder in (root, cwd)],
    }
    return ((format, path) for format, paths in places.items() for path in paths)
