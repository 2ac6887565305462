"""The review queue: open findings, and the memories that wait for a look."""

from collections import Counter
from datetime import timedelta
from functools import lru_cache
from itertools import count as numbers
from operator import attrgetter
from pathlib import PurePath
from typing import NamedTuple

from brain_tui.curation.core import Core, building, findings, holding
from brain_tui.curation.review import evidence, kinds
from brain_tui.curation.review.kinds import KINDS, WAITING
from brain_tui.markdown.context import headline
from brain_tui.model.bookkeeping import DOCUMENT_FORMATS
from brain_tui.model.ids import digest, id_from
from brain_tui.model.memory import History, Memory, Version
from brain_tui.model.proofs import PROOF_LOST
from brain_tui.model.records import Finding
from brain_tui.model.results import count
from brain_tui.model.review import Offer, ReviewItem, counted
from brain_tui.model.sections import Section, store_at
from brain_tui.model.vocabulary import OF_WHOLE_FILES, RULES
from brain_tui.search.query import quote
from brain_tui.store.projection import RecordChanges, Timed

FOLD_ABOVE = 20


def items(core: Core, within: Section | None = None) -> list[ReviewItem]:
    """Conflicts, other findings, candidates, hunches; within each, fixes first, then the newest."""
    with core.reading() as now:
        every = core.projection(Queue).at(now).items(within)
    return [one for one in counted(every) if not one.lesson] if core.caller.agent else every


def earlier_text(core: Core, about: ReviewItem | Memory) -> str | None:
    """For a candidate whose text was changed, the text to compare it with."""
    if isinstance(about, ReviewItem) and (about.kind != "candidate" or about.query):
        return None
    with core.reading():
        version = _earlier(core, core.memory(about.id if isinstance(about, Memory) else about.memory_ids[0]))
    return version.content if version else None


def _earlier(core: Core, memory: Memory) -> Version | None:
    if memory.status != "candidate" or memory.author == "person":
        return None
    edits = (v for v in building.replaced_texts(core, memory.id)[::-1] if v.content != memory.content)
    return building.vouched_text(core, memory) or next(edits, None)


class Group(NamedTuple):
    """Memories of one kind and origin, which may fold into one item."""

    kind: str
    field: str
    value: str


