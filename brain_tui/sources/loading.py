"""What each client loads when a session starts in a folder, and where it cuts a file off."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import accumulate, filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from brain_tui.markdown.blocks import lines_of
from brain_tui.model.caching import cached_property
from brain_tui.model.errors import BrainError
from brain_tui.model.vocabulary import Loads
from brain_tui.repository.naming import main_checkout_of, real, work_tree_of
from brain_tui.sources import memory_index, modes, owners, registry
from brain_tui.sources.known_places import ANY_FOLDER, LOADING_CLIENTS, PLACES, PROCEDURES, TOP
from brain_tui.sources.locating import IMPORT_DEPTH, Search
from brain_tui.sources.units import Location

CODEX_BYTES = 32 * 1024
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_CLAUDE_SETTINGS = ("settings.json", "settings.local.json")
MAIN_FILES = {"claude-code": "CLAUDE.md", "codex": "AGENTS.md", "gemini": "GEMINI.md"}
_IS_MAIN = re.compile(r"(?:CLAUDE|AGENTS(?:\.override)?|GEMINI)\.md", re.IGNORECASE).fullmatch
_AT_THE_TOP = {
    "cursor": ("CLAUDE.md",),
    "windsurf": ("AGENTS.md",),
    "kiro": ("AGENTS.md",),
    "roo": ("AGENTS.md",),
}
"""Other clients' files that these load too."""


class Loaded(NamedTuple):
    path: Path
    whole: str
    text: str
    """The part of `whole` that the client loads."""
    cut_from_line: int | None = None
    when: Loads = "always"
    listing: str = ""
    """What the client lists of a skill, command or subagent at the start."""


