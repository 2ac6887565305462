"""From a unit to a memory, and what a memory does when its unit changes. Every way in shares these rules."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import msgspec

from brain_tui.curation.core import Core, building, findings
from brain_tui.markdown.context import forbids
from brain_tui.markdown.document import plain_title
from brain_tui.model import fields as validate
from brain_tui.model.bookkeeping import DOCUMENT_FORMATS, INDEX_FORMAT, LOADED_FORMATS
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.memory import History, Memory, Version, title_of
from brain_tui.model.records import Finding
from brain_tui.model.vocabulary import REDACTED
from brain_tui.sources.units import STREAM, Unit
from brain_tui.text import structure
from brain_tui.text.secrets import find_secrets

FOLLOWED = ("content", "title", "type", "tier", "importance", "confidence", "ttl_days", "tags", "metadata")
"""The fields that a changed source updates. Its status and state are the person's to decide."""
_PLACEMENT = ("context", "scope", "line", "is_step", "audience", "source", "source_key")
_BY_FILE = "patched"


class Incoming(NamedTuple):
    """A unit with its fields valid and redacted."""

    unit: Unit
    fields: dict[str, Any]
    secrets: list[str]
    digest: str
    """Of the fields that are followed."""
    source: str
    format: str

    @property
    def text(self) -> str:
        return str(self.fields["content"])


def accept(unit: Unit, format: str, file: str | None = None) -> Incoming:
    """Validate and redact a unit. `file` is the store, if that is one file of many units."""
    fields, found = building.safe_fields(unit.fields, validate.IMPORTABLE)
    secrets = unit.secrets + found
    if secrets and fields["content"] == REDACTED:
        raise InvalidInput(f"Nothing is left of the text once its {secrets[0]} is redacted.")
    validate.check_subtype(fields.get("kind", "fact"), fields.get("subtype"))
    if find_secrets(unit.key):
        unit = msgspec.structs.replace(unit, key=digest(unit.key))
    stated = msgspec.json.encode([fields.get(name) for name in FOLLOWED], order="deterministic")
    format = INDEX_FORMAT if unit.document and format not in DOCUMENT_FORMATS else format
    return Incoming(unit, fields, secrets, digest(stated), unit.document or file or unit.where, format)


def placement(unit: Unit) -> dict[str, Any]:
    """The fields that say where a unit stands. A change to them is no edit of its memory."""
    own = {name: unit.fields.get(name) for name in ("context", "scope")} if unit.document else {}
    return own | {"is_step": unit.is_step} | ({"audience": unit.audience} if unit.audience else {})


def memory_of(incoming: Incoming, now: datetime, synonyms: building.Synonyms, **fixed: Any) -> Memory:
    """A new memory, not yet stored. `fixed` has its id, and whatever else the source has no say in."""
    unit, own = incoming.unit, {"method": "deterministic-parse", "source": incoming.source}
    fields: dict[str, Any] = own | {"line": unit.lines.start + 1 if unit.document else None} | incoming.fields
    if incoming.format in (*LOADED_FORMATS, "basic-memory") and not unit.id and not fields.get("title"):
        fields["title"] = plain_title(incoming.text)
    if incoming.format in LOADED_FORMATS and not unit.id:
        fields |= structure.guessed(fields, PurePath(unit.where).name if not unit.document else None)
    fields["frequency"] = fields.get("frequency") or 1
    if fields.get("state") == "expired":
        # Expiry is worked out from the clock, so one that would not show is kept out of use another way.
        fields["state"] = "active" if fields.get("ttl_days") else "archived"
    origin = {"source_format": incoming.format, "source_key": unit.key, "source_digest": incoming.digest}
    # In our own export, an empty list is one that a person emptied, and not one to fill in.
    lists = {name: fields[name] for name in ("tags", "entities") if unit.id and name in fields}
    known = {"imported": now, "is_step": unit.is_step, "audience": unit.audience} | origin | lists
    memory = building.filled_in(fields, now, synonyms, known | fixed)
    return memory if memory.protected else memory.but(held=building.junk_reason(memory))


def new_memory(core: Core, incoming: Incoming, now: datetime, **fixed: Any) -> Memory:
    if core.caller.agent and incoming.fields.get("status") != "rejected":
        fixed["status"] = "candidate"
    return memory_of(incoming, now, core.shared.synonyms, id=incoming.unit.id or core.fresh_id(), **fixed)


def store_new(core: Core, incoming: Incoming, memory: Memory, now: datetime) -> None:
    core.store.memories.put(memory)
    if versions := incoming.unit.versions:
        core.store.histories.put(building.redacted_record(History(memory.id, tuple(versions))))
    flag_secrets(core, incoming.secrets, incoming.source, memory, now)


def flag_secrets(core: Core, kinds: list[str], source: str, memory: Memory, now: datetime) -> None:
    if kinds and source != STREAM:
        reason = f"Redacted here, but {Path(source).name} still holds it ({kinds[0]})"
        findings.file(core, secret_in(memory, kinds, reason, now))


def secret_in(memory: Memory, kinds: list[str], reason: str, now: datetime) -> Finding:
    """The finding for a secret. A password in a committed block of code is mostly a sample, so a hunch."""
    is_committed = bool(memory.audience and memory.audience.is_shared)
    is_a_sample = (
        is_committed and set(kinds) == {"password"} and "```" in memory.content.partition(REDACTED)[0]
    )
    return msgspec.structs.replace(findings.make("secret", [memory], reason, now), hunch=is_a_sample)


def gone(memory: Memory, now: datetime) -> Memory:
    """The memory once its file has lost it. Nothing else changes, so it is the same if it returns."""
    return memory.but(state="archived", missing=True, vanished=now)


def returned(memory: Memory) -> Memory:
    return memory.but(state="active", missing=False, vanished=None) if memory.is_missing else memory


def follow(core: Core, memory: Memory, changes: Mapping[str, Any], author: str, now: datetime) -> Memory:
    """Store the memory as its file has it. A text that no person has seen makes it a candidate again."""
    quiet = {name: changes[name] for name in _PLACEMENT if name in changes}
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


def as_passage(memory: Memory, unit: Unit) -> Memory:
    """An imported memory, with what it lacks of the passage that it came from."""
    title = plain_title(memory.content) if memory.title == title_of(memory.content) else memory.title
    context = memory.context if memory.line else unit.fields.get("context")
    line, project = memory.line or 1, memory.project or unit.fields.get("project")
    return memory.but(title=title, context=context, line=line, project=project)


def document_in_key(memory: Memory) -> str:
    return (memory.source_key or "").rpartition("#")[0]


def digest_in_key(memory: Memory) -> str:
    """The digest that a memory's passage had when it was imported."""
    return (memory.source_key or "").rpartition("#")[2].partition(":")[0]


def earlier_texts(core: Core, memory_id: str) -> list[str]:
    return [version.content for version in building.past_versions(core, memory_id)]