class Queue(Timed):
    def __init__(self, core: Core) -> None:
        super().__init__(core.store.memories, core.store.findings, core.store.histories)
        self._core, self._store = core, core.store
        self._stale_after = timedelta(days=core.config.stale_days)

    def rebuild(self) -> None:
        memories, stored = self._store.memories.all(), self._store.findings.all()
        self._numbers, self.due = numbers(), {}
        self._order = dict(zip(map(attrgetter("id"), (*stored, *memories)), self._numbers, strict=False))
        self._found: dict[str, ReviewItem] = {}
        self._in_findings: Counter[str] = Counter()
        self._groups: dict[Group, dict[str, Memory]] = {}
        self._group_of: dict[str, Group] = {}
        self._hidden: set[str] = set()
        self._drawn: dict[Group, list[ReviewItem]] = {}
        self._rewritten = {history.id for history in self._store.histories.containing('"status"')}
        for finding in stored:
            self._place_finding(finding)
        self._place(memories)

    def apply(self, changes: RecordChanges) -> None:
        ids, concerned = set[str](), set[str]()
        for old, new in changes:
            record = new or old
            if isinstance(record, History):
                self._rewritten.add(record.id)
            elif not old:
                self._order[record.id] = next(self._numbers)
            if isinstance(record, Finding):
                concerned.add(record.id)
                ids.update(record.texts)
            else:
                concerned.update(finding.id for finding in findings.about(self._core, record.id))
                ids.add(record.id)
            for memory in (one for one in (old, new) if isinstance(one, Memory) and one.protected):
                self._drawn.pop(Group("candidate", "file", memory.source or ""), None)
        for name in concerned:
            if (item := self._found.pop(name, None)) and not (item.hunch or item.lesson):
                self._in_findings.subtract(item.memory_ids)
            if finding := self._store.findings.get(name):
                self._place_finding(finding)
                ids.update(finding.texts)
        for name in ids:
            self.due.pop(name, None)
            self._hidden.discard(name)
            if group := self._group_of.pop(name, None):
                del self._groups[group][name]
                self._drawn.pop(group, None)
        self._place(list(filter(None, map(self._store.memories.get, ids))))

    def _place_finding(self, finding: Finding) -> None:
        if found := kinds.still_open(self._core, finding, self.now):
            self._found[finding.id] = item = item_of(*found)
            self._in_findings.update(() if item.hunch or item.lesson else item.memory_ids)

    def _place(self, memories: list[Memory]) -> None:
        core, now, horizon = self._core, self.now, self.horizon
        stale_now, stale_then = now - self._stale_after, horizon - self._stale_after
        for memory in memories:
            # Time only ever makes a memory wait, so one that does not at the horizon does not now.
            if not (later := kinds.waits_as(memory, horizon, stale_then)):
                continue
            kind = later if later == "candidate" else kinds.waits_as(memory, now, stale_now)
            name = memory.id
            if kind != later:
                self.due[name] = memory
            if not kind:
                continue
            if kind == "candidate" and name in self._rewritten and building.vouched_text(core, memory):
                group = Group("rewritten", "id", name)
            else:
                group = _group(
                    kind, memory.author, memory.source if memory.imported else None, memory.source_format
                )
            self._groups.setdefault(group, {})[name], self._group_of[name] = memory, group
            self._drawn.pop(group, None)
            if self._in_findings.get(name) or (
                kind != "candidate" and findings.was_dismissed(core, KINDS[kind].name, memory)
            ):
                self._hidden.add(name)

    def items(self, within: Section | None) -> list[ReviewItem]:
        for group in self._groups:
            drawn = self._drawn.get(group)
            # The reason of a single unused memory tells its age.
            if drawn is None or (group.kind == "unused" and drawn and not drawn[0].query):
                self._drawn[group] = self._items_of(group)
        waiting = [item for drawn in self._drawn.values() for item in drawn]
        every = sorted(self._found.values(), key=lambda item: self._order[item.id])
        if within:
            is_whole = within.by == "project"
            every = [
                item
                for item in every
                if self._among(item, within)
                or (is_whole and (item.lesson or not item.memory_ids) and item.project == within.project)
                or (item.lesson and within.key in item.lesson.seen_in)
            ]
            waiting = [part for item in waiting if (part := self._narrowed(item, within))]
        every += sorted(waiting, key=lambda item: self._order[item.memory_ids[0]])
        every.sort(key=attrgetter("created"))
        every.reverse()
        return sorted(
            every, key=lambda item: (item.hunch, KINDS[item.variant].rank, not item.fixes, -item.sessions)
        )

    def _among(self, item: ReviewItem, section: Section) -> list[Memory]:
        memories = filter(None, map(self._store.memories.get, item.memory_ids))
        own = (memory for memory in memories if memory.project == section.project)
        held = own if section.by == "project" else holding.as_held(self._core, own)
        return list(filter(holding.test_for(self._core, section), held))

    def _narrowed(self, item: ReviewItem, section: Section) -> ReviewItem | None:
        """An item cut down to a section, so that a verdict on a folded item reaches nothing outside it."""
        if len(own := self._among(item, section)) in (0, len(item.memory_ids)):
            return item if own else None
        return _folded(self._group_of[own[0].id], own) if own[1:] else self._single(item.variant, own[0])

    def _items_of(self, group: Group) -> list[ReviewItem]:
        members, hidden = self._groups[group], self._hidden
        ids = sorted([name for name in members if name not in hidden], key=self._order.__getitem__)
        own = [members[name] for name in ids]
        unread = own if len(members) > FOLD_ABOVE else self._unread(group, own)
        folded = {memory.id for memory in unread} if unread[1:] else set()
        singles = [self._single(group.kind, memory) for memory in own if memory.id not in folded]
        return [_folded(group, unread), *singles] if folded else singles

    def _unread(self, group: Group, waiting: list[Memory]) -> list[Memory]:
        """The passages of a document that were there before any was approved."""
        if (group.kind, group.field) != ("candidate", "file"):
            return []
        read = self._core.group(self._store.memories, _source_if_read, group.value)
        begun = min((memory.confirmed or memory.updated for memory in read), default=None)
        return [memory for memory in waiting if not begun or (memory.imported or memory.created) < begun]

    def _single(self, key: str, memory: Memory) -> ReviewItem:
        if key == "candidate" and memory.id in self._store.histories and _earlier(self._core, memory):
            key = "changed"
        kind = KINDS[key]
        return ReviewItem(
            id=id_from(f"{kind.name} {memory.id}".encode()),
            kind=kind.name,
            variant=key,
            memory_ids=(memory.id,),
            reason=WAITING[key].reason(self._core, memory, self.now),
            created=memory.created,
            gist=headline(memory.context, memory.title),
            seen=digest(memory.content),
            project=memory.project,
            verdicts=tuple(kind.effects),
            offers=_offers(key, is_folded=False),
        )


