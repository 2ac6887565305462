"""The two operations that destroy: purging a memory, and redacting a secret everywhere."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from brain_tui.curation import comparing, drafting, editing, steps, tombstones
from brain_tui.curation.core import Core
from brain_tui.curation.editing import Targets
from brain_tui.curation.sync import erasing
from brain_tui.model.bookkeeping import Change
from brain_tui.model.errors import StoreError
from brain_tui.model.memory import History, Memory, title_of
from brain_tui.model.results import Changed, count
from brain_tui.store.files import explained, write_atomic
from brain_tui.store.repair import DAMAGED
from brain_tui.text.secrets import find_secrets

DRAFTS = "drafts"
_DISTINCTIVE = 12
"""A shorter text, such as "ok", is not hunted down inside other texts."""
_OUT_OF_REACH = "Out of reach: exports, git history, and the files that it was imported from."


def draft_path(core: Core, memory_id: str) -> Path:
    return core.store.folder / DRAFTS / f"{memory_id}.md"


def purge(core: Core, targets: Targets, *, dry_run: bool = False) -> Changed:
    core.require_person("purge a memory")
    with core.reading():
        ids = [memory.id for memory in editing.chosen(core, targets)]
    if dry_run or not ids:
        message = f"Would have purged {count(len(ids), 'memory')}" if ids else "Nothing to purge"
        return Changed(changed=ids, message=message, dry_run=dry_run)
    store = core.store
    with erasing.in_step(core), store.exclusive():
        with core.operation("purge", undoable=False) as operation:
            memories = editing.chosen(core, Targets(ids))
            unreached = erasing.purge(core, set(ids))
            texts = {memory.id: _texts_of(core, memory) for memory in memories}
            twins = {twin.id for memory in memories for twin in comparing.same_text(core, memory.content)}
            tombstones.bury(core, dict(texts))
            _remove(core, set(ids), {text for group in texts.values() for text in group})
            _leave_summaries(core, memories, texts)
            titles = [title.rstrip(".") for m in memories for title in (m.title, *map(title_of, texts[m.id]))]
            traces = [text for group in texts.values() for text in group] + titles
            traces = [trace for trace in dict.fromkeys(traces) if len(trace) >= _DISTINCTIVE]
            _rewrite(core, traces, "[purged]", spare=twins - set(ids))
            with explained("clean", store.folder):
                for memory_id in ids:  # Masking would miss a draft's tags, and whatever was typed into it.
                    draft_path(core, memory_id).unlink(missing_ok=True)
            _mask_kept_files(core, traces, "[purged]")
            operation.ids = ids
        _finish(core)
    notes = [_OUT_OF_REACH, *unreached]
    if others := sorted(twins - set(ids)):
        notes.append(f"The same text is still in: {', '.join(others[:10])}.")
    return Changed(
        changed=ids, message=f"Purged {count(len(ids), 'memory')}. This cannot be undone", notes=notes
    )


def redact(core: Core, memory_ids: Sequence[str], finding_id: str) -> Changed:
    store = core.store
    with erasing.in_step(core), store.exclusive():
        with core.operation("redact", undoable=False) as operation:
            memories = editing.chosen(core, Targets(memory_ids))
            texts = [text for memory in memories for text in _texts_of(core, memory)]
            texts += [json.dumps(memory.metadata, ensure_ascii=False) for memory in memories]
            found = [secret for text in texts for _, secret in find_secrets(text)]
            # A title or a tag may hold a cut or lower-cased copy.
            for memory in memories:
                safe = drafting.revised(
                    core, memory, drafting.safe_fields({"content": memory.content})[0], core.now()
                )
                tags = tuple(tag for tag in safe.tags if not any(tag in secret.lower() for secret in found))
                store.memories.put(safe.but(tags=tags))
            store.findings.remove(finding_id)
            synced, unreached = erasing.redact(core, set(memory_ids), found)
            if found:
                _drop_changes(core, lambda change: change.id in memory_ids)
                _rewrite(core, found, "[REDACTED]", everywhere=True)
            _mask_kept_files(core, found, "[REDACTED]")
            operation.ids = [memory.id for memory in memories]
        _finish(core)
    sources = sorted({memory.source for memory in memories if memory.source} - synced)
    notes = [f"{source} is not synced, so remove the secret there yourself." for source in sources]
    message = "Redacted. Replace the credential too, since it has been exposed"
    return Changed(changed=operation.ids, message=message, notes=notes + unreached)


def _texts_of(core: Core, memory: Memory) -> list[str]:
    return [memory.content, *(version.content for version in drafting.past_versions(core, memory.id))]


def _leave_summaries(core: Core, memories: list[Memory], texts: dict[str, list[str]]) -> None:
    """A summary that we wrote lists titles, even those too short to hunt down elsewhere."""
    short = defaultdict(list)
    for memory in memories:
        titles = (title.rstrip(".") for title in (memory.title, *map(title_of, texts[memory.id])))
        for title in titles:
            if memory.session and 0 < len(title) < _DISTINCTIVE:
                short[memory.session].append(re.escape(title))
    listed = {name: re.compile(rf"(?<=[:;] )(?:{'|'.join(some)})(?=;|\.$)") for name, some in short.items()}
    for name, pattern in listed.items():
        if session := core.store.sessions.get(name):
            summary = pattern.sub("[purged]", session.summary)
            core.store.sessions.put(msgspec.structs.replace(session, summary=summary))

    def lists_one(change: Change) -> bool:
        summary = (change.restore or {}).get("summary") or ""
        return change.id in listed and bool(listed[change.id].search(summary))

    _drop_changes(core, lists_one)


def _remove(core: Core, ids: set[str], texts: set[str]) -> None:
    """A proposal of one of the texts goes too: its tags and gist give the text away."""
    store = core.store
    store.memories.remove(*ids)
    store.histories.remove(*ids)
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
    gone = ids | findings | relations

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
            core.store.steps.put(msgspec.structs.replace(step, changes=kept))


def _rewrite(
    core: Core, traces: list[str], mask: str, *, everywhere: bool = False, spare: set[str] | None = None
) -> None:
    """Mask texts wherever they were copied to. Other memories are their own, unless `everywhere`."""
    traces = sorted(traces, key=len, reverse=True)

    def masked(value: Any) -> Any:
        if isinstance(value, str):
            for trace in traces:
                value = value.replace(trace, mask)
            return value
        if isinstance(value, dict):
            return {key: inner if key in _STRUCTURE else masked(inner) for key, inner in value.items()}
        return [masked(inner) for inner in value] if isinstance(value, list | tuple) else value

    names = [
        "histories",
        "sessions",
        "findings",
        "steps",
        *(("memories", "identities", "runs") if everywhere else ()),
    ]
    for table in (core.store.tables[name] for name in names):
        suspects = (
            table.all() if len(traces) > 20 else [r for trace in traces for r in table.containing(trace)]
        )
        for record in {record.id: record for record in suspects}.values():
            if isinstance(record, History) and record.id in (spare or ()):
                continue
            if (clean := msgspec.convert(masked(msgspec.to_builtins(record)), table.kind)) != record:
                table.put(clean)


_STRUCTURE = frozenset({"id", "texts", "type", "tier", "status", "state", "kind", "method", "domain"})


def _finish(core: Core) -> None:
    try:
        core.finish_scrubbing()
    except StoreError as error:
        rest = (
            "The text has left the brain but not yet its files; the next write, or `brain doctor`, erases it."
        )
        raise StoreError(f"{error} {rest}") from error


def _mask_kept_files(core: Core, traces: list[str], mask: str) -> None:
    """Before the commit, since afterwards nobody knows the texts any more."""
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
