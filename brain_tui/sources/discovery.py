"""Stores in their usual places."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from brain_tui.checkout.naming import checkout_of, project_of, real, work_tree_of
from brain_tui.markdown.conflicts import split_conflict
from brain_tui.model.bookkeeping import INDEX_FORMAT
from brain_tui.model.errors import BrainError
from brain_tui.model.results import FoundProject
from brain_tui.sources import files, owners, recognising, registry
from brain_tui.sources.documents import Document
from brain_tui.sources.locating import Search
from brain_tui.sources.mapping import UnitKeys
from brain_tui.sources.source import Source
from brain_tui.sources.units import FolderFormat, FoundStore, Location, Measure, Unit

T = TypeVar("T")


def discover(home: Path, cwd: Path, measure: Measure, besides: Collection[str] = ()) -> list[FoundStore]:
    """The user's own stores, those kept for any checkout, and those in or above this one."""
    search, found, seen = Search(home), list[FoundStore](), set(map(real, besides))
    top = _checkout_at(search, cwd)
    located = [*search.in_tool_folders(), *(search.in_checkout(top_to_follow(top)) if top else ())]
    located += search.above(top) if top else ()
    located.sort(key=lambda location: registry.BY_NAME[location.format].document)
    located += (Location(path, format) for format, path in _other_tools(home, cwd))
    for location in located:
        row, path = registry.BY_NAME[location.format], location.path
        if real(path) in seen:
            continue
        size, syncable = measure(_records(location)), bool(row.synced_as) or row.document
        runs = 0 if size.memories or syncable else _runs(location)
        if size.memories or runs:
            seen.add(real(path))
            found.append(FoundStore(row.name, path, size.memories, syncable, size.tokens, size.known, runs))
    return found


def discover_projects(
    home: Path, cwd: Path, measure: Measure, *, only_here: bool = False, besides: Collection[str] = ()
) -> list[FoundProject]:
    """This checkout, the others that agents have worked in, then the user's own files; each if it has any."""
    search = Search(home)
    kept: dict[Path | None, list[Location]] = defaultdict(list)
    for location in search.in_tool_folders():
        if location.checkout or location.is_users_own:
            kept[location.checkout].append(location)
    folders = [_checkout_at(search, cwd)]
    if not only_here:
        worked_in = owners.worked_in(search.walker, search.tools, home)
        folders += [*kept, *(_checkout_at(search, folder) for folder in worked_in if folder)]
    found = []
    for top in dict.fromkeys(top_to_follow(folder) for folder in folders if folder and folder.is_dir()):
        # A folder that holds the home cannot be followed.
        if str(top) not in besides and not real(home).is_relative_to(top):
            located = [*search.in_checkout(top), *kept[checkout_of(top)]]
            found.append(_project(project_of(top), top, located, measure))
    return [project for project in (*found, _project(None, home, kept[None], measure)) if project.memories]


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


def _project(name: str | None, path: Path, located: Iterable[Location], measure: Measure) -> FoundProject:
    sizes = {str(one.path): size for one in located if (size := measure(_records(one))).memories}
    memories, tokens = sum(one.memories for one in sizes.values()), sum(one.tokens for one in sizes.values())
    return FoundProject(name, str(path), list(sizes), memories, tokens=tokens, sizes=sizes)


def _records(location: Location) -> list[Unit]:
    """What can be read of a store. Passages are left undated, since asking git is slow."""
    row, path = registry.BY_NAME[location.format], location.path
    with suppress(BrainError, OSError, ValueError):
        if row.document:
            document, keys = Document(location, Source(path).saved), UnitKeys(path)
            return _readable(document.passages, lambda one: document.record(one, keys.of(one.text)))
        if row.synced_as:
            layout = row.synced_as()
            index = _records(Location(path / layout.index_name, INDEX_FORMAT)) if layout.index_name else []
            return index + _readable(layout.list_files(path), partial(_note, layout, path))
        return [record for bundle in recognising.read(path, row.name) for record in bundle.records]
    return []


def _runs(location: Location) -> int:
    with suppress(BrainError, OSError, ValueError):
        return sum(len(bundle.contents.runs) for bundle in recognising.read(location.path, location.format))
    return 0


def _note(layout: FolderFormat, folder: Path, name: str) -> Unit:
    data = files.load(folder / name)
    return layout.parse(folder, name, (split_conflict(data) or [data])[0])


def _readable(parts: Iterable[T], read: Callable[[T], Unit]) -> list[Unit]:
    records = []
    for part in parts:
        with suppress(BrainError, OSError, ValueError):
            records.append(read(part))
    return records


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