def _source_if_read(memory: Memory) -> list[str]:
    return [memory.source] if memory.source and memory.protected else []


@lru_cache(maxsize=256)
def _group(kind: str, author: str | None, source: str | None, format: str | None) -> Group:
    if not source:
        return Group(kind, "author", author or "none")
    return Group(kind, "file" if format in DOCUMENT_FORMATS else "source", store_at(source, format))


@lru_cache
def _offers(key: str, *, is_folded: bool) -> tuple[Offer, ...]:
    offers, words = KINDS[key].offers, {"all": " all" if is_folded else ""}
    if is_folded:
        offers = (*offers[:2], Offer("open", None, "list them", "go through them in Memories"))
    return tuple(
        Offer(
            one.action, one.verdict, one.label.format_map(words), one.effect.format_map(words), one.needs_text
        )
        for one in offers
    )


def item_of(finding: Finding, memories: list[Memory]) -> ReviewItem:
    key, fixes = kinds.key_of(finding, memories), evidence.fixes(finding)
    names = (PurePath(place.path or "").name for place in finding.places)
    title = memories[0].title if memories else next(names, "")
    verdicts = kinds.verdicts_for(key, finding, memories, has_a_fix=bool(fixes))
    offers = tuple(one for one in _offers(key, is_folded=False) if one.verdict in (*verdicts, None))
    is_named_by_kind = finding.kind in RULES and not (finding.said_by or key in OF_WHOLE_FILES)
    if key == "duplicate":
        gist = f"{len(memories):,}× {title}" if finding.certain else f"≈ {title}"
    elif key in ("mirror", *OF_WHOLE_FILES) or finding.lesson:
        gist = finding.gist
    else:
        gist = f"{finding.gist} · {title}" if finding.gist else title
    return ReviewItem(
        id=finding.id,
        kind=KINDS[key].name,
        variant=key,
        memory_ids=tuple(memory.id for memory in memories),
        reason=finding.reason,
        created=finding.created,
        gist=gist,
        verdicts=verdicts,
        offers=(kinds.ASK_AGAIN, *offers) if finding.rule == PROOF_LOST else offers,
        focus=finding.focus,
        proposal=finding.proposal,
        certain=finding.certain,
        hunch=finding.hunch,
        project=next(filter(None, (memory.project for memory in memories)), finding.project),
        places=finding.places,
        evidence=finding.evidence,
        fixes=fixes if "fix" in verdicts else (),
        rule=finding.kind if is_named_by_kind else finding.rule,
        said_by=finding.said_by,
        lesson=finding.lesson,
        sessions=finding.lesson.sessions if finding.lesson else 0,
    )


def _folded(group: Group, memories: list[Memory]) -> ReviewItem:
    (key, field, value), ids, last = group, list(map(attrgetter("id"), memories)), memories[-1]
    kind, waiting = KINDS[key], WAITING[key]
    name = value if field == "author" else str(PurePath(*PurePath(value).parts[-2:]))
    if field == "file":
        is_nested = PurePath(value).parent.name in PurePath(last.scope or "").parts
        gist = f"{name if is_nested else PurePath(value).name}, {count(len(ids), 'passage')}"
    else:
        gist = f"{len(ids):,} from {last.source_format if field == 'source' else name}"
    return ReviewItem(
        id=id_from(f"{kind.name} {field, value}".encode()),
        kind=kind.name,
        variant=key,
        memory_ids=tuple(ids),
        reason=f"{count(len(ids), 'memory')} from {name} {waiting.what}",
        created=last.created,
        gist=gist,
        project=last.project if all(memory.project == last.project for memory in memories) else None,
        verdicts=tuple(verdict for verdict in kind.effects if verdict != "merge"),
        offers=_offers(key, is_folded=True),
        query=f"{waiting.query} {field}:{quote(name)}",
    )
