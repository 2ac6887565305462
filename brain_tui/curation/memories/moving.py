"""Moving a memory to another project or file, splitting it, and cutting a passage from it."""

from collections.abc import Sequence
from pathlib import PurePath

from brain_tui.curation.core import Core, building, holding
from brain_tui.curation.memories import editing, homes
from brain_tui.model import fields
from brain_tui.model.bookkeeping import SyncedFile, SyncedFolder
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.memory import Memory
from brain_tui.model.results import Changed, count
from brain_tui.text.context import joined, with_context
from brain_tui.text.passages import Passage, passages_of, plain_title
from brain_tui.text.rewriting import without

GLOBAL = "global"
_INHERITED = ("project", "scope", "type", "tier", "status", "importance", "confidence", "ttl_days", "method")


def move(core: Core, ids: Sequence[str], to: str | SyncedFolder) -> Changed:
    """To a container, or to a project or `global`, where a synced memory gets the likeliest file."""
    core.require_person("move a memory")
    project = None if isinstance(to, SyncedFolder) or to == GLOBAL else _project(to)
    with core.operation("move") as operation:
        for memory in editing.chosen(core, editing.Targets(ids)):
            if not memory.in_use:
                raise InvalidInput(f"{memory.id} cannot be moved: it is not live.")
            home = to if isinstance(to, SyncedFolder) else homes.best_for(core, memory, project)
            if not home and holding.container_of(core, memory.id):
                raise NotFound(
                    f"No synced file is there for {to}, so no agent would load {memory.id}. "
                    "Name a file, or follow the project with `brain project add`."
                )
            now = core.now()
            new = (
                homes.rehoused(core, memory, home)
                if home
                else building.revised(core, memory, {"project": project}, now)
            )
            if new != memory:
                operation.ids.append(building.save_revision(core, memory, new.but(updated=now), "edited").id)
        operation.label = f"move {count(len(operation.ids), 'memory')}"
    where = PurePath(to.id).name if isinstance(to, SyncedFolder) else to
    message = f"Moved {count(len(operation.ids), 'memory')} to {where}"
    return Changed(
        changed=operation.ids,
        message=message if operation.ids else "Nothing to change",
        is_nothing=not operation.ids,
    )


def _project(name: str) -> str:
    if not (project := fields.project(building.safe_text(name, "project"))):
        raise InvalidInput("Say where to: a project, global or a file.")
    return project


def passages(memory: Memory) -> list[Passage]:
    return passages_of(memory.content)


def split(core: Core, memory_id: str) -> Changed:
    """The memory keeps its first passage, and each of the others becomes a memory beside it."""
    core.require_person("split a memory")
    with core.operation("split", "split a memory") as operation:
        memory, now = core.memory(memory_id), core.now()
        if not memory.in_use or len(parts := passages(memory)) < 2:
            why = "it is a single passage" if memory.in_use else "it is not live"
            raise InvalidInput(f"{memory.id} cannot be split: {why}.")
        homes.refuse_secrets(core, memory, "split")
        home = holding.container_of(core, memory.id)
        first, *others = (_part(memory, part, home) for part in parts)
        kept = building.revised(core, memory, first, now)
        operation.ids = [building.save_revision(core, memory, kept, "edited").id]
        shared = {name: getattr(memory, name) for name in _INHERITED}
        for part in others:
            new = building.build(core, shared | part, now, author=core.caller.author)
            if home:
                new = homes.housed(new, home).but(project=memory.project)
                tie = SyncedFile(home.id, new.id, created=True, moved_in=True, follows=operation.ids[-1])
                core.store.files.put(tie)
            operation.ids.append(core.store.memories.put(new).id)
    return Changed(changed=operation.ids, message=f"Split into {count(len(operation.ids), 'memory')}")


def _part(memory: Memory, part: Passage, home: SyncedFolder | None) -> dict[str, str | None]:
    """In a file, headings from inside the memory have no place but the text."""
    content = with_context(part.context, part.text) if home else part.text
    context = memory.context if home else joined([memory.context, part.context])
    return {"content": content, "context": context, "title": plain_title(part.text)}


def cut(core: Core, memory_id: str, number: int) -> Changed:
    """Take one passage, counted from 1, out of a memory. The rest stays, and the old text is a version."""
    core.require_person("cut a passage")
    with core.operation("cut", "cut a passage") as operation:
        memory = core.memory(memory_id)
        if len(parts := passages(memory)) < 2:
            raise InvalidInput(f"{memory.id} is a single passage. `brain forget` trashes all of it.")
        part = parts[fields.whole(1, len(parts), number, "passage") - 1]
        rest = without(memory.content, part)
        operation.ids = editing.edit(core, editing.Targets([memory.id]), content=rest).changed
    return Changed(changed=operation.ids, message="Cut 1 passage")