class Start:
    """A session that starts in a folder. With no folder, only the user's own files count."""

    def __init__(self, folder: Path | None, *, only_its_own: bool = False) -> None:
        self._search = Search()
        if only_its_own:
            self._search.tools = dict.fromkeys(self._search.tools, Path(os.devnull))
        self.walker, self._tools = self._search.walker, self._search.tools
        self._folder = folder = folder and real(folder)
        self.top = folder and (work_tree_of(folder) or folder)
        self._from_root = [*reversed(folder.parents), folder] if folder else []
        self._from_top = [one for one in self._from_root if self.top and one.is_relative_to(self.top)]
        self._from_root = self._from_top if only_its_own else self._from_root
        self._files: dict[str, dict[Path, Loaded]] = {}

    def files(self, client: str) -> list[Loaded]:
        """The files that a client loads at the start, in order, each once."""
        return list(self._by_path(client).values())

    def _by_path(self, client: str) -> dict[Path, Loaded]:
        known: dict[str, Callable[[], Iterable[Loaded]]] = {
            "claude-code": self._claude,
            "codex": self._codex,
            "gemini": self._gemini,
            "opencode": self._opencode,
        }
        if client not in self._files:
            found = self._files[client] = {}
            for one in known[client]() if client in known else self._by_the_table(client):
                if one.text.strip() or one.cut_from_line:
                    found.setdefault(real(one.path), one)
        return self._files[client]

    def imports_of(self, path: Path) -> Iterator[tuple[str, Path]]:
        return self._search.imports_of(path, of_any_kind=True)

    def readers_of(self, path: Path) -> list[str]:
        """The clients that load a file at the start."""
        return [client for client in LOADING_CLIENTS if real(path) in self._by_path(client)]

    def loading_of(
        self, path: Path, clients: Iterable[str], *, is_nested: bool, is_a_file: bool
    ) -> dict[str, Loaded]:
        """How each client loads a store. `clients` are those that load its place."""
        found = {client: self._by_path(client)[real(path)] for client in self.readers_of(path)}
        for client in (one for one in clients if one not in found):
            one = self._as_loaded(path, client) if is_a_file else Loaded(path, "", "", when="demand")
            if not is_a_file and real(path) in {file.parent for file in self._by_path(client)}:
                one = one._replace(when="demand" if (path / memory_index.NAME).exists() else "always")
            elif one.when == "always" and is_nested:
                one = one._replace(when="paths")
            elif one.when == "always":
                is_read_later = path.name == memory_index.NAME and client != "claude-code"
                one = one._replace(when="demand" if is_read_later else "never")
            is_excluded = client == "claude-code" and self._is_excluded(path)
            found[client] = one._replace(when="never") if is_excluded else one
        return found or {"": self._as_loaded(path, "")._replace(when="never" if is_a_file else "demand")}

    def files_to_write(self, clients: Iterable[str]) -> list[Path]:
        """The fewest main files that give a new line to each client. One is new only if a client has none."""
        readers, left, chosen = defaultdict[Path, set[str]](set), set(clients), []
        for client, name in MAIN_FILES.items():
            folder = self.top or self._tools[client.removesuffix("-code")]
            own = [
                real(one.path)
                for one in self.files(client)
                if one.path.parent in (folder, folder / ".claude") and _IS_MAIN(one.path.name)
            ]
            for path in own or [real(folder / name)]:
                readers[path].add(client)
        while left & MAIN_FILES.keys():
            best = max(readers, key=lambda one: (len(readers[one] & left), one.exists(), len(readers[one])))
            chosen.append(best)
            left -= readers[best]
        return chosen

    def on_demand(self, client: str) -> list[Loaded]:
        """The files that a client reads later, when it needs them. This searches the whole checkout."""
        search, seen = self._search, {real(one.path) for one in self.files(client)}
        checkout = self.top and main_checkout_of(self.top)
        kept = [
            one
            for one in search.in_tool_folders()
            if one.is_users_own or (checkout and one.checkout and main_checkout_of(one.checkout) == checkout)
        ]
        is_a_project = self.top and not real(search.home).is_relative_to(self.top)
        found = []
        for one in (*(search.in_checkout(self.top) if self.top and is_a_project else ()), *kept):
            if client in one.clients and registry.BY_NAME[one.format].synced_as:
                found += [self._whole(path)._replace(when="demand") for path in _notes_in(one)]
            elif client in one.clients:
                found.append(
                    self.loading_of(one.path, [client], is_nested=bool(one.scope), is_a_file=True)[client]
                )
        return [one for one in found if real(one.path) not in seen and one.when != "never"]

    def procedures(self, client: str) -> list[Loaded]:
        """The skills, commands and subagents that a client offers. Of two with one name it lists one."""
        found: dict[str, Loaded] = {}
        for place in (one for one in PROCEDURES if client in one.clients):
            pattern = place.pattern + ("*/SKILL.md" if place.format == "skills" else "**/*.md")
            for root in self._from_top if place.root == TOP else [self._tools[place.root]]:
                for one in map(self._whole, self.walker.glob(root, pattern)):
                    is_listed = (
                        client == "claude-code" or place.format == "skills" or "agents/" in place.pattern
                    )
                    listing = modes.listing_of(one.path, one.whole) if is_listed else ""
                    below = one.path.relative_to(root).as_posix()
                    name = below.partition("/")[2] if place.root == TOP else below
                    found.setdefault(name, one._replace(when="demand", listing=listing))
        return list(found.values())

    @cached_property
    def _claude_settings(self) -> list[dict[str, Any]]:
        """The contents of Claude Code's settings files, the weakest first."""
        own = (top / ".claude" / name for top in self._from_top[:1] for name in _CLAUDE_SETTINGS)
        return list(map(self.walker.settings, (self._tools["claude"] / "settings.json", *own)))

    def _is_excluded(self, path: Path) -> bool:
        lists = (one.get("claudeMdExcludes") for one in self._claude_settings)
        globs = (str(glob) for own in lists if isinstance(own, list) for glob in own)
        return any(fnmatchcase(path.as_posix(), glob.replace("/**/", "/*")) for glob in globs)

    def _claude(self) -> Iterator[Loaded]:
        own = self._tools["claude"]
        paths = [own / "CLAUDE.md", *self._rules(own)]
        project = (folder / name for folder in self._from_root for name in _CLAUDE_FILES)
        has_its_own = any(self.walker.text(path) for path in project if real(path) != real(paths[0]))
        for folder in self._from_root:
            names = _CLAUDE_FILES if has_its_own else ("AGENTS.md", ".claude/AGENTS.md")
            paths += [*(folder / name for name in names), *self._rules(folder / ".claude")]
        for one in self._with_imports(filterfalse(self._is_excluded, paths)):
            yield one._replace(text=modes.as_claude_reads(one.text))
        switches = [one["autoMemoryEnabled"] for one in self._claude_settings if "autoMemoryEnabled" in one]
        if self.top and switches[-1:] != [False]:
            index = self._search.claude_memory_of(self.top) / memory_index.NAME
            text = self.walker.text(index)
            yield Loaded(index, text, *memory_index.loaded_part(text))

    def _rules(self, folder: Path) -> Iterator[Path]:
        self.walker.note(folder)
        rules = self.walker.glob(folder, "rules/**/*.md") if folder.is_dir() else ()
        return (path for path in rules if self._as_loaded(path, "").when == "always")

    def _codex(self) -> Iterator[Loaded]:
        settings = self.walker.settings(self._tools["codex"] / "config.toml")
        others = _names(settings.get("project_doc_fallback_filenames"))

        def instructions(folder: Path) -> Loaded:
            return self._first_of(folder / name for name in ("AGENTS.override.md", "AGENTS.md", *others))

        yield self._first_of(self._tools["codex"] / name for name in ("AGENTS.override.md", "AGENTS.md"))
        # The project's files share one limit.
        room = limit if isinstance(limit := settings.get("project_doc_max_bytes"), int) else CODEX_BYTES
        for one in map(instructions, self._from_top):
            ends = list(accumulate(len(line.encode()) for line in lines_of(one.text)))
            cut = next((number for number, end in enumerate(ends, 1) if end > room), None)
            yield Loaded(one.path, one.text, one.text.encode()[: max(room, 0)].decode(errors="ignore"), cut)
            room -= len(one.text.encode())
        if isinstance(features := settings.get("features"), dict) and features.get("memories"):
            yield self._whole(self._tools["codex-memories"] / "memory_summary.md")

    def _gemini(self) -> Iterator[Loaded]:
        own, names = self._tools["gemini"], ["GEMINI.md"]
        for folder in (own, *(top / ".gemini" for top in self._from_top[:1])):
            context = self.walker.settings(folder / "settings.json").get("context")
            if isinstance(context, dict) and (named := context.get("fileName")):
                names = [*_names(named), "GEMINI.md"]
        yield from self._with_imports(folder / name for folder in (own, *self._from_top) for name in names)
        for memory in self.walker.glob(own, "tmp/*/memory/"):
            if (owner := owners.folder_for(self.walker, memory)) and real(owner) == self._folder:
                yield self._whole(memory / memory_index.NAME)

    def _opencode(self) -> Iterator[Loaded]:
        own = self._tools["opencode"]
        yield self._first_of((own / "AGENTS.md", self._tools["claude"] / "CLAUDE.md"))
        yield from (self._first_of((one / "AGENTS.md", one / "CLAUDE.md")) for one in self._from_top)
        for folder in (own, *self._from_top[:1]):
            for name in ("opencode.json", "opencode.jsonc"):
                globs = _names(self.walker.settings(folder / name).get("instructions"))
                paths = (path for glob in globs for path in self.walker.glob(folder, glob.removeprefix("./")))
                yield from map(self._whole, paths)

    def _by_the_table(self, client: str) -> Iterator[Loaded]:
        for place in PLACES:
            if client in place.clients and place.when == "start" and not place.is_per_checkout:
                roots = self._from_top[:1] if place.root in (ANY_FOLDER, TOP) else [self._tools[place.root]]
                pattern = f"{place.pattern}*.md" if place.pattern.endswith("/") else place.pattern
                found = (
                    self._as_loaded(path, client)
                    for root in roots
                    for path in self.walker.glob(root, pattern)
                )
                yield from (one for one in found if one.when == "always")
        yield from (
            self._whole(top / name) for top in self._from_top[:1] for name in _AT_THE_TOP.get(client, ())
        )

    def _as_loaded(self, path: Path, client: str) -> Loaded:
        body = modes.header_of(text := self.walker.text(path))[1]
        shown = modes.as_claude_reads(text) if client == "claude-code" else body
        return Loaded(path, text, shown, when=modes.mode_of(path, text.removesuffix(body)))

    def _first_of(self, paths: Iterable[Path]) -> Loaded:
        found = list(map(self._whole, paths))
        return next((one for one in found if one.text.strip()), found[0])

    def _whole(self, path: Path) -> Loaded:
        text = self.walker.text(path)
        return Loaded(self.walker.as_spelled(path) if text else path, text, text)

    def _with_imports(
        self, paths: Iterable[Path], depth: int = 0, seen: set[Path] | None = None
    ) -> Iterator[Loaded]:
        seen = set() if seen is None else seen
        for one in map(self._whole, paths):
            if one.text and real(one.path) not in seen:
                seen.add(real(one.path))
                yield one
                if depth < IMPORT_DEPTH:
                    imported = (
                        path for _, path in self.imports_of(one.path) if self._may_be_read(path, one.path)
                    )
                    yield from self._with_imports(imported, depth + 1, seen)

    def _may_be_read(self, path: Path, importer: Path) -> bool:
        """Whether an import may be read. A clone's file must not expose just any file of this computer."""
        is_in_the_checkout = self.top and real(importer).is_relative_to(self.top)
        return path.suffix == ".md" or not is_in_the_checkout or real(path).is_relative_to(self.top or "")


def _names(setting: object) -> list[str]:
    return list(map(str, setting)) if isinstance(setting, list) else [str(setting)] if setting else []


def _notes_in(folder: Location) -> list[Path]:
    with suppress(OSError, BrainError):
        return [folder.path / name for name in registry.folder_format(folder.format).list_files(folder.path)]
    return []
