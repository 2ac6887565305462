"""The review queue: stored findings, and what follows from the memories and the clock."""

from collections import defaultdict
from datetime import datetime
from functools import lru_cache
from pathlib import PurePath

from brain_tui.curation.core import Core, building, findings
from brain_tui.curation.memories import browsing
from brain_tui.model.bookkeeping import DOCUMENT_FORMATS
from brain_tui.model.ids import digest, id_from
from brain_tui.model.memory import Memory, Version
from brain_tui.model.records import Finding, Proposal
from brain_tui.model.results import ReviewItem, count
from brain_tui.model.times import age
from brain_tui.search.query import quote
from brain_tui.text.context import headline

FOLD_ABOVE = 20
_AGEING = ("approve", "promote", "archive", "dismiss")
VERDICTS = {
    "conflict": ("old", "new", "both", "merge", "dismiss"),
    "secret": ("redact", "dismiss"),
    "duplicate": ("merge", "both", "old", "new", "dismiss"),
    "junk": (*_AGEING, "reject"),
    "expired": _AGEING,
    "stale": _AGEING,
    "candidate": ("approve", "reject", "merge", "dismiss"),
}
_FOLDED = {
    "candidate": ("status:candidate", "that no person has seen"),
    "junk": ("is:junk", "that look like junk"),
    "expired": ("is:expired", "that have expired"),
    "stale": ("is:stale", "that have not been confirmed or recalled for months"),
}


def items(core: Core) -> list[ReviewItem]:
    """Conflicts, then other findings, then candidates; newest first within each."""
    with core.reading() as now:
        stored = core.store.findings.all()
        found = [item for finding in stored if not finding.dismissed and (item := _item(core, finding, now))]
        covered = {memory_id for item in found for memory_id in item.memory_ids}
        waiting = _waiting(core, now)
        has_files = any(field == "file" for _, (field, _) in waiting)
        read = (
            {memory.source for memory in core.store.memories.all() if memory.protected}
            if has_files
            else set()
        )
        for (kind, origin), memories in waiting.items():
            left = [
                memory
                for memory in memories
                if memory.id not in covered
                and (kind == "candidate" or not findings.was_dismissed(core, kind, memory))
            ]
            is_unread = kind == "candidate" and origin[0] == "file" and origin[1] not in read
            if (is_unread or len(memories) > FOLD_ABOVE) and len(left) > 1:
                found.append(_folded(kind, origin, left))
            else:
                found += [_single(core, kind, memory, now) for memory in left]
    found.sort(key=lambda item: ({"conflict": 2, "candidate": 0}.get(item.kind, 1), item.created))
    return found[::-1]


def _item(core: Core, finding: Finding, now: datetime) -> ReviewItem | None:
    if not (memories := findings.members(core, finding, now)):
        return None
    gist, verdicts = finding.gist or memories[0].title, VERDICTS[finding.kind]
    if finding.kind == "duplicate":
        gist = f"{f'{len(memories):,}×' if finding.certain else '≈'} {memories[0].title}"
    elif finding.gist:
        gist += f" · {memories[0].title}"
    if finding.proposal and finding.proposal.action == "forget":
        verdicts = ("old", "new", "dismiss")
    elif finding.proposal and finding.proposal.folder and is_back(memories[0], finding.proposal):
        verdicts = ("old", "new")
    return ReviewItem(
        id=finding.id,
        kind=finding.kind,
        memory_ids=tuple(memory.id for memory in memories),
        reason=finding.reason,
        created=finding.created,
        gist=gist,
        verdicts=verdicts,
        focus=finding.focus,
        proposal=finding.proposal,
        certain=finding.certain,
    )


def is_back(memory: Memory, proposal: Proposal) -> bool:
    """Whether a file holds the very text that a person retired."""
    return not memory.in_use and proposal.fields.get("content") == memory.content


def replaced_text(core: Core, memory: Memory) -> Version | None:
    """The text that a person vouched for or wrote, if its file has another now."""
    versions = reversed(building.past_versions(core, memory.id)) if memory.status == "candidate" else ()
    return next((v for v in versions if v.status and v.content != memory.content), None)


Origin = tuple[str, str]


def _waiting(core: Core, now: datetime) -> dict[tuple[str, Origin], list[Memory]]:
    """Each memory waits for one reason, the most pressing."""
    is_stale = browsing.stale_test(core, now)
    changed = core.derived("changed by their files", [core.store.histories], lambda: _changed_by_files(core))
    groups = defaultdict(list)
    for memory in core.store.memories.all():
        if memory.state != "active" or memory.status == "rejected":
            continue
        if memory.ttl_days and not memory.is_live(now):
            kind = "expired"
        elif memory.held:
            kind = "junk"
        elif is_stale(memory):
            kind = "stale"
        elif memory.status == "candidate":
            kind = "candidate"
        else:
            continue
        origin = _origin(memory.author, memory.source if memory.imported else None, memory.source_format)
        is_alone = memory.id in changed and kind == "candidate" and replaced_text(core, memory)
        groups[kind, ("id", memory.id) if is_alone else origin].append(memory)
    return groups


def _changed_by_files(core: Core) -> set[str]:
    return {history.id for history in core.store.histories.containing('"status"')}


@lru_cache(maxsize=256)
def _origin(author: str | None, source: str | None, format: str | None) -> Origin:
    if not source:
        return "author", author or "none"
    if format in DOCUMENT_FORMATS:
        return "file", source
    if source.endswith(".md") and format != "amem-markdown":
        return "source", source[: max(source.rfind("/"), source.rfind("\\"), 0)] or source
    return "source", source


def _folded(kind: str, origin: Origin, memories: list[Memory]) -> ReviewItem:
    field, value = origin
    name = value if field == "author" else str(PurePath(*PurePath(value).parts[-2:]))
    query, what = _FOLDED[kind]
    return ReviewItem(
        id=id_from(f"{kind} {origin}".encode()),
        kind=kind,
        memory_ids=tuple(memory.id for memory in memories),
        reason=f"{count(len(memories), 'memory')} from {name} {what}",
        created=memories[-1].created,
        gist=f"{len(memories):,} from {memories[0].source_format if field == 'source' else name}",
        verdicts=tuple(verdict for verdict in VERDICTS[kind] if verdict != "merge"),
        query=f"{query} {field}:{quote(name)}",
    )


def _single(core: Core, kind: str, memory: Memory, now: datetime) -> ReviewItem:
    if kind == "junk":
        reason = f"{memory.held} Agents are not given it."
    elif kind == "expired":
        reason = f"It was to last {count(memory.ttl_days or 0, 'day')}, and no longer reaches agents"
    elif kind == "stale":
        reason = f"Not confirmed or recalled for {age(memory.last_sign_of_life, now)}"
    elif any(version.reason == "patched" for version in building.past_versions(core, memory.id)):
        reason = f"Changed by {memory.author}; no person has seen it"
    elif memory.imported:
        reason = f"Imported from {memory.source_format or 'a file'}; no person has seen it"
    else:
        reason = f"Saved by {memory.author or 'an agent'}; no person has seen it"
    return ReviewItem(
        id=id_from(f"{kind} {memory.id}".encode()),
        kind=kind,
        memory_ids=(memory.id,),
        reason=reason,
        created=memory.created,
        gist=headline(memory.context, memory.title),
        seen=digest(memory.content),
        verdicts=VERDICTS[kind] + (("old",) if kind == "candidate" and replaced_text(core, memory) else ()),
    )
