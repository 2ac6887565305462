"""What a starting session is told."""

from collections import Counter
from operator import attrgetter
from typing import TYPE_CHECKING, Literal

from brain_tui.curation import sessions
from brain_tui.curation.core import Core, findings, policy, projects
from brain_tui.curation.sessions import identity, loaded
from brain_tui.curation.upkeep import health
from brain_tui.model import fields
from brain_tui.model.memory import Memory, tokens_in
from brain_tui.model.reports import Briefing, Context, LoadedFile, Started
from brain_tui.model.results import count
from brain_tui.model.vocabulary import TIER_WEIGHTS
from brain_tui.text import quoting
from brain_tui.text.secrets import redact

if TYPE_CHECKING:
    from brain_tui.sources.loading import Loaded

BUDGET = 8_000
"""UTF-8 bytes. Past about 10,000 characters a client gives the model a stub instead."""
_FOOTER_ROOM = 120
_PREAMBLE_SHARE = 0.6
_MUST_KNOW = 8
_ABOVE_ANY_SCORE = 100
_CONSIDERED = 500


def _worth(memory: Memory) -> float:
    use = 1 + min(memory.frequency + memory.recalls, 20) / 100
    trust = (1.25 if memory.protected else 1) * (0.5 + memory.confidence / 2)
    score = memory.importance * TIER_WEIGHTS[memory.tier] * trust * use
    return score + _ABOVE_ANY_SCORE if memory.importance >= _MUST_KNOW else score


def _best(memories: list[Memory]) -> list[Memory]:
    """The worthiest memories, best first, and the newer first among equals."""
    by_age = sorted(memories, key=attrgetter("created"))
    return sorted(by_age, key=_worth)[::-1][:_CONSIDERED]


def _ranked(memories: list[Memory], known: loaded.ClientStart | None) -> list[Memory]:
    """The memories by worth. Notes that the client can look up come last, unless approved or important."""
    if not known:
        return _best(memories)
    later = {
        m.id for m in memories if m.importance < _MUST_KNOW and not m.protected and known.has_a_line_for(m)
    }
    return _best([m for m in memories if m.id not in later]) + _best([m for m in memories if m.id in later])


def brief(core: Core, project: str | None, client: str | None) -> Briefing:
    with core.reading() as now:
        visible = policy.reaches_agents(core.config, now)
        ours = [m for m in core.store.memories.all() if m.project in (project, None) and visible(m)]
        ours = list(filter(projects.is_for_this_checkout(core), ours))
        known = loaded.ClientStart(core, project, client) if client else None
        unseen, disputed = known.lacking(ours) if known else ours, findings.disputed_ids(core, now)
        ranked = _ranked(unseen, known)
        who = identity.show(core)
        about = [
            f"About the {label}: {quoting.quote(who[key])}"
            for key, label in (("ai", "assistant"), ("user", "user"))
            if who[key]
        ]
        about += [
            f"Earlier session, {session.started:%Y-%m-%d}: {quoting.quote(session.summary)}"
            for session in sessions.recent(core, project)
        ]
    subject = f"Project {quoting.quote(project[:200])} has" if project else "The store has"
    candidates = sum(memory.status == "candidate" for memory in ours)
    counts = f"{subject} {count(len(ours), 'live memory')}, {candidates:,} not yet reviewed by a person."
    preamble = quoting.fitting(about, int(BUDGET * _PREAMBLE_SHARE))
    lines = [quoting.OPENING, *preamble.values(), counts]
    room = BUDGET - _FOOTER_ROOM - len("\n".join(lines).encode())
    chosen = quoting.fitting((quoting.fact_line(m, disputed=m.id in disputed) for m in ranked), room)
    lines += chosen.values()
    left_out, long_notes = len(unseen) - len(chosen), len(about) - len(preamble)
    if left_out or long_notes:
        also = f" and {count(long_notes, 'long note')}" if long_notes else ""
        lines.append(
            f"Left out for lack of room: {count(left_out, 'memory')}{also}. The recall tool finds more."
        )
    text = "\n".join(lines)
    return Briefing(text, [ranked[number] for number in chosen], left_out, len(text.encode()), BUDGET)


def context(core: Core, project: str | None, client: str) -> Context:
    from brain_tui.sources.known_places import LOADING_CLIENTS

    client, here = fields.choice(LOADING_CLIENTS, client, "client"), projects.working_project(core)
    project = project or here
    if project != here:
        projects.require_known(core, project)
    start = loaded.start_in(core, project)
    briefing, is_briefed = tokens_in(brief(core, project, client).text), loaded.is_connected(core, client)
    files = [
        _described(one) for one in (*start.files(client), *start.on_demand(client), *start.procedures(client))
    ]
    total = loaded.tokens_at(start, client) + (briefing if is_briefed else 0)
    return Context(project, client, files, briefing, is_briefed, total)


def _described(file: "Loaded") -> LoadedFile:
    when: Literal["start", "demand"] = "start" if file.when == "always" else "demand"
    sections = _sections_of(redact(file.text)[0]) if when == "start" else {}
    return LoadedFile(
        str(file.path),
        when,
        tokens_in(file.text),
        file.cut_from_line,
        redact(file.whole)[0],
        tokens_in(file.listing),
        sections,
    )


def _sections_of(text: str) -> dict[str, int]:
    """The tokens under each heading of the highest level that has several, the largest first."""
    from brain_tui.markdown.document import Document

    document, sizes = Document(text), Counter[str]()
    headings = [document.heading(at) for at, block in enumerate(document.top_blocks) if block.level]
    level = min(
        (level for level, times in Counter(one.level for one in headings).items() if times > 1), default=0
    )
    for one in (one for one in headings if one.level == level):
        sizes[one.text] += tokens_in("".join(document.lines[one.start : one.until]))
    return dict(sizes.most_common())


def start_session(core: Core, project: str | None, session_id: str | None) -> Started:
    session, resumed = sessions.start(core, project, session_id)
    with core.reading():
        return Started(
            session=session,
            resumed=resumed,
            identity=identity.show(core),
            recent_sessions=sessions.recent(core, session.project),
            stats=health.stats(core),
            briefing=brief(core, session.project, core.caller.agent),
        )
