"""mem0: a saved `get_all()` or command-line listing, or OpenMemory's backup."""

from brain_tui.model.fields import number
from brain_tui.sources.mapping import Raw, adapt, expire_at, warn_of_more_pages
from brain_tui.sources.source import Source, has_keys
from brain_tui.sources.units import Bundle

_STATES = {"paused": "archived", "archived": "archived", "deleted": "trashed"}
_DEFAULT_PAGE = 20


def recognises(source: Source) -> bool:
    items = source.listing("results", "memories")
    return has_keys(items, "id", "memory") or has_keys(items, "id", "content", "state", "app_id")


def read(source: Source) -> Bundle:
    bundle = source.bundle("mem0")

    def add(raw: Raw, where: str) -> None:
        own = raw.take_inner("metadata")
        given = own.fields("tags", "project", "type")
        given |= raw.fields("content", created="created_at", updated="updated_at", author="agent_id")
        given |= raw.fields(content="memory") | raw.fields(session="session_id")
        given["tags"] = given.get("tags") or raw.take("categories") or None
        given["state"] = _STATES.get(raw.word("state"))
        if successor := raw.take("replaced_by"):
            given["state"] = "superseded"
        record = adapt(source.keys.of(given.get("content"), raw.take("id")), where, given, raw.rest, own.rest)
        record.superseded_by = source.keys.of_id(successor) if successor else None
        expire_at(record, raw.get("expiration_date"))
        bundle.units.append(record)

    items = source.listing("results", "memories")
    source.each_item(bundle, items, add)
    if source.top.get("next", "previous") or number(source.top.get("count")) > len(items):
        warn_of_more_pages(bundle)
    elif len(items) == _DEFAULT_PAGE and not source.top.has("count"):
        bundle.warnings.append(
            f"{source.path}: It holds 20 items, which is where get_all() stops by default."
        )
    return bundle
