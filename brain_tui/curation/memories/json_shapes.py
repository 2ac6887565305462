"""The JSON shapes that the command line and MCP share."""

from typing import Any

from brain_tui.curation import sessions
from brain_tui.curation.core import Core
from brain_tui.curation.memories import browsing, recall
from brain_tui.curation.sessions import identity
from brain_tui.model import fields
from brain_tui.model.plain import plain
from brain_tui.model.results import BRIEF_FIELDS, Hit


def recalled(
    core: Core, query: str, depth: int, with_context: bool, options: dict[str, Any]
) -> dict[str, Any]:
    depth = fields.whole(0, 2, depth, "depth")
    shape = {"results": [_hit_at(core, hit, depth) for hit in recall.recall(core, query, **options)]}
    return shape | dict(plain(_context(core, options.get("project")))) if with_context else shape


def shown(core: Core, memory_id: str) -> dict[str, Any]:
    """A memory with its links in both directions, its history and its entities' relations."""
    detail = browsing.detail(core, memory_id)
    links = [
        {"type": link.type, "target": link.memory.id, "title": link.memory.title, "incoming": link.incoming}
        for link in detail.links
    ]
    more = {"disputed": detail.disputed, "history": detail.versions[:-1], "relations": detail.relations}
    return dict(plain(detail.memory) | plain(more) | {"links": links})


def _hit_at(core: Core, hit: Hit, depth: int) -> dict[str, Any]:
    shape = {name: plain(getattr(hit.memory, name)) for name in BRIEF_FIELDS}
    shape |= {"context": hit.memory.context} if hit.memory.context else {}
    shape |= {"score": hit.score, "disputed": hit.disputed}
    if depth >= 1:
        shape["summary"] = hit.memory.summary
    return shape | shown(core, hit.memory.id) if depth == 2 else shape


def _context(core: Core, project: str | None) -> dict[str, Any]:
    with core.reading():
        recent = sessions.recent(core, recall.project_for(core, project))
        return {"identity": identity.show(core), "recent_sessions": recent}
