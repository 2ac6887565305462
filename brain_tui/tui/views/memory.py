"""A memory or a session in the Detail pane."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import PurePath

from rich.console import Group, RenderableType
from rich.text import Text

from brain_tui.model.memory import Memory
from brain_tui.model.records import Session
from brain_tui.model.results import Detail, count
from brain_tui.model.times import ago, local
from brain_tui.text.context import forbids
from brain_tui.text.literal import one_line
from brain_tui.tui.keys import Keys
from brain_tui.tui.views.rows import SIGNS
from brain_tui.tui.views.text import TYPE_STYLES, dotted, fit, highlighted, literal, pairs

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
_USUAL = {"kind": "fact", "category": "engineering", "domain": "software_engineering"}


def _badges(memory: Memory, disputed: bool) -> Text:
    glyph, style = SIGNS[memory.status]
    return dotted(
        Text(memory.type, TYPE_STYLES[memory.type]),
        memory.tier,
        Text(f"{glyph} {memory.status}", style),
        Text("! disputed", "error") if disputed else None,
        Text(memory.state, "warning") if memory.state != "active" else None,
        Text("held as junk", "warning") if memory.held else None,
        f"importance {memory.importance}",
        f"confidence {memory.confidence:g}",
    )


def _tags(memory: Memory) -> Text:
    return dotted(memory.id, " ".join(f"#{tag}" for tag in memory.tags[:30]))


def provenance(memory: Memory, now: datetime) -> list[str]:
    who = memory.source_format if memory.imported and not memory.author else memory.author
    return [part for part in (who, ago(memory.created, now)) if part]


def place(memory: Memory) -> list[Text]:
    """The line above a text that names its file and the headings that it stands under."""
    name = PurePath(memory.source or "").name if memory.synced or memory.line else ""
    file = f"{name}:{memory.line}" if memory.line else name
    context = (
        literal(memory.context, "warning" if forbids(memory.context) else "secondary")
        if memory.context
        else None
    )
    return [dotted(file, context)] if file or context else []


def brief(
    memory: Memory, depth: int, disputed: bool, now: datetime, words: Sequence[str], keys: Keys
) -> Group:
    """Depths 0 and 1."""
    parts: list[RenderableType] = [*place(memory)]
    if depth == 0 or memory.has_own_title:
        parts.append(highlighted(literal(memory.title, "bold"), words))
    if depth:
        parts.append(highlighted(literal(memory.summary), words))
        more = sum(1 for line in memory.content.split("\n") if line.strip()) - 3
        if more > 0:
            parts.append(Text.assemble((f"… {count(more, 'more line')}: ", "muted"), (keys["deeper"], "key")))
    parts += ["", _badges(memory, disputed)]
    if depth:
        end = memory.expires
        expires = f"{'expires' if end > now else 'expired'} {local(end)[:10]}" if end else None
        parts.append(dotted(memory.project or "global", *provenance(memory, now), expires))
    return Group(*parts, _tags(memory))


def _markdown(text: str) -> RenderableType:
    from markdown_it import MarkdownIt
    from rich.markdown import Markdown

    plain = literal(text).plain
    drawn = Markdown("", code_theme="ansi_dark", hyperlinks=False)
    # Rich's own parser would swallow List<String> as HTML, and a line such as "[a]: b" as a reference.
    parser = (
        MarkdownIt("commonmark", {"html": False})
        .enable("table")
        .disable(["reference", "entity", "escape", "image"])
    )
    drawn.parsed = parser.parse(plain)
    for token in (child for block in drawn.parsed for child in block.children or ()):
        if token.type == "softbreak":
            token.type = "hardbreak"
        elif token.markup.startswith("_"):
            token.type, token.tag, token.nesting, token.content = "text", "", 0, token.markup  # __init__.py
    return drawn


def whole(detail: Detail, now: datetime, keys: Keys) -> Group:
    """Depth 2."""
    memory = detail.memory
    used = f"stated {count(memory.frequency, 'time')}, recalled {count(memory.recalls, 'time')}"
    if memory.recalled:
        used += f" in {count(memory.recall_sessions, 'session')}, last {ago(memory.recalled, now)}"
    facts: list[tuple[str, str | Text | None]] = [
        ("project", memory.project or "global"),
        ("created", dotted(local(memory.created), memory.author, memory.method, style="")),
        ("updated", local(memory.updated) if memory.updated != memory.created else None),
        ("expires", local(memory.expires) if memory.expires else None),
        ("session", memory.session),
        ("source", memory.source),
        ("use", used),
        (
            "entities",
            ", ".join(f"{name} (person)" if name in memory.people else name for name in memory.entities),
        ),
        *((name.replace("_", " "), getattr(memory, name)) for name in _PLAIN_FIELDS),
        *((name, getattr(memory, name)) for name, usual in _USUAL.items() if getattr(memory, name) != usual),
        *((key, str(value)[:500]) for key, value in list(memory.metadata.items())[:40]),
    ]
    parts: list[RenderableType] = [*place(memory)]
    if memory.has_own_title:
        parts.append(literal(memory.title, "bold"))
    parts += [
        _markdown(memory.content),
        "",
        _badges(memory, detail.disputed),
        _tags(memory),
        "",
        pairs(facts),
    ]
    links = [(("← " if link.incoming else "→ ") + link.type, link.memory.title) for link in detail.links[:20]]
    links += [(edge.subject, f"{edge.type} {edge.object}") for edge in detail.relations[:20]]
    versions = [
        (local(version.at), fit(version.content, 200).rstrip()) for version in detail.versions[:-1][-10:]
    ]
    for title, rows, key in (("Links", links, "links"), ("Earlier versions", versions, "versions")):
        if rows:
            parts += [
                "",
                Text.assemble((title, "heading"), "  ", (keys[key], "key"), (" opens", "muted")),
                pairs(rows),
            ]
    return Group(*parts)


def session(found: Session, now: datetime) -> Group:
    ended = local(found.ended) if found.ended else Text("still open", "success")
    facts: list[tuple[str, str | Text]] = [
        ("project", found.project or "none"),
        (
            "started",
            f"{local(found.started)} ({ago(found.started, now)}) by {one_line(found.agent or 'you')}",
        ),
        ("ended", ended),
        ("memories", f"{found.created:,} saved, {found.recalled:,} recalled"),
        ("id", found.id),
    ]
    return Group(
        literal(found.summary) if found.summary else Text("No summary yet.", "muted"), "", pairs(facts)
    )
