"""Finding the stores that the table of places describes, each with its project."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from brain_tui.markdown.blocks import prose_lines
from brain_tui.model.bookkeeping import INSTRUCTIONS, PAGES
from brain_tui.repository.naming import checkout_of, label_of, main_checkout_of, real, work_tree_of
from brain_tui.sources import files, owners, registry
from brain_tui.sources.known_places import (
    ANY_FOLDER,
    CLAUDE_NOTES,
    PLACES,
    PROCEDURES,
    TOOL_FOLDERS,
    TOP,
    KnownPlace,
    below_home,
    tool_folder,
)
from brain_tui.sources.units import Location
from brain_tui.sources.walking import Walker
from brain_tui.text.secrets import redact

_IMPORT = re.compile(r"(?<!\S)@((?:[\w~./-]|\\ )+\.(?:md|markdown))\b")
_ANY_IMPORT = re.compile(r"(?<!\S)@((?:[\w~./-]|\\ )*\w)")
_POINTER = re.compile(rf"\bRead `({PAGES}/[\w-]+\.md)`")
_CODE_SPAN = re.compile(r"(`+).*?\1")
EXPAND_IMPORTS = ("claude-code", "gemini")
IMPORT_DEPTH = 4
"""How many `@` imports in a row a client follows."""
_DEEPEST_PATTERN = 6
_MOVED_MEMORY = KnownPlace("claude", "", CLAUDE_NOTES, ("claude-code",), "demand")


class Search:
    """One search for stores. It finds each file once, however many links and imports lead to it."""

    def __init__(self, home: Path | None = None) -> None:
        self.walker, self.home = Walker(), home or Path.home()
        self.warnings: list[str] = []
        self.tools = {name: tool_folder(name, self.home) for name in TOOL_FOLDERS}
        self.refused: dict[Path, str] = {}
        """The files outside a checkout that it links to or imports, each with a warning."""
        self._clients: dict[object, dict[str, None]] = {}
        """For each file that was found, the clients that load it under any of its names."""
        self._folders: list[Path] = []

    def in_tool_folders(self, near: Path | None = None) -> list[Location]:
        """The user's own stores and those that tools keep for checkouts. `near` narrows them to a path."""
        moved = self._moved_memory(self.tools["claude"] / "settings.json")
        paths = [*self._below_tools(PLACES), *((_MOVED_MEMORY, path) for path in moved)]
        return self._new(
            self._in_tool_folder(place, path) for place, path in paths if not near or _are_nested(path, near)
        )

    def in_own_files(self) -> list[Location]:
        """The user's files that are meant for every project. Finding them leaves no stamps or warnings."""
        stamps = dict(self.walker.stamps)
        paths = self._below_tools(place for place in PLACES if not place.is_per_checkout)
        found = self._new(self._in_tool_folder(place, path) for place, path in paths)
        self.walker.stamps, self.warnings = stamps, []
        return found

    def _below_tools(self, places: Iterable[KnownPlace]) -> Iterator[tuple[KnownPlace, Path]]:
        for place in places:
            if root := self.tools.get(place.root):
                yield from ((place, path) for path in self.walker.glob(root, place.pattern))

    def in_checkout(self, top: Path) -> list[Location]:
        found = []
        for name in ("settings.json", "settings.local.json"):
            moved = self._moved_memory(top / ".claude" / name)
            is_own = bool(moved) and _is_users_own(top / ".claude" / name, top)
            own = (path for path in moved if is_own or real(path).is_relative_to(top))
            found += self._new(_location(_MOVED_MEMORY, path, top) for path in own)
        for folder in self.walker.folders(top, into_repositories=False):
            found += self._new(self._in_folder(folder, top))
        return self._completed(found)

    def procedures(self, top: Path | None) -> list[Location]:
        """The folders of skills, commands and subagents of a checkout, or else the user's own."""
        own = (place for place in PROCEDURES if (place.root == TOP) == bool(top))
        found = (
            _location(place, path, top)._replace(is_users_own=not top)
            for place in own
            for path in self.walker.glob(top or self.tools[place.root], place.pattern)
            if not top or self._stays_in(top, path)
        )
        return self._completed(self._new(found))

    def _completed(self, found: list[Location]) -> list[Location]:
        """The locations, with every client that loads each and with whether it is committed."""
        from brain_tui.repository import ownership

        inside = defaultdict(list)
        for one in found:
            if one.checkout and real(one.path).is_relative_to(one.checkout) and not _is_local(one.path):
                inside[one.checkout].append(real(one.path))
        shared = {path for top, own in inside.items() for path in set(own) - ownership.ignored(own, top)}
        return [
            one._replace(
                clients=tuple(self._clients[_identity(one.path)]), is_shared=real(one.path) in shared
            )
            for one in found
        ]

    def above(self, top: Path) -> list[Location]:
        """The stores in the folders above a checkout, which Claude Code also loads."""
        found = (one for folder in reversed(top.parents) for one in self._in_folder(folder, folder))
        return self._new(one for one in found if "claude-code" in one.clients)

    def claude_memory_of(self, top: Path) -> Path:
        """Claude Code's folder of notes for a checkout."""
        claude = self.tools["claude"]
        settings = (
            top / ".claude/settings.local.json",
            top / ".claude/settings.json",
            claude / "settings.json",
        )
        moved = (path for file in settings for path in self._moved_memory(file))
        return next(moved, claude / "projects" / owners.slug_of(main_checkout_of(top)) / "memory")

    def at(self, path: Path) -> list[Location]:
        """The stores at or below a path, or the folder of notes that it is in."""
        found = self.in_tool_folders(near=path)
        below = self.walker.folders(path, into_repositories=True) if path.is_dir() else ()
        for folders in (reversed(path.parents[:_DEEPEST_PATTERN]), below):
            for folder in folders:
                possible = (*self._in_folder(folder, None), *self._of_a_copied_tool(folder))
                found += self._new(one for one in possible if _are_nested(one.path, path))
        return self._completed(found)

    def has_stores(self, folder: Path) -> bool:
        return any(self._in_folder(folder, folder))

    def _in_tool_folder(self, place: KnownPlace, path: Path) -> Location:
        if not place.is_per_checkout:
            return _location(place, path, None)._replace(is_users_own=True)
        folder = owners.folder_for(self.walker, path)
        location = _location(place, path, folder)
        if not folder and owners.is_slug(path.parent.name):
            return location._replace(project=owners.guessed_name(path.parent.name))
        return location._replace(is_users_own=bool(folder) and not location.checkout)

    def _in_folder(self, folder: Path, top: Path | None) -> Iterator[Location]:
        for place in PLACES:
            first = place.pattern.partition("/")[0]
            if place.root not in (ANY_FOLDER, TOP) or not self.walker.spelling(folder, first):
                continue
            root = top or work_tree_of(folder) or real(folder)
            below = real(folder).relative_to(root).as_posix() if real(folder) != root else None
            if place.root == TOP and below:
                continue
            for path in self.walker.glob(folder, place.pattern):
                is_a_store = place.pattern.endswith("/") or _is_text(path)
                if is_a_store and self._stays_in(root, real(folder) / path.relative_to(folder)):
                    location = _location(place, path, root)
                    yield location._replace(scope=below, when="demand") if below else location

    def _stays_in(self, top: Path, path: Path) -> bool:
        """Whether a path may be read. A clone's links must not lead out of it, but the user's own may."""
        if real(path).is_relative_to(top) or real("~").is_relative_to(top):
            return True
        from brain_tui.repository import ownership

        if is_refused := ownership.leads_outside(path, top):
            self.refused[real(path)] = f"{path} leads out of its checkout; name that file to read it."
        return not is_refused

    def _of_a_copied_tool(self, folder: Path) -> Iterator[Location]:
        """The stores in a copy of a tool's folder. MEMORY.md's text and neighbours tell which tool it is."""
        listing = self.walker.listing(folder)
        if not listing.keys() & {"MEMORY.md", "USER.md", "memory_summary.md"}:
            return
        text = "\n".join(self.walker.text(folder / name) for name in ("MEMORY.md", "USER.md"))
        if re.search(r"^§\s*$", text, re.MULTILINE):
            root = "hermes"
        elif "memory_summary.md" in listing or re.search(r"^# Task Group:", text, re.MULTILINE):
            root = "codex-memories"
        elif "MEMORY.md" in listing and listing.keys() & {"USER.md", "SOUL.md"} and "](USER.md" not in text:
            root = "openclaw"
        else:
            return
        for place in (place for place in PLACES if place.root == root):
            for path in self.walker.glob(folder, place.pattern):
                yield _location(place, path, work_tree_of(folder))

    def _moved_memory(self, settings: Path) -> list[Path]:
        moved = self.walker.settings(settings).get("autoMemoryDirectory")
        if (
            not isinstance(moved, str)
            or "\0" in moved
            or not (path := below_home(moved, self.home)).is_absolute()
        ):
            return []
        self.walker.note(path)
        return [path] if path.is_dir() else []

    def _new(self, locations: Iterable[Location], depth: int = 0) -> list[Location]:
        """The locations that were not found before, each followed by the files that it imports."""
        found = []
        for location in locations:
            path = real(location.path)
            is_known = (identity := _identity(path)) in self._clients
            self._clients.setdefault(identity, {}).update(dict.fromkeys(location.clients))
            if is_known or any(map(path.is_relative_to, self._folders)):
                continue
            found.append(location)
            if not registry.BY_NAME[location.format].document:
                self._folders.append(path)
                self.walker.note(path)
            elif location.format == INSTRUCTIONS and depth < IMPORT_DEPTH:
                found += self._new((*self._imports(location), *self._pages(location)), depth + 1)
        return found

    def imports_of(self, file: Path, *, of_any_kind: bool = False) -> Iterator[tuple[str, Path]]:
        """The files that a file imports with `@`: each name, and its path."""
        for name in imported_names(self.walker.text(file), of_any_kind=of_any_kind):
            yield name, Path(os.path.normpath(file.parent / below_home(name, self.home)))

    def _imports(self, importer: Location) -> Iterator[Location]:
        text = self.walker.text(importer.path)
        hidden = (
            {*imported_names(text)} - {*imported_names(redact(text)[0])} if "<private" in text.lower() else ()
        )
        for name, path in (pair for pair in self.imports_of(importer.path) if pair[0] not in hidden):
            self.walker.note(path)
            top, file = importer.checkout, real(importer.path)
            if not os.path.isfile(path) or not _is_text(path):  # noqa: PTH113  # It cannot raise.
                self.warnings.append(f"{importer.path} pulls in {name}, which is not there.")
            elif (
                not top
                or real(path).is_relative_to(top)
                or not file.is_relative_to(top)
                or _is_users_own(file, top)
            ):
                clients = tuple(client for client in importer.clients if client in EXPAND_IMPORTS)
                yield self._notes_around(path) or importer._replace(path=path, clients=clients)
            else:
                self.refused[real(path)] = (
                    f"{importer.path} pulls in {name} from outside its checkout; name that file to read it."
                )

    def _pages(self, pointing: Location) -> Iterator[Location]:
        if top := pointing.checkout:
            names = _POINTER.findall(self.walker.text(pointing.path))
            paths = (path for name in names for path in self.walker.glob(top, name))
            yield from (
                pointing._replace(path=path, when="demand") for path in paths if self._stays_in(top, path)
            )

    def _notes_around(self, path: Path) -> Location | None:
        """The folder of notes that holds a file, if any. An imported note still belongs to its folder."""
        near = (one for folder in path.parents[:_DEEPEST_PATTERN] for one in self._in_folder(folder, None))
        return next((one for one in near if real(one.path) in real(path).parents), None)


