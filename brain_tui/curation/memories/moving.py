"""Moving a memory to another project or file, splitting it, and cutting a passage from it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from brain_tui.curation.core import Core, building, holding
from brain_tui.curation.memories import editing, homes
from brain_tui.markdown.adding import appended, passage_for
from brain_tui.markdown.blocks import without_comments
from brain_tui.markdown.context import SEPARATOR, binding_parts, claim_of, headline, joined, with_context
from brain_tui.markdown.document import Passage, passages_of, plain_title
from brain_tui.markdown.rewriting import without
from brain_tui.model import fields
from brain_tui.model.bookkeeping import SyncedFile, SyncedFolder
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.memory import Memory
from brain_tui.model.results import Changed, count
from brain_tui.text.sentences import leans

GLOBAL = "global"
_INHERITED = ("project", "scope", "type", "tier", "status", "importance", "confidence", "ttl_days", "method")


Destination = str | SyncedFolder | Memory
"""A project or `global`, where a synced memory gets the likeliest file; a container; or a note."""


def move(core: Core, ids: Sequence[str], to: Destination, under: str | None = None) -> Changed:
    core.require_person("move a memory")
    if isinstance(to, Memory):
        return _join(core, ids, to)
    project = _project(to)
    with core.operation("move") as operation:
        notes: list[str] = []
        arrived: dict[str, dict[str, Memory]] = {}
        memories = _to_move(core, ids)
        leaned_on = {
            one.id
            for one, after in pairwise(memories)
            if one.context == after.context and leans(after.content)
        }
        for memory in memories:
            home, now = _home_for(core, memory, to), core.now()
            new = (
                homes.rehoused(core, memory, home)
                if home
                else building.revised(core, memory, {"project": project}, now)
            )
            if under and home and home.is_document and new.home != memory.home:
                new = new.but(context=joined([under, *binding_parts(memory.context)]))
            if home and new.home != memory.home and not (memory.is_step or memory.id in leaned_on):
                there = arrived.get(home.id) or arrived.setdefault(home.id, _texts_in(core, home))
                if (twin := there.setdefault(_meaning(memory), memory)).id != memory.id:
                    new = memory.but(state="superseded", superseded_by=twin.id)  # Equal texts arrive once.
            if home and (old := holding.container_of(core, memory.id)):
                notes += _narrowing(old, home)
            if new != memory:
                operation.ids.append(building.save_revision(core, memory, new.but(updated=now), "edited").id)
        operation.label = f"move {count(len(operation.ids), 'memory')}"
    message = f"Moved {count(len(operation.ids), 'memory')} to {_name(to)}"
    return Changed(
        changed=operation.ids,
        message=message if operation.ids else "Nothing to change",
        notes=list(dict.fromkeys(notes)),
        is_nothing=not operation.ids,
    )


def _narrowing(old: SyncedFolder, new: SyncedFolder) -> Iterator[str]:
    """What to tell of a move after which fewer sessions load a text."""
    if lost := set(old.clients) - set(new.clients):
        yield f"No longer loaded by {', '.join(sorted(lost))}."
    if new.paths not in (None, old.paths):
        yield f"Now loaded only for {new.paths}."


def _to_move(core: Core, ids: Sequence[str]) -> list[Memory]:
    """The memories with these ids, in file order. Raises InvalidInput if one is retired."""
    chosen = editing.chosen(core, editing.Targets(ids))
    if retired := next((memory for memory in chosen if not memory.in_use), None):
        raise InvalidInput(f"{retired.id} cannot be moved: it is not live.")
    places = {
        one.id: (one.source or "", one.line) if one.line else ("", 0) for one in holding.as_held(core, chosen)
    }
    return sorted(chosen, key=lambda memory: places[memory.id])


def _meaning(memory: Memory) -> str:
    """A memory's claim with its heading, since equal words under two are two rules. A title is no heading."""
    return "\n".join([claim_of(memory), *(memory.context or "").casefold().split(SEPARATOR)[1:][-1:]])


def _texts_in(core: Core, container: SyncedFolder) -> dict[str, Memory]:
    held = filter(None, map(core.store.memories.get, container.memory_ids))
    return {_meaning(memory): memory for memory in held if memory.in_use and not memory.is_step}


def _join(core: Core, ids: Sequence[str], note: Memory) -> Changed:
    """Append each memory's text to a note, which takes that memory's place."""
    with core.operation("move", f"move {count(len(ids), 'memory')}") as operation:
        memories = _to_move(core, ids)
        _append(
            core, note, memories, [passage_for(one.content, one.context, one.is_step) for one in memories]
        )
        for memory in memories:
            core.store.memories.put(memory.but(state="superseded", superseded_by=note.id, updated=core.now()))
        operation.ids = [note.id, *(memory.id for memory in memories)]
    return Changed(changed=operation.ids, message=f"Moved {count(len(memories), 'memory')} to {note.title}")


def _append(core: Core, note: Memory, sources: Sequence[Memory], parts: Sequence[Passage]) -> None:
    for source in sources:
        if source.id == note.id:
            raise InvalidInput(f"{source.id} is that note. Name another file.")
        homes.refuse_secrets(core, source, "moved")
    content = appended(core.memory(note.id).content, parts)
    editing.edit(core, editing.Targets([note.id]), content=content)


def _name(to: Destination) -> str:
    if isinstance(to, Memory):
        return to.title
    return PurePath(to.id).name if isinstance(to, SyncedFolder) else to


