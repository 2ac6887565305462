"""What a memory does when the file that agents load changes. Import and sync share these rules."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from brain_tui.curation.core import Core, building, holding
from brain_tui.curation.memories import comparing
from brain_tui.markdown.context import forbids
from brain_tui.markdown.document import plain_title
from brain_tui.model.bookkeeping import SyncedFolder
from brain_tui.model.memory import History, Memory, Version, title_of
from brain_tui.search.neighbours import comparable
from brain_tui.text.judge import normalise

_BY_FILE = "patched"


def gone(memory: Memory, now: datetime) -> Memory:
    """Nothing else changes, so that it is the very same memory if it returns."""
    return memory.but(state="archived", missing=True, vanished=now)


def returned(memory: Memory) -> Memory:
    return memory.but(state="active", missing=False, vanished=None) if memory.is_missing else memory


def follow(core: Core, memory: Memory, changes: Mapping[str, Any], author: str, now: datetime) -> Memory:
    """Store the memory as its file has it. A text that no person has seen makes it a candidate again."""
    quiet = {name: changes[name] for name in ("context", "scope", "line") if name in changes}
    rest = {name: value for name, value in changes.items() if name not in quiet}
    new = building.revised(core, returned(memory).but(**quiet), rest, now)
    if new.content.split() != memory.content.split():
        new = _with_new_text(core, memory, new, author)
    elif forbids(new.context) != forbids(memory.context) and new.protected:
        new = new.but(status="candidate")
    return new if new == memory else core.store.memories.put(new)


def _with_new_text(core: Core, old: Memory, new: Memory, author: str) -> Memory:
    past = building.past_versions(core, old.id)
    earlier = next((v for v in reversed(past) if v.content == new.content and v.reason == _BY_FILE), None)
    status = old.status if old.protected or old.author == "person" else None
    # Switching between two branches must not make the history grow.
    versions = (
        *(v for v in past if v is not earlier),
        Version(old.content, old.updated, old.author, _BY_FILE, status),
    )
    core.store.histories.put(History(old.id, versions))
    if earlier and earlier.status:
        return new.but(status=earlier.status, author=earlier.author, updated=earlier.at, held=None)
    return new.but(status="candidate", author=author)


def as_passage(memory: Memory, stated: Mapping[str, Any]) -> Memory:
    """An imported memory, with what it lacks of the passage that it came from."""
    title = plain_title(memory.content) if memory.title == title_of(memory.content) else memory.title
    context = memory.context if memory.line else stated.get("context")
    line, project = memory.line or 1, memory.project or stated.get("project")
    return memory.but(title=title, context=context, line=line, project=project)


def imported_from(core: Core, documents: Collection[str]) -> dict[str, list[Memory]]:
    """The memories that came from each document and that no other synced file holds, oldest first."""
    found = defaultdict(list)
    for memory in core.store.memories.all():
        document = (memory.source_key or "").rpartition("#")[0]
        if document in documents and not holding.container_of(core, memory.id):
            found[document].append(memory)
    return found


def digest_in_key(memory: Memory) -> str:
    """Of its passage when it was imported."""
    return (memory.source_key or "").rpartition("#")[2].partition(":")[0]


class Missing:
    """The memories that have left their files, for a text that turns up in another."""

    def __init__(self, core: Core) -> None:
        self._core, self._by_text = core, defaultdict[str, list[Memory]](list)
        for memory in core.store.memories.all():
            if memory.is_missing:
                self._by_text[memory.content].append(memory)

    def claim(self, text: str, container: SyncedFolder, source: str, key: str) -> Memory | None:
        """One with this text, which from now on belongs to this container alone."""
        store, waiting = self._core.store, self._by_text.get(text, [])
        if not (memory := next((m for m in waiting if comparable(m.project, container.project)), None)):
            return None
        waiting.remove(memory)
        store.files.remove(
            *(entry.id for _, entry in holding.entries_of(self._core, memory.id) if not entry.seen)
        )
        origin = {"source": source, "source_format": container.format, "source_key": key}
        return store.memories.put(memory.but(project=container.project, home=None, **origin))


class Refused:
    """The texts that a person rejected or trashed."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._texts = {normalise(memory.content) for memory in core.store.memories.all() if memory.refusal}

    def has(self, text: str, project: str | None) -> bool:
        is_among = bool(self._texts) and normalise(text) in self._texts
        return is_among and comparing.refusal(self._core, text, project) is not None
