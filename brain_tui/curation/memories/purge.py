"""The two operations that destroy: purging a memory, and redacting a secret everywhere."""

import json
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from functools import reduce
from itertools import product
from typing import Any, Protocol

import msgspec
from msgspec.structs import replace

from brain_tui.curation.core import Core, building, holding, steps, tombstones
from brain_tui.curation.memories import comparing, editing, remnants
from brain_tui.curation.memories.editing import Targets
from brain_tui.model.bookkeeping import Change
from brain_tui.model.errors import NotFound, StoreError
from brain_tui.model.memory import History, Memory
from brain_tui.model.records import PURGED
from brain_tui.model.results import Changed, count
from brain_tui.model.vocabulary import REDACTED
from brain_tui.store.private_files import explained, write_atomic
from brain_tui.store.repair import DAMAGED
from brain_tui.store.table import R, Records
from brain_tui.text.secrets import find_secrets, is_unmistakable

DRAFTS = "drafts"
DISTINCTIVE = 20
"""A shorter text, such as "Use pnpm", is not hunted down inside other texts."""
_SHARED = 30
"""Characters that a title must share with a text to give it away."""
_OWN_TEXTS = ("memories", "histories")
_QUOTING = ("sessions", "identities", "runs", "findings", "verifications")
_PROSE = frozenset(
    {
        "content",
        "title",
        "summary",
        "reason",
        "gist",
        "focus",
        "data",
        "metadata",
        "places",
        "evidence",
        "rewrite",
        "says",
        "quote",
        "now",
        "draft",
        "hook",
    }
)
_OUT_OF_REACH = "Out of reach: exports, your own backups, git history and agents' transcripts."
_NAMED = 10


class SyncedFiles(Protocol):
    """The operations that a purge needs on synced files."""

    def in_step(self) -> AbstractContextManager[None]: ...

    def purge(self, memories: Sequence[Memory]) -> Callable[[], list[str]]: ...

    def holding(self, traces: Collection[str], sources: Collection[str]) -> list[str]: ...

    def redact(self, ids: set[str], secrets: list[str]) -> tuple[set[str], list[str]]: ...


def purge(core: Core, files: SyncedFiles, targets: Targets, *, dry_run: bool = False) -> Changed:
    core.require_person("purge a memory")
    with core.reading():
        ids = list(seen := {memory.id: memory.content for memory in remnants.chosen(core, targets)})
    if not (ids or dry_run) and core.store.exists:
        core.demand_scrubbing()  # The journal may still hold a text whose step can no longer be redone.
        _finish(core)
    if dry_run or not ids:
        message = f"Would have purged {count(len(ids), 'memory')}" if ids else "Nothing to purge"
        return Changed(changed=ids, message=message, dry_run=dry_run)
    core.index.update()
    with files.in_step(), core.store.exclusive():
        with core.operation("purge", undoable=False) as operation:
            memories = remnants.chosen(core, Targets(ids))
            if unseen := next(
                (one for one in memories if one.content != seen.get(one.id, one.content)), None
            ):
                raise NotFound(
                    f"{unseen.id} has changed in its file, so nothing was purged. Look at it again."
                )
            operation.ids = ids = [memory.id for memory in memories]
            change_files = files.purge(memories)
            texts, others = _erase(core, memories)
        # Only now, so that a purge that fails has cost no file.
        notes = [_OUT_OF_REACH, *change_files()]
        _finish(core)
    if others:
        notes.append(f"The same text is still in: {', '.join(others[:_NAMED])}.")
    traces = [max(text.split("\n"), key=len) for text in texts] + [memory.title for memory in memories]
    sources = {memory.source for memory in memories if memory.source}
    if paths := files.holding({trace for trace in traces if len(trace) >= DISTINCTIVE}, sources):
        more = f" and {len(paths) - _NAMED:,} more" if paths[_NAMED:] else ""
        notes.append(f"These files still hold some of it: {', '.join(paths[:_NAMED])}{more}.")
    return Changed(
        changed=ids, message=f"Purged {count(len(ids), 'memory')}. This cannot be undone", notes=notes
    )


