"""Listing the stores and projects on this computer, with their sizes."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from brain_tui.model.errors import BrainError
from brain_tui.model.transfers import FoundProject
from brain_tui.repository.naming import checkout_of, label_of, main_checkout_of, real, work_tree_of
from brain_tui.sources import files, owners, recognising, registry
from brain_tui.sources.known_places import below_home
from brain_tui.sources.locating import Search
from brain_tui.sources.units import Bundle, FoundStore, Location, Measure

_MOST_BESIDE = 8
"""Measuring one means a walk through it."""


def discover(home: Path, cwd: Path, measure: Measure, besides: Collection[str] = ()) -> list[FoundStore]:
    """The user's own stores, those that tools keep for any checkout, and those in or above `cwd`'s."""
    search, found, seen = Search(home), list[FoundStore](), set(map(real, besides))
    top = _checkout_at(search, cwd)
    located = [*search.in_tool_folders(), *(search.in_checkout(top) if top else ())]
    located += search.above(top) if top else ()
    located.sort(key=lambda location: registry.BY_NAME[location.format].document)
    located += (Location(path, format) for format, path in _other_tools(home, cwd))
    for location in located:
        row, path = registry.BY_NAME[location.format], location.path
        if real(path) in seen:
            continue
        bundles, syncable = _read(location), bool(row.synced_as) or row.document
        size = measure([unit for bundle in bundles for unit in bundle.units])
        runs = 0 if size.memories or syncable else sum(len(bundle.contents.runs) for bundle in bundles)
        if size.memories or runs:
            seen.add(real(path))
            found.append(FoundStore(row.name, path, size.memories, syncable, size.tokens, size.known, runs))
    return found


def discover_projects(
    home: Path, cwd: Path, measure: Measure, *, only_here: bool = False, besides: Collection[str] = ()
) -> list[FoundProject]:
    """This checkout, others that agents have worked in, then the user's own files; none that is empty."""
    search = Search(home)
    kept: dict[Path | None, list[Location]] = defaultdict(list)
    for location in search.in_tool_folders():
        if location.checkout or location.is_users_own:
            kept[location.checkout and main_checkout_of(location.checkout)].append(location)
    folders = [_checkout_at(search, cwd)]
    if not only_here:
        worked_in = owners.worked_in(search.walker, search.tools, home)
        others = [*kept, *(_checkout_at(search, folder) for folder in worked_in if folder)]
        folders += map(_main_work_tree, filter(None, others))
    found = []
    for top in dict.fromkeys(folder for folder in folders if folder and folder.is_dir()):
        # A folder that holds the home cannot be followed.
        if str(top) not in besides and not real(home).is_relative_to(top):
            located = [*search.in_checkout(top), *kept[main_checkout_of(top)]]
            found.append(_project(label_of(top), top, located, measure))
    return [project for project in (*found, _project(None, home, kept[None], measure)) if project.memories]


def checkouts_beside(home: Path, tops: Collection[Path]) -> list[Path]:
    """The last used of the other checkouts in the folders that hold these, each with an agent's file."""
    search, parents = Search(home), {top.parent for top in tops}
    others = (parent / name for parent in parents for name in search.walker.listing(parent))
    used = {one: at for one in others if one not in tops and (at := files.changed_at(str(one / ".git")))}
    return list(
        islice(filter(search.has_stores, sorted(used, key=used.__getitem__, reverse=True)), _MOST_BESIDE)
    )


def stores_of(top: Path) -> tuple[list[Location], list[str]]:
    """The stores in a checkout and those that tools keep for it, and a warning for each refused file."""
    search, main = Search(), main_checkout_of(top)
    kept = [
        one for one in search.in_tool_folders() if one.checkout and main_checkout_of(one.checkout) == main
    ]
    return [*search.in_checkout(top), *kept], list(search.refused.values())


def _main_work_tree(folder: Path) -> Path:
    """The main checkout around a folder. A bare repository has no files, so there it is the worktree."""
    main = main_checkout_of(folder)
    return main if os.path.lexists(main / ".git") else checkout_of(folder)


def _checkout_at(search: Search, folder: Path) -> Path | None:
    """The checkout around a folder. Without git, a folder counts only if it has an agent's file."""
    folder = real(folder)
    if top := work_tree_of(folder):
        return top
    return folder if not real(search.home).is_relative_to(folder) and search.has_stores(folder) else None


def _project(name: str | None, path: Path, located: Iterable[Location], measure: Measure) -> FoundProject:
    sizes = {
        str(one.path): size
        for one in located
        if (size := measure(recognising.read_place(one).units)).memories
    }
    memories, tokens = sum(one.memories for one in sizes.values()), sum(one.tokens for one in sizes.values())
    return FoundProject(name, str(path), list(sizes), memories, tokens=tokens, sizes=sizes)


def _read(location: Location) -> list[Bundle]:
    with suppress(BrainError, OSError, ValueError):
        return (
            [recognising.read_place(location)]
            if location.when
            else recognising.read_path(location.path, location.format)
        )
    return []


def _other_tools(home: Path, cwd: Path) -> Iterator[tuple[str, Path]]:
    """The stores of memory tools. No agent loads these as files."""

    def setting(name: str, default: Path) -> Path:
        text = os.environ.get(name)
        return cwd / below_home(text, home) if text else default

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
