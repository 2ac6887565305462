"""Engram: its JSON export, a team sync chunk, or its database."""

from brain_tui.sources.mapping import Raw, adapt, ended_session, listed, session_id
from brain_tui.sources.source import Source, has_keys
from brain_tui.sources.units import Bundle

NAME = "engram"


def _tables(source: Source) -> Raw:
    return Raw(source.tables("sessions", "observations")) if source.is_database else source.top


def recognises(source: Source) -> bool:
    tables = _tables(source)
    if tables.has("version", "exported_at", "sessions"):
        return True
    return tables.has("sessions") and has_keys(listed(tables.get("observations")), "content", "session_id")


def read(source: Source) -> Bundle:
    bundle = source.bundle(NAME)

    def add_observation(raw: Raw, where: str) -> None:
        key = source.keys.of(raw.get("content"), raw.take("id"))
        given = raw.fields(
            "content",
            "title",
            "type",
            "project",
            frequency="duplicate_count",
            created="created_at",
            updated="updated_at",
            reinforced="last_seen_at",
        )
        given["session"] = session_id(NAME, raw.take("session_id"))
        given["state"] = "trashed" if raw.get("deleted_at") else None
        given["kind"] = "summary" if given.get("type") == "session_summary" else None
        given["scope"] = None if raw.word("scope") == "project" else raw.get("scope")
        raw.take("scope")
        bundle.units.append(adapt(key, where, given, raw.rest))

    def add_session(raw: Raw, where: str) -> None:
        facts = raw.fields("project", "summary", started="started_at", ended="ended_at")
        bundle.contents.sessions.append(ended_session(NAME, raw.get("id"), facts))

    tables = _tables(source)
    source.each_item(bundle, tables.get("observations"), add_observation, "observation")
    source.each_item(bundle, tables.get("sessions"), add_session, "session")
    return bundle