def _erase(core: Core, memories: list[Memory]) -> tuple[set[str], list[str]]:
    """Take memories out of the brain. Gives their texts, and the ids of others that hold one."""
    texts = {memory.id: _texts_of(core, memory) for memory in memories}
    tombstones.add(core, dict(texts))
    every = {text for group in texts.values() for text in group}
    _remove(core, set(texts), every)
    _forget_versions(core, every)
    others = _still_holding(core, every)
    _forget_titles(core, memories, every)
    traces = [text.rstrip(".") for text in every if len(text) >= DISTINCTIVE]
    _mask(core, _QUOTING, traces, PURGED)
    # A person may have edited and kept the list of titles that we made for its session.
    listed = [memory.title.rstrip(".") for memory in memories if memory.session]
    for opening, end in product(":;", ";."):
        entries = [f"{opening} {title}{end}" for title in listed]
        _mask(core, ["sessions"], entries, f"{opening} {PURGED}{end}")
    with explained("clean", core.store.folder):
        # Masking would miss a draft's tags, and whatever was typed into it.
        for path in (core.store.folder / DRAFTS).glob("*"):
            if path.is_file() and any(memory_id in path.name for memory_id in texts):
                path.unlink(missing_ok=True)
    titles = [memory.title for memory in memories if len(memory.title) >= DISTINCTIVE]
    _mask_kept_files(core, traces + titles, PURGED)
    return every, others


def redact(core: Core, files: SyncedFiles, memory_ids: Sequence[str], finding_id: str) -> Changed:
    store = core.store
    with files.in_step(), store.exclusive():
        with core.operation("redact", undoable=False) as operation:
            memories = editing.chosen(core, Targets(memory_ids))
            texts = [text for memory in memories for text in _texts_of(core, memory)]
            texts += [json.dumps(memory.metadata, ensure_ascii=False) for memory in memories]
            found = [secret for text in texts for _, secret in find_secrets(text)]
            # A title or a tag may hold a cut or lower-cased copy.
            for memory in memories:
                safe = building.revised(
                    core, memory, building.safe_fields({"content": memory.content})[0], core.now()
                )
                tags = tuple(tag for tag in safe.tags if not any(tag in secret.lower() for secret in found))
                store.memories.put(building.redacted_record(safe.but(tags=tags)))
                if history := store.histories.get(memory.id):
                    store.histories.put(building.redacted_record(history))
            store.findings.remove(finding_id)
            synced, unreached = files.redact(set(memory_ids), found)
            if found:
                _drop_changes(core, lambda change: change.id in memory_ids)
                _mask(core, (*_OWN_TEXTS, *_QUOTING), list(filter(is_unmistakable, found)), REDACTED)
            _mask_kept_files(core, found, REDACTED)
            operation.ids = [memory.id for memory in memories]
        _finish(core)
    sources = sorted({memory.source for memory in memories if memory.source} - synced)
    notes = [f"{source} is not synced, so remove the secret there yourself." for source in sources]
    with core.reading():
        flagged = {
            name for one in store.findings.where(kind="secret") if not one.dismissed for name in one.texts
        }
        others = holding.as_held(core, filter(None, map(store.memories.get, sorted(flagged - {*memory_ids}))))
    same = {memory.content for memory in memories}
    notes += [f"{one.source} has that text too, and its own item." for one in others if one.content in same]
    message = "Redacted. Replace the credential too, since it has been exposed"
    return Changed(changed=operation.ids, message=message, notes=notes + unreached)


def withdraw(core: Core, memory: Memory) -> None:
    """Erase a memory whose file has made its text private. Unlike a purged text, that may return."""
    _remove(core, {memory.id}, {memory.content})
    core.demand_scrubbing()


def _texts_of(core: Core, memory: Memory) -> list[str]:
    return [memory.content, *(version.content for version in building.past_versions(core, memory.id))]


def _remove(core: Core, ids: set[str], texts: set[str]) -> None:
    """Remove memories and their records, and any proposal of their texts, whose tags and gist reveal them."""
    store = core.store
    store.memories.remove(*ids)
    store.histories.remove(*ids)
    store.verifications.remove(*ids)
    findings = {
        finding.id
        for finding in store.findings.all()
        if not ids.isdisjoint(finding.texts)
        or (finding.proposal and finding.proposal.fields.get("content") in texts)
    }
    relations = {relation.id for relation in store.relations.all() if relation.memory_id in ids}
    store.findings.remove(*findings)
    store.relations.remove(*relations)
    steps.forget_redo(store)
    origins = {one.id for one in store.findings.all() if one.lesson and ids & set(one.lesson.became)}
    gone = ids | findings | relations | origins

    def concerns(change: Change) -> bool:
        fields = change.restore or {}
        return (
            change.id in gone
            or fields.get("memory_id") in ids
            or not ids.isdisjoint(fields.get("texts") or ())
            or (fields.get("proposal") or {}).get("fields", {}).get("content") in texts
        )

    _drop_changes(core, concerns)


def _drop_changes(core: Core, unwanted: Callable[[Change], bool]) -> None:
    for step in core.store.steps.all():
        kept = tuple(change for change in step.changes if not unwanted(change))
        if len(kept) < len(step.changes):
            core.store.steps.put(replace(step, changes=kept))


