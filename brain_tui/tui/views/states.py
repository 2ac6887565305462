"""The top bar, and what an empty list says. Each state names the next key."""

from collections import Counter
from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from brain_tui.brain import Brain
from brain_tui.model.results import count
from brain_tui.model.times import age
from brain_tui.tui.keys import Keys
from brain_tui.tui.reading import Overview
from brain_tui.tui.views import welcome
from brain_tui.tui.views.text import KIND_STYLES, dotted, fit, literal, notice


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
        return welcome.offer(overview.found, keys)
    retired = (f"{keys['filter']} is:any", "see the retired ones")
    return notice("No memory is live.", (keys["undo"], "undo"), (keys["new"], "write one"), retired)
