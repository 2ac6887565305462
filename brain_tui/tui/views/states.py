"""The top bar, and what an empty list says. Each state names the next key."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from brain_tui.brain import Brain
from brain_tui.model.results import FoundProject, count
from brain_tui.model.times import age
from brain_tui.tui.keys import Keys
from brain_tui.tui.reading import Discovery, Overview
from brain_tui.tui.views.text import KIND_STYLES, dotted, fit, literal, pairs


def short_path(path: Path | str) -> str:
    path = Path(path)
    return str(Path("~") / path.relative_to(Path.home())) if path.is_relative_to(Path.home()) else str(path)


def top_bar(brain: Brain, overview: Overview, busy: str, width: int) -> Text:
    left = Text.assemble((" brain", "heading"), (" · ", "muted"), fit(brain.path.name, 20).rstrip(), "   ")
    if busy:
        left.append(busy, "warning")
    elif session := overview.current:
        project = Text(f"● {fit(session.project or 'session', 20).rstrip()}", "success")
        left.append_text(dotted(project, age(session.started, brain.now()), f"{session.created} saved"))
    waiting: Counter[str] = Counter()
    for item in overview.queue:
        kind = item.kind if item.kind in ("conflict", "candidate") else "finding"
        waiting[kind] += len(item.memory_ids) if kind == "candidate" else 1
    parts = [Text(count(n, kind), KIND_STYLES.get(kind, "warning")) for kind, n in waiting.items()]
    while parts and left.cell_len + dotted(*parts).cell_len + 3 > width:
        parts.pop()
    right = dotted(*parts)
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len - 1), right)


def progress_text(stage: str, done: int, total: int) -> str:
    if not total:
        return f"{stage}…"
    filled = 12 * done // total
    return f"{stage} {'━' * filled}{'╌' * (12 - filled)} {100 * done // total}%"


def notice(message: str, *next_keys: tuple[str, str], style: str = "") -> RenderableType:
    keys = pairs(((key, Text(what, "muted")) for key, what in next_keys), "key")
    return Padding(Group(literal(message, style), keys), (0, 1))


def receipt(message: str, undo_key: str, notes: Sequence[str]) -> Text:
    text = literal(message, "success")
    if undo_key:
        text += Text.assemble((" · ", "muted"), (undo_key, "key"), (" to undo", "muted"))
    return Text(" ").join([text + "." if notes else text, *(literal(note, "muted") for note in notes)])


def no_memories(overview: Overview, query: str, problem: str, keys: Keys) -> RenderableType:
    if overview.failure:
        return notice(overview.failure, (keys["quit"], "quit"), style="error")
    if problem:
        return notice(problem, (keys["back"], "clear the filter"), style="warning")
    if overview.revision < 0:
        return notice("Loading…", style="muted")
    if query:
        widening = [] if "is:" in query else [("is:any", "in the filter also finds retired ones")]
        return notice("No memory matches this filter.", (keys["back"], "clear it"), *widening)
    if overview.found:
        return _welcome(overview.found, keys)
    retired = (f"{keys['filter']} is:any", "see the retired ones")
    return notice("No memory is live.", (keys["undo"], "undo"), (keys["new"], "write one"), retired)


def _welcome(found: Discovery, keys: Keys) -> RenderableType:
    others = [(keys["demo"], "look around a demo brain"), (keys["new"], "write a memory")]
    if not found.memories:
        message = "This brain is empty, and no agent memories were found on this computer."
        return notice(message, *others, (keys["import"], "import from a path"))
    total = count(found.memories, "memory")
    first = "follow their files; none changes until you act" if found.projects else "bring in a copy of them"
    offers = [(keys["open"], first), (keys["import"], "choose, or sync both ways"), *others]
    offered = pairs(((key, Text(what)) for key, what in offers), "key")
    return Padding(Group(Text(f"Your agents have {total} on this computer.", "bold"), "", offered), (0, 1))


def project_name(project: FoundProject) -> str:
    return project.name or "your own files"


def project_files(project: FoundProject, most: int) -> Text:
    top = Path(project.path)
    names = [
        str(path.relative_to(top)) if project.name and path.is_relative_to(top) else short_path(path)
        for path in map(Path, project.stores)
    ]
    more = f", and {len(names) - most:,} more" if len(names) > most else ""
    return literal(", ".join(names[:most]) + more, "muted")


def stores(found: Discovery) -> RenderableType:
    rows = [
        (f"{one.memories:,}", literal(f"{project_name(one)}\n") + project_files(one, 4))
        for one in found.projects
    ]
    rows += [
        (f"{store.count:,}", Text(store.format) + literal(f"\n{short_path(store.path)}", "muted"))
        for store in found.others
    ]
    return pairs(rows)