def _forget_versions(core: Core, texts: set[str]) -> None:
    """Drop these exact texts from other memories' histories. A version that only contains one stays."""
    for history in _holding(core.store.histories, texts):
        kept = tuple(version for version in history.versions if version.content not in texts)
        core.store.histories.put(History(history.id, kept))

    def restores_one(change: Change) -> bool:
        fields = change.restore or {}
        return any(version.get("content") in texts for version in (fields, *(fields.get("versions") or ())))

    _drop_changes(core, lambda change: change.table in _OWN_TEXTS and restores_one(change))


def _forget_titles(core: Core, memories: list[Memory], texts: set[str]) -> None:
    """Forget session titles that reveal a text: a title starts a prompt, which may have dictated it."""
    store, ids = core.store, {memory.id for memory in memories}
    saved_in = {memory.session for memory in memories}
    lowered = [" ".join(text.lower().split()) for text in texts]
    joined, short = "\n".join(lowered), [text for text in lowered if _SHARED // 3 <= len(text) <= _SHARED]

    def is_telling(name: str, fields: dict[str, Any]) -> bool:
        if not (title := str(fields.get("title") or "").lower()):
            return False
        if name in saved_in or not ids.isdisjoint(fields.get("wrote") or ()):
            return True
        parts = (title[at : at + _SHARED] for at in range(len(title) - _SHARED + 1))
        return any(part in joined for part in parts) or any(text.rstrip(".") in title for text in short)

    for session in store.sessions.all():
        if is_telling(session.id, msgspec.structs.asdict(session)):
            store.sessions.put(replace(session, title=PURGED))
    for step in store.steps.containing("sessions"):
        changes = [
            replace(one, restore=one.restore | {"title": PURGED})
            if one.table == "sessions" and one.restore and is_telling(one.id, one.restore)
            else one
            for one in step.changes
        ]
        store.steps.put(replace(step, changes=tuple(changes)))


def _holding(table: Records[R], texts: Collection[str]) -> list[R]:
    """The records that may hold one of the texts."""
    suspects = table.all() if len(texts) > 20 else [one for text in texts for one in table.containing(text)]
    return list({record.id: record for record in suspects}.values())


def _mask(core: Core, tables: Sequence[str], traces: Sequence[str], mask: str) -> None:
    """Replace the traces in the prose of some tables, and in the undo steps that would bring it back."""
    traces = sorted(traces, key=len, reverse=True)

    def masked(value: Any, is_prose: bool = False) -> Any:
        if isinstance(value, str):
            return reduce(lambda text, trace: text.replace(trace, mask), traces if is_prose else (), value)
        if isinstance(value, dict):
            return {key: masked(inner, is_prose or key in _PROSE) for key, inner in value.items()}
        return [masked(inner, is_prose) for inner in value] if isinstance(value, list | tuple) else value

    for table in (core.store.tables[name] for name in tables):
        for record in _holding(table, traces):
            table.put(msgspec.convert(masked(msgspec.to_builtins(record)), table.kind))
    for step in _holding(core.store.steps, traces):
        changes = [replace(c, restore=masked(c.restore)) if c.table in tables else c for c in step.changes]
        core.store.steps.put(replace(step, changes=tuple(changes)))


def _still_holding(core: Core, texts: set[str]) -> list[str]:
    """The ids of other memories that contain a text. They are the person's to purge or edit."""
    if len(texts) > 20:
        return sorted({twin.id for text in texts for twin in comparing.same_text(core, text)})
    telling = {text for text in texts if len(text) >= DISTINCTIVE}
    found = {
        m.id for m in _holding(core.store.memories, texts) if m.content in texts or _has(m.content, telling)
    }
    histories = _holding(core.store.histories, telling)
    return sorted(found | {h.id for h in histories if any(_has(v.content, telling) for v in h.versions)})


def _has(text: str, traces: set[str]) -> bool:
    return any(trace in text for trace in traces)


def _finish(core: Core) -> None:
    try:
        core.finish_scrubbing()
    except StoreError as error:
        rest = (
            "The text has left the brain but not yet its files; the next write, or `brain doctor`, erases it."
        )
        raise StoreError(f"{error} {rest}") from error


def _mask_kept_files(core: Core, traces: list[str], mask: str) -> None:
    """Mask the traces in kept files. This precedes the commit, after which the texts are unknown."""
    core.demand_scrubbing()
    spellings = {
        spelling.encode()
        for trace in traces
        for spelling in (trace, json.dumps(trace)[1:-1], json.dumps(trace, ensure_ascii=False)[1:-1])
    }
    with explained("clean", core.store.folder):
        for path in (path for name in (DAMAGED, DRAFTS) for path in (core.store.folder / name).rglob("*")):
            if path.is_file():
                data = clean = path.read_bytes()
                for spelling in sorted(spellings, key=len, reverse=True):
                    clean = clean.replace(spelling, mask.encode())
                if clean != data:
                    write_atomic(path, clean)
