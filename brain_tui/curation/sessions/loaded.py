"""What a client loads by itself, and so which memories it need not be given."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from brain_tui.curation.core import Core, holding, projects
from brain_tui.model.bookkeeping import DOCUMENT_FORMATS
from brain_tui.model.caching import cached_property
from brain_tui.model.memory import Memory, tokens_in
from brain_tui.model.vocabulary import CLIENTS
from brain_tui.repository.naming import real

if TYPE_CHECKING:
    from brain_tui.sources.loading import Loaded, Start


def start_in(core: Core, project: str | None) -> "Start":
    from brain_tui.sources.loading import Start

    if project and project == projects.working_project(core):
        folder: Path | None = projects.working_folder(core)
    else:
        folder = Path(checkout) if (checkout := projects.checkouts(core).get(project or "")) else None
    return Start(folder, only_its_own=core.caller.is_demo)


def is_connected(core: Core, *clients: str) -> bool:
    """Whether one of the clients, or any at all, is given the briefing."""
    from brain_tui.sources.known_places import has_our_hooks

    return core.caller.is_demo or any(map(has_our_hooks, clients or CLIENTS))


def sizes(core: Core, project: str | None) -> dict[str, int]:
    """The tokens that each client starts with in a project."""
    start = start_in(core, project)
    return {client: tokens_at(start, client) for client in CLIENTS}


def tokens_at(start: "Start", client: str) -> int:
    texts = (*(one.text for one in start.files(client)), *(one.listing for one in start.procedures(client)))
    return sum(map(tokens_in, texts))


def _bare_lines(text: str) -> set[str]:
    return {line.strip().lstrip("-*+• ") for line in text.split("\n")} - {""}


class ClientStart:
    """What one client knows when a session starts in a project."""

    def __init__(self, core: Core, project: str | None, client: str) -> None:
        self._core, self._project, self._client = core, project, client

    @cached_property
    def _files(self) -> "dict[str, Loaded]":
        return {str(real(one.path)): one for one in start_in(self._core, self._project).files(self._client)}

    @cached_property
    def _lines(self) -> set[str]:
        return {line for one in self._files.values() for line in _bare_lines(one.text)}

    def lacking(self, memories: Iterable[Memory]) -> list[Memory]:
        """The memories that a client lacks and may be given. Another client's instructions need approval."""
        held = holding.as_held(self._core, memories)
        return [memory for memory in held if not self._is_loaded(memory) and self._is_for_it(memory)]

    def has_a_line_for(self, memory: Memory) -> bool:
        """Whether it is a note that a loaded index lists."""
        if not (memory.synced and memory.source) or memory.line:
            return False
        index = self._files.get(str(Path(memory.source).with_name("MEMORY.md")))
        return bool(index and Path(memory.source).name in index.text)

    def _is_loaded(self, memory: Memory) -> bool:
        if memory.synced and (file := self._files.get(memory.source or "")):
            return not file.cut_from_line or (memory.line or 0) < file.cut_from_line
        return bool(self._lines) and _bare_lines(memory.content) <= self._lines

    def _is_for_it(self, memory: Memory) -> bool:
        container = holding.container_of(self._core, memory.id) if memory.synced else None
        is_a_passage = container.is_document if container else memory.source_format in DOCUMENT_FORMATS
        if not is_a_passage or memory.source in self._files:
            return True
        is_on_demand = container and self._client in container.clients and memory.scope
        return memory.status == "approved" and not is_on_demand
