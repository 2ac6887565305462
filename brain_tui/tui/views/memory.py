"""A memory or a document in the Detail pane."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import PurePath

from rich.console import Group, RenderableType
from rich.text import Text

from brain_tui.markdown.context import forbids, headline
from brain_tui.model.bookkeeping import LOADED_FORMATS, PROCEDURE_FORMATS
from brain_tui.model.memory import Memory
from brain_tui.model.results import Detail, Reason, count
from brain_tui.model.sections import Section, document_of, store_of
from brain_tui.model.times import ago, local
from brain_tui.text.literal import one_line
from brain_tui.tui.keys import Keys
from brain_tui.tui.overview import Overview
from brain_tui.tui.views.formatting import (
    TYPE_STYLES,
    dotted,
    fit,
    highlighted,
    literal,
    pairs,
    short_number,
    short_path,
)
from brain_tui.tui.views.markdown import inline, rendered
from brain_tui.tui.views.page import GAP, Page, Piece
from brain_tui.tui.views.passages import Highlights, signed, texts_of
from brain_tui.tui.views.proofs import MARKS
from brain_tui.tui.views.rows import SIGNS

_PLAIN_FIELDS = (
    "scope",
    "subtype",
    "repo",
    "branch",
    "task_key",
    "episode_id",
    "workstream_key",
    "superseded_by",
)
_SUMMARY_LINES = 3
_FIRST_PROOF = 5
"""The pieces up to the end of a first proof, for which the layout makes room."""
_USUAL = {"kind": "fact", "category": "engineering", "domain": "software_engineering"}


def badges(memory: Memory, disputed: bool, now: datetime) -> Text:
    glyph, style = SIGNS[memory.status]
    end, verified = memory.expires, memory.verified
    return dotted(
        Text(memory.type, TYPE_STYLES[memory.type]),
        memory.tier,
        Text(f"{glyph} {memory.status}", style),
        Text(f"{MARKS[verified][0]} {verified}", MARKS[verified][1]) if verified else None,
        Text("! disputed", "error") if disputed else None,
        Text(memory.state, "warning") if memory.state != "active" else None,
        Text("held as junk", "warning") if memory.held else None,
        f"{'expires' if end > now else 'expired'} {local(end)[:10]}" if end else None,
        Text("a copy", "warning") if is_a_copy(memory) else None,
    )


def is_a_copy(memory: Memory) -> bool:
    """Whether the memory is a copy from a file that agents load, so that a change does not reach them."""
    is_loose = memory.imported and memory.in_use and not memory.synced
    return bool(is_loose) and memory.source_format in LOADED_FORMATS


def _numbers(memory: Memory) -> Text:
    tags = " ".join(f"#{tag}" for tag in memory.tags[:30])
    return dotted(memory.id, f"importance {memory.importance}", f"confidence {memory.confidence:g}", tags)


def provenance(memory: Memory, now: datetime) -> list[str]:
    return [part for part in (memory.author, ago(memory.created, now)) if part]


def place(memory: Memory, line: int | None = None, folders: int = 0) -> list[Text]:
    """The line above a text that names its file and the headings that it stands under."""
    name = "/".join(PurePath(memory.source or "").parts[-1 - folders :]) if store_of(memory) else ""
    line = line or memory.line
    file = literal(f"{name}:{line}" if line else name, "secondary") if name else None
    context = (
        literal(memory.context, "warning" if forbids(memory.context) else "muted") if memory.context else None
    )
    return [dotted(file, context)] if file or context else []


def name_of(memory: Memory) -> str:
    """A memory's file and headings, else its id."""
    return next((line.plain for line in place(memory)), memory.id)


def title(memory: Memory, words: Sequence[str] = ()) -> Text:
    return highlighted(Text(one_line(memory.title), "bold", no_wrap=True, overflow="ellipsis"), words)


def preview(memory: Memory, disputed: bool, now: datetime) -> Group:
    heading = [title(memory)] if memory.has_own_title else []
    return Group(*heading, *place(memory), rendered(memory.summary), "", badges(memory, disputed, now))


def page(
    memory: Memory,
    depth: int,
    highlights: Highlights,
    about: Sequence[RenderableType],
    keys: Keys,
    cited: Sequence[RenderableType] = (),
) -> Page:
    """A memory's page at a depth. `about` starts with the badges, which go above a long text.

    `cited` are its proofs, which follow the text.
    """
    lines = sum(1 for line in memory.content.split("\n") if line.strip())
    is_long = memory.has_own_title or lines > _SUMMARY_LINES
    if depth == 0:
        name = highlighted(literal(headline(memory.context, memory.title), "bold"), highlights.words)
        pieces = [Piece(name, memory.id), GAP, *map(Piece, about)]
        return Page("depth 0", pieces, memories=[memory], subject=memory.id)
    pieces = texts_of([memory], {memory.id: highlights})
    point = signed(pieces) or range(len(pieces) + len(cited[:_FIRST_PROOF]))
    if depth == 1 and lines > _SUMMARY_LINES and highlights.before is None:
        pieces = texts_of([memory.but(content=memory.summary)], {memory.id: highlights})
        more = count(lines - _SUMMARY_LINES, "more line")
        pieces.append(Piece(Text.assemble((f"… {more}: ", "muted"), (keys["deeper"], "key"))))
        point = range(len(pieces))
    head = (
        [title(memory, highlights.words)] if memory.has_own_title or (is_long and highlights.before) else []
    )
    return Page(
        f"depth {depth}",
        [*pieces, GAP, *map(Piece, (*cited, *about[is_long:]))],
        Group(*head, about[0]) if is_long else "",
        point=point,
        memories=[memory],
        subject=(memory.id, highlights.before and memory.content),
    )


