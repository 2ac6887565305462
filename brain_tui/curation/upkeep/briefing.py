"""What a starting session is told."""

from operator import attrgetter

from brain_tui.curation import sessions
from brain_tui.curation.core import Core, findings, policy
from brain_tui.curation.sessions import identity
from brain_tui.curation.upkeep import health
from brain_tui.model.memory import Memory
from brain_tui.model.results import Briefing, Started, count
from brain_tui.model.vocabulary import TIER_WEIGHTS
from brain_tui.text import quoting

BUDGET = 8_000
"""UTF-8 bytes. Past about 10,000 characters a client gives the model a stub instead."""
_FOOTER_ROOM = 120
_PREAMBLE_SHARE = 0.6
_MUST_KNOW = 8
_ABOVE_ANY_SCORE = 100
_CONSIDERED = 500
_LOADS_FOLDERS = {"claude-code": "claude-memory"}


def _worth(memory: Memory) -> float:
    use = 1 + min(memory.frequency + memory.recalls, 20) / 100
    trust = (1.25 if memory.protected else 1) * (0.5 + memory.confidence / 2)
    score = memory.importance * TIER_WEIGHTS[memory.tier] * trust * use
    return score + _ABOVE_ANY_SCORE if memory.importance >= _MUST_KNOW else score


def _best(memories: list[Memory]) -> list[Memory]:
    """The worthiest first, and of equal ones the newer."""
    by_age = sorted(memories, key=attrgetter("created"))
    return sorted(by_age, key=_worth)[::-1][:_CONSIDERED]


def _loaded_by(core: Core, client: str | None) -> set[str]:
    """The ids of the memories that this client reads from synced files by itself."""
    wanted = _LOADS_FOLDERS.get(client or "")
    every = core.store.folders.all()
    folders = [one for one in every if client in one.clients or (one.format == wanted and not one.followed)]
    return {memory_id for folder in folders for memory_id in folder.memory_ids}


def brief(core: Core, project: str | None, client: str | None = None) -> Briefing:
    with core.reading() as now:
        visible = policy.reaches_agents(core.config, now)
        ours = [m for m in core.store.memories.all() if m.project in (project, None) and visible(m)]
        loaded, disputed = _loaded_by(core, client), findings.disputed_ids(core, now)
        unseen = [memory for memory in ours if memory.id not in loaded] if loaded else ours
        ranked = _best(unseen)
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