def _location(place: KnownPlace, path: Path, folder: Path | None) -> Location:
    if not folder or real(folder) == real("~"):
        return Location(path, place.format, clients=place.clients, when=place.when)
    return Location(
        path, place.format, label_of(folder), checkout_of(folder), None, place.clients, place.when
    )


def _identity(path: Path) -> object:
    """A key that is the same for every symbolic or hard link to one file."""
    with suppress(OSError):
        if (status := path.stat()).st_nlink > 1:
            return status.st_dev, status.st_ino
    return real(path)


def _is_local(path: Path) -> bool:
    return ".local." in path.name or "agent-memory-local" in path.parts


def _is_users_own(file: Path, top: Path) -> bool:
    from brain_tui.repository import ownership

    return _is_local(file) and ownership.is_users_own(file, top)


def _is_text(path: Path) -> bool:
    """Whether a path may be read. A link may lead anywhere, so its target needs an agent's file name."""
    name = real(path).name
    return name == path.name or files.is_markdown(name) or name.endswith((".mdc", "rules"))


def _are_nested(one: Path, other: Path) -> bool:
    pairs = ((one, other), (real(one), real(other)))
    return any(first.is_relative_to(second) or second.is_relative_to(first) for first, second in pairs)


def locate(path: Path) -> Location | None:
    """The location of exactly this file or folder, if the table of places knows it."""
    return next((one for one in Search().at(path) if real(one.path) == real(path)), None)


def imported_names(text: str, *, of_any_kind: bool = False) -> list[str]:
    """The Markdown files that a text imports with `@`. One in code imports nothing.

    Any other name may be a person's or a package's, so it is an import only if there is such a file.
    """
    pattern = _ANY_IMPORT if of_any_kind else _IMPORT
    prose = _CODE_SPAN.sub("", "\n".join(prose_lines(text))) if pattern.search(text) else ""
    return [name.replace("\\ ", " ") for name in pattern.findall(prose)]