def document(
    memories: Sequence[Memory], overview: Overview, current: Memory | None = None, *, cites: bool = False
) -> Page:
    """A whole note or document, or some notes, for the passage cursor."""
    pieces = texts_of(memories, {}, Highlights(cites=cites))
    tokens = overview.size_of(Section(memories[0].project, "file", document_of(memories[0]) or "")).tokens
    own = [at for at, piece in enumerate(pieces) if current and piece.memory_id == current.id]
    point = range(own[0], own[-1] + 1) if own else range(0)
    return Page(
        "", pieces, size_of(memories, tokens), point=point, memories=memories, subject=subject_of(memories)
    )


def subject_of(memories: Sequence[Memory]) -> str | None:
    first = memories[0]
    return store_of(first) if memories[1:] or document_of(first) else first.id


def size_of(memories: Sequence[Memory], tokens: int) -> Text:
    first = memories[0]
    return dotted(
        count(len(memories), "passage" if document_of(first) else "memory"),
        f"{short_number(tokens or sum(memory.tokens for memory in memories))} tokens",
        Text("a copy; changes here do not reach the file", "warning") if is_a_copy(first) else None,
    )


def _loads(memory: Memory) -> list[Text]:
    if not (when := memory.loads):
        return []
    clients = ", ".join(client for client, its in (memory.loading or {}).items() if its == when and client)
    is_listed = memory.source_format in PROCEDURE_FORMATS
    said = {
        "always": "Loaded at the start of each session",
        "paths": f"Loaded for work on {memory.scope}",
        "demand": "Its description is loaded at the start, and its text on use"
        if is_listed
        else "Loaded on demand",
        "never": "Never loaded: it is past a cut, excluded, overridden, or in a file that is not read",
    }
    text = f"{said[when]} ({clients})" if clients else said[when]
    return [literal(text, "warning" if when == "never" else "muted")]


def about(memory: Memory, depth: int, disputed: bool, now: datetime) -> list[RenderableType]:
    """The lines about a memory at depths 0 and 1."""
    more = [dotted(memory.project or "global", *provenance(memory, now))] if depth else []
    return [badges(memory, disputed, now), *(_loads(memory) if depth else ()), *more, _numbers(memory)]


def reasons(why: Reason, memory: Memory, now: datetime) -> Iterator[Text]:
    """The person's words that led to a memory, or to its change if it is older than those words."""
    was_there = memory.created < why.at - timedelta(hours=1)
    named = [] if was_there else [("Why it exists", why)]
    named += [("Why it changed", why.change or why)] if was_there or why.change else []
    for heading, one in named:
        when = f"  you said, before {one.client} wrote it · {ago(one.at, now)}"
        yield Text.assemble((heading, "heading"), (when, "muted"))
        yield literal(f"“{one.words}”", "italic")


def all_about(
    detail: Detail, why: Reason | None, effects: Sequence[str], now: datetime, keys: Keys
) -> list[RenderableType]:
    """All that is known about a memory, for depth 2."""
    memory = detail.memory
    used = f"stated {count(memory.frequency, 'time')}, recalled {count(memory.recalls, 'time')}"
    if memory.recalled:
        used += f" in {count(memory.recall_sessions, 'session')}, last {ago(memory.recalled, now)}"
    facts: list[tuple[str, str | Text | None]] = [
        ("project", memory.project or "global"),
        ("created", dotted(local(memory.created), memory.author, memory.method, style="")),
        ("updated", local(memory.updated) if memory.updated != memory.created else None),
        ("session", memory.session),
        ("source", memory.source and short_path(memory.source)),
        ("use", used),
        (
            "entities",
            ", ".join(f"{name} (person)" if name in memory.people else name for name in memory.entities),
        ),
        *((name.replace("_", " "), getattr(memory, name)) for name in _PLAIN_FIELDS),
        *((name, getattr(memory, name)) for name, usual in _USUAL.items() if getattr(memory, name) != usual),
        *((key, str(value)[:500]) for key, value in list(memory.metadata.items())[:40]),
    ]
    last = detail.versions[-1] if detail.versions[1:] else None
    parts: list[RenderableType] = [badges(memory, detail.disputed, now), *_loads(memory)]
    is_by_its_file = not memory.author or (memory.source or "").endswith(memory.author)
    who = "in its file" if is_by_its_file else f"by {memory.author}"
    parts += [dotted(f"Last changed {who}", ago(last.at, now))] if last else []
    parts += ["", *reasons(why, memory, now)] if why else []
    parts += ["", Text("Before and after", "heading"), *map(inline, effects)] if effects else []
    parts += ["", pairs(facts), _numbers(memory)]
    links = [(("← " if link.incoming else "→ ") + link.type, link.memory.title) for link in detail.links[:20]]
    links += [(edge.subject, f"{edge.type} {edge.object}") for edge in detail.relations[:20]]
    versions = [
        (local(version.at), fit(version.content, 200).rstrip()) for version in detail.versions[:-1][-10:]
    ]
    for heading, rows, key in (("Links", links, "links"), ("Earlier versions", versions, "versions")):
        if rows:
            parts += [
                "",
                Text.assemble((heading, "heading"), "  ", (keys[key], "key"), (" opens", "muted")),
                pairs(rows),
            ]
    return parts