def _home_for(core: Core, memory: Memory, to: str | SyncedFolder) -> SyncedFolder | None:
    home = to if isinstance(to, SyncedFolder) else homes.best_for(core, memory, _project(to))
    if not home and holding.container_of(core, memory.id):
        file = "personal synced file" if homes.is_personal(memory) else "synced file"
        raise NotFound(
            f"No {file} is there for {to}, so no agent would load {memory.id}. "
            "Name a file, or follow the project with `brain project add`."
        )
    return home


def _project(to: str | SyncedFolder) -> str | None:
    if isinstance(to, SyncedFolder) or to == GLOBAL:
        return None
    if not (project := fields.project(building.safe_text(to, "project"))):
        raise InvalidInput("Say where to: a project, global or a file.")
    return project


def _as_seen(core: Core, given: str | Memory) -> Memory:
    """The stored memory. Raises NotFound if its text is not the one in which the person counted passages."""
    if isinstance(given, str):
        return core.memory(given)
    if (memory := core.memory(given.id)).content != given.content:
        raise NotFound(f"{memory.id} has changed meanwhile. Look at it again.")
    return memory


def _parted(memory: Memory, numbers: Sequence[int]) -> tuple[list[Passage], str]:
    """The passages with these numbers, counted from 1, and the text without them."""
    if len(parts := passages_of(memory.content)) < 2:
        raise InvalidInput(f"{memory.id} is a single passage. Act on all of it.")
    chosen = [
        parts[at - 1] for at in sorted({fields.whole(1, len(parts), one, "passage") for one in numbers})
    ]
    if len(chosen) == len(parts):
        raise InvalidInput(f"Those are all the passages of {memory.id}. Act on all of it.")
    return chosen, without(memory.content, *chosen)


def split(core: Core, given: str | Memory, numbers: Sequence[int] = ()) -> Changed:
    """Make each of these passages a memory beside this one. With no numbers, take all but the first."""
    core.require_person("split a memory")
    with core.operation("split", "split a memory") as operation:
        memory = _as_seen(core, given)
        operation.ids = _split(core, memory, numbers, holding.container_of(core, memory.id))
    return Changed(changed=operation.ids, message=f"Split into {count(len(operation.ids), 'memory')}")


def _split(core: Core, memory: Memory, numbers: Sequence[int], home: SyncedFolder | None) -> list[str]:
    """The ids of the memory and of its parts, which go into `home`."""
    now = core.now()
    if not memory.in_use or len(parts := passages_of(memory.content)) < 2:
        why = "it is a single passage" if memory.in_use else "it is not live"
        raise InvalidInput(f"{memory.id} cannot be split: {why}.")
    homes.refuse_secrets(core, memory, "split")
    others, rest = _parted(memory, numbers) if numbers else (parts[1:], None)
    left = {"content": rest} if rest else _first_part(memory, parts[0], home)
    kept = building.revised(core, memory, left, now)
    ids = [building.save_revision(core, memory, kept, "edited").id]
    shared = {name: getattr(memory, name) for name in _INHERITED}
    for part in others:
        new = building.build(core, shared | _part(memory, part, home), now, author=core.caller.author)
        if home:
            new = homes.housed(new, home).but(project=memory.project)
            core.store.files.put(SyncedFile(home.id, new.id, created=True, moved_in=True, follows=ids[-1]))
        ids.append(core.store.memories.put(new).id)
    return ids


def move_passages(core: Core, given: str | Memory, numbers: Sequence[int], to: Destination) -> Changed:
    """Move passages out of a memory, to the end of a note or else into memories of their own."""
    core.require_person("move a passage")
    with core.operation("move", f"move {count(len(numbers), 'passage')}") as operation:
        memory = _as_seen(core, given)
        parts, rest = _parted(memory, numbers)
        if isinstance(to, Memory):
            _append(core, to, [memory], parts)
            editing.edit(core, editing.Targets([memory.id]), content=rest)
            operation.ids = [memory.id, to.id]
        else:
            home = _home_for(core, memory, to)
            operation.ids = _split(core, memory, numbers, None)
            move(core, operation.ids[1:], home or to)
    return Changed(changed=operation.ids, message=f"Moved {count(len(parts), 'passage')} to {_name(to)}")


def _part(memory: Memory, part: Passage, home: SyncedFolder | None) -> dict[str, str | None]:
    """The fields of a passage as a memory. In a file, its inner headings can only go into its text."""
    text = f"{part.marker} {part.text}" if part.is_step and home and not home.is_document else part.text
    content = with_context(part.context, text) if home else text
    context = memory.context if home else joined([memory.context, part.context])
    title = headline(part.context, plain_title(text)) if home else plain_title(text)
    return {"content": content, "context": context, "title": title}


def _first_part(memory: Memory, part: Passage, home: SyncedFolder | None) -> dict[str, str | None]:
    """What is left of a memory that is split whole. It keeps the comments, which no passage has."""
    first = _part(memory, part, home)
    if comments := [row.comment for row in without_comments(memory.content.split("\n")) if row.comment]:
        first["content"] = "\n".join([f"{first['content']}\n", *comments])
    return first


def cut(core: Core, given: str | Memory, numbers: Sequence[int]) -> Changed:
    """Take passages out of a memory. The rest stays, and the old text is a version."""
    core.require_person("cut a passage")
    with core.operation("cut") as operation:
        memory = _as_seen(core, given)
        parts, rest = _parted(memory, numbers)
        edited = editing.edit(core, editing.Targets([memory.id]), content=rest)
        operation.ids, operation.label = edited.changed, f"cut {count(len(parts), 'passage')}"
    return Changed(changed=operation.ids, message=operation.label.capitalize(), notes=edited.notes)
