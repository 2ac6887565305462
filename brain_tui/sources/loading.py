"""What each client loads when a session starts in a folder, and where it cuts a file off."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from brain_tui.markdown.blocks import lines_of
from brain_tui.model.errors import BrainError
from brain_tui.repository.naming import main_checkout_of, real, work_tree_of
from brain_tui.sources import memory_index, owners, registry
from brain_tui.sources.known_places import ANY_FOLDER, PLACES, TOP, When
from brain_tui.sources.locating import IMPORT_DEPTH, Search

CODEX_BYTES = 32 * 1024
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_MAIN_FILES = {"claude-code": "CLAUDE.md", "codex": "AGENTS.md", "gemini": "GEMINI.md"}
_IS_MAIN = re.compile(r"(?:CLAUDE|AGENTS(?:\.override)?|GEMINI)\.md").fullmatch


class Loaded(NamedTuple):
    path: Path
    whole: str
    text: str
    """The part of `whole` that the client loads."""
    cut_from_line: int | None = None


class Start:
    """A session that starts in a folder. With no folder, only the user's own files count."""

    def __init__(self, folder: Path | None, *, only_its_own: bool = False) -> None:
        self._search = Search()
        if only_its_own:
            self._search.tools = dict.fromkeys(self._search.tools, Path(os.devnull))
        self._walker, self._tools = self._search.walker, self._search.tools
        self._folder = folder = folder and real(folder)
        self._top = folder and (work_tree_of(folder) or folder)
        self._from_root = [*reversed(folder.parents), folder] if folder else []
        self._from_top = [one for one in self._from_root if self._top and one.is_relative_to(self._top)]
        self._from_root = self._from_top if only_its_own else self._from_root

    def files(self, client: str) -> list[Loaded]:
        """The files that a client loads at the start, in order, each once."""
        known: dict[str, Callable[[], Iterable[Loaded]]] = {
            "claude-code": self._claude,
            "codex": self._codex,
            "gemini": self._gemini,
        }
        found: dict[Path, Loaded] = {}
        for one in known[client]() if client in known else self._by_the_table(client):
            if one.text.strip() or one.cut_from_line:
                found.setdefault(real(one.path), one)
        return list(found.values())

    def files_to_write(self, clients: Iterable[str]) -> list[Path]:
        """The fewest main files that give a new line to each client. One is new only if a client has none."""
        readers, left, chosen = defaultdict[Path, set[str]](set), set(clients), []
        for client, name in _MAIN_FILES.items():
            folder = self._top or self._tools[client.removesuffix("-code")]
            own = [
                real(one.path)
                for one in self.files(client)
                if one.path.parent in (folder, folder / ".claude") and _IS_MAIN(one.path.name)
            ]
            for path in own or [real(folder / name)]:
                readers[path].add(client)
        while left & _MAIN_FILES.keys():
            best = max(readers, key=lambda one: (len(readers[one] & left), one.exists(), len(readers[one])))
            chosen.append(best)
            left -= readers[best]
        return chosen

    def on_demand(self, client: str) -> list[Loaded]:
        """The files that a client reads later, when it needs them. This searches the whole checkout."""
        search, seen = self._search, {real(one.path) for one in self.files(client)}
        checkout = self._top and main_checkout_of(self._top)
        kept = [
            one
            for one in search.in_tool_folders()
            if one.is_users_own or (checkout and one.checkout and main_checkout_of(one.checkout) == checkout)
        ]
        is_a_project = self._top and not real(search.home).is_relative_to(self._top)
        paths = []
        for one in (*(search.in_checkout(self._top) if self._top and is_a_project else ()), *kept):
            row = registry.BY_NAME[one.format]
            if client not in one.clients:
                continue
            if row.synced_as:
                with suppress(OSError):
                    paths += [
                        one.path / name for name in registry.folder_format(row.name).list_files(one.path)
                    ]
            elif self._when(one.path, one.when) == "demand":
                paths.append(one.path)
        return [one for one in map(self._whole, paths) if real(one.path) not in seen]

    def _claude(self) -> Iterator[Loaded]:
        own = self._tools["claude"]
        paths = [own / "CLAUDE.md", *self._rules(own)]
        project = (folder / name for folder in self._from_root for name in _CLAUDE_FILES)
        has_its_own = any(self._walker.text(path) for path in project if real(path) != real(paths[0]))
        for folder in self._from_root:
            names = _CLAUDE_FILES if has_its_own else ("AGENTS.md", ".claude/AGENTS.md")
            paths += [*(folder / name for name in names), *self._rules(folder / ".claude")]
        yield from self._with_imports(paths)
        if self._top:
            index = self._search.claude_memory_of(self._top) / memory_index.NAME
            text = self._walker.text(index)
            yield Loaded(index, text, *memory_index.loaded_part(text))

    def _rules(self, folder: Path) -> Iterator[Path]:
        rules = self._walker.glob(folder, "rules/**/*.md") if folder.is_dir() else ()
        return (path for path in rules if self._when(path, "start") == "start")

    def _codex(self) -> Iterator[Loaded]:
        def instructions(folder: Path) -> Loaded:
            override = self._whole(folder / "AGENTS.override.md")
            return override if override.text.strip() else self._whole(folder / "AGENTS.md")

        settings = self._walker.settings(self._tools["codex"] / "config.toml")
        yield instructions(self._tools["codex"])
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
            context = self._walker.settings(folder / "settings.json").get("context")
            if isinstance(context, dict) and (named := context.get("fileName")):
                names = list(map(str, named)) if isinstance(named, list) else [str(named)]
        yield from self._with_imports(folder / name for folder in (own, *self._from_top) for name in names)
        for memory in self._walker.glob(own, "tmp/*/memory/"):
            if (owner := owners.folder_for(self._walker, memory)) and real(owner) == self._folder:
                yield self._whole(memory / memory_index.NAME)

    def _by_the_table(self, client: str) -> Iterator[Loaded]:
        for place in PLACES:
            if client in place.clients and not place.is_per_checkout:
                roots = self._from_top[:1] if place.root in (ANY_FOLDER, TOP) else [self._tools[place.root]]
                pattern = place.pattern + "*.md" * place.pattern.endswith("/")
                paths = (path for root in roots for path in self._walker.glob(root, pattern))
                yield from (self._whole(path) for path in paths if self._when(path, place.when) == "start")

    def _when(self, path: Path, usually: When | None) -> When:
        """When a file is loaded. Its frontmatter may limit it to some paths, or leave it to the agent."""
        values = {}
        if (text := self._walker.text(path)).startswith("---"):
            from brain_tui.markdown import frontmatter

            with suppress(BrainError):
                values = frontmatter.parse(text).values
        is_for_some = not values.get("alwaysApply") if path.suffix == ".mdc" else values.get("paths")
        return "demand" if is_for_some or usually == "demand" else "start"

    def _whole(self, path: Path) -> Loaded:
        text = self._walker.text(path)
        return Loaded(path, text, text)

    def _with_imports(
        self, paths: Iterable[Path], depth: int = 0, seen: set[Path] | None = None
    ) -> Iterator[Loaded]:
        seen = set() if seen is None else seen
        for one in map(self._whole, paths):
            if one.text and real(one.path) not in seen:
                seen.add(real(one.path))
                yield one
                if depth < IMPORT_DEPTH:
                    imported = (path for _, path in self._search.imports_of(one.path))
                    yield from self._with_imports(imported, depth + 1, seen)
