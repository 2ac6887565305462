"""bikky: a Qdrant scroll reply, or a page of its web UI's listing."""

from typing import Any

from brain_tui.model.fields import number
from brain_tui.model.vocabulary import CATEGORIES
from brain_tui.sources.mapping import Raw, UnitKeys, adapt, expire_at, listed, relation, warn_of_more_pages
from brain_tui.sources.source import Source, has_keys
from brain_tui.sources.units import Bundle, Unit

_TYPES = {
    "architecture_decision": "decision",
    "product_decision": "decision",
    "codebase_map": "topology",
    "infra_topology": "topology",
    "troubleshooting_gotcha": "gotcha",
    "preference": "preference",
    "convention": "pattern",
    "operational_procedure": "pattern",
    "access_pattern": "pattern",
    "working_agreement": "pattern",
}
_SAME = ("content", "kind", "domain", "entities", "confidence", "metadata")
_WORK = ("repo", "branch", "task_key", "workstream_key", "episode_id")
_RETIRED = {
    "rejected": {"state": "archived", "status": "rejected"},
    "forgotten": {"state": "archived"},
    "ui-deleted": {"state": "trashed"},
}


def _points(source: Source) -> list[Any]:
    points = listed(source.top.inner("result").get("points")) or source.listing("results", "points")
    return [_flat(point) if isinstance(point, dict) else point for point in points]


def _flat(point: dict[str, Any]) -> dict[str, Any]:
    raw = Raw(point)
    raw.fields("vector", "score")
    return raw.take_inner("payload").rest | raw.rest


def recognises(source: Source) -> bool:
    return has_keys(_points(source), "content", "content_hash", "reinforcement_count")


def read(source: Source) -> Bundle:
    bundle = source.bundle("bikky")

    def add(raw: Raw, where: str) -> None:
        if raw.word("kind") not in ("relation", "telemetry", "entity_type"):
            bundle.units.append(_record(raw, where, source.keys))
        elif raw.word("kind") == "relation" and not raw.get("superseded_by"):
            bundle.contents.relations.append(
                relation(*map(raw.get, ("from_entity", "relation_type", "to_entity")))
            )

    source.each_item(bundle, _points(source), add)
    if source.top.inner("result").get("next_page_offset") or source.top.get("nextOffset"):
        warn_of_more_pages(bundle)
    return bundle


def _record(raw: Raw, where: str, keys: UnitKeys) -> Unit:
    key = keys.of(raw.get("content"), raw.take("id"))
    subtype = raw.word("memory_subtype")
    given = raw.fields(
        *_SAME,
        *_WORK,
        subtype="memory_subtype",
        status="review_status",
        session="session_id",
        frequency="reinforcement_count",
        created="created_at",
        updated="updated_at",
        reinforced="last_reinforced_at",
        confirmed="last_verified_at",
    )
    # bikky has no tags, and finds things by entity instead.
    given |= {"type": _TYPES.get(subtype), "tags": given.get("entities") or None}
    given["project"] = str(given.get("repo") or "").rpartition("/")[2]
    given["author"] = raw.inner("origin").inner("agent").get("name") or raw.get("actor_id")
    given["category"] = raw.take("category") if raw.word("category") in CATEGORIES else None
    if 0 <= (level := number(raw.get("importance"))) <= 1:
        given["importance"] = max(1, level * 10)
        raw.take("importance")
    successor = str(raw.get("superseded_by") or "")
    retired = _RETIRED.get(successor.partition(":")[0])
    if successor and not retired:
        given["state"] = "superseded"
        raw.take("superseded_by")
    record = adapt(key, where, given | (retired or {}), raw.rest, {"source_type": subtype or None})
    record.superseded_by = keys.of_id(successor) if successor and not retired else None
    expire_at(record, raw.get("expires_at"))
    return record
