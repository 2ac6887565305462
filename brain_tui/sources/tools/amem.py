"""amem's SQLite database, and the record that all of amem's exports share."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from brain_tui.model import fields as valid
from brain_tui.model import json_text
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Version
from brain_tui.sources.mapping import EPOCH, Raw, adapt, ended_session, listed, time_or
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Unit

_TABLES = ("memories", "memory_relations", "memory_versions", "session_summaries")
# `archival` is amem's default and says nothing, so the tier is left to our own rule.
_TIERS = {"core": "semantic", "working": "working"}


def recognises(source: Source) -> bool:
    return {"memories", "memory_relations"} <= source.tables(*_TABLES).keys()


def _project(scope: object) -> str | None:
    """The project in an amem scope, which is `global`, or `project:` and a name or a checkout's path."""
    kind, _, name = str(scope).partition(":")
    last = re.split(r"[\\/]", name.rstrip("\\/"))[-1]
    return last if last and kind.lower() == "project" else None


def _unpacked(value: object) -> Any:
    """A column's value, decoded if it is a list stored as JSON text."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(InvalidInput):
            return json_text.loads(value)
    return value


def record(raw: Raw, key: str, where: str, defaults: Mapping[str, Any] | None = None) -> Unit:
    given = dict(defaults or {})
    given |= raw.fields("content", "type", "confidence", created="created_at", recalls="access_count")
    given["tags"] = _unpacked(raw.take("tags")) or None
    last_used = raw.take("last_accessed")
    given["recalled"] = last_used if given.get("recalls") else None
    given["tier"] = _TIERS.get(raw.word("tier"))
    given["state"] = "expired" if raw.get("valid_until") else None
    scope = raw.take("scope")
    given["project"] = _project(scope)
    given["scope"] = None if given["project"] else scope
    raw.fields("id", "embedding")
    return adapt(key, where, given, {"source_tier": raw.take("tier")}, raw.rest)


def read(source: Source) -> Bundle:
    bundle = source.bundle("amem")
    tables = source.tables(*_TABLES)
    by_id: dict[object, Unit] = {}

    def add_memory(raw: Raw, where: str) -> None:
        given_id = raw.get("id")
        by_id[given_id] = record(raw, source.keys.of(raw.get("content"), given_id), where)
        bundle.units.append(by_id[given_id])

    def add_version(raw: Raw, where: str) -> None:
        if owner := by_id.get(raw.get("memory_id")):
            at, reason = time_or(raw.get("edited_at"), EPOCH), valid.line(raw.get("reason"), "reason")
            owner.versions.append(Version(valid.content(raw.get("content")), at, reason=reason))
            owner.versions.sort(key=lambda version: version.at)

    def add_link(raw: Raw, where: str) -> None:
        owner, target = by_id.get(raw.get("from_id")), by_id.get(raw.get("to_id"))
        if owner and target and not raw.get("valid_until"):
            kind = raw.word("relationship_type").replace("related_to", "related").replace("_", "-")
            owner.links.append((kind or "related", target.key))

    def add_session(raw: Raw, where: str) -> None:
        lines = [str(raw.get("summary") or "")]
        for label in ("Decision", "Correction"):
            lines += [f"- {label}: {text}" for text in listed(_unpacked(raw.get(f"key_{label}s")))]
        facts = raw.fields(started="created_at", created="memories_extracted")
        scope = raw.get("project")
        facts |= {
            "summary": "\n".join(lines),
            "project": _project(scope) or (None if scope == "global" else scope),
        }
        bundle.contents.sessions.append(ended_session("amem", raw.get("session_id"), facts))

    for table, add in zip(_TABLES, (add_memory, add_link, add_version, add_session), strict=True):
        source.each_item(bundle, tables.get(table), add, f"{table} row")
    return bundle
