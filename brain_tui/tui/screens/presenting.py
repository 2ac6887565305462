"""What the Detail pane, the captions and the footer say about the home screen's state."""

from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from brain_tui.model.errors import BrainError
from brain_tui.model.results import ReviewItem, count
from brain_tui.search.query import value_of
from brain_tui.tui.screens.panes import DETAIL, MEMORIES, REVIEW, SESSIONS
from brain_tui.tui.views import memory as memory_view
from brain_tui.tui.views import review as review_view
from brain_tui.tui.views import states
from brain_tui.tui.views.text import Hint, literal

if TYPE_CHECKING:
    from brain_tui.tui.screens.home import Home


def detail(home: "Home") -> tuple[str, RenderableType]:
    """The pane's caption and content."""
    panes, now, depth = home.panes, home.brain.now(), home.ui.preferences.depth
    if home.overview.is_blank and panes.leading == MEMORIES and home.found.memories:
        return "found on this computer", states.stores(home.found)
    try:
        if item := home.item:
            return item.kind, _item(home, item)
        if panes.leading == SESSIONS and (row := panes.sessions.current):
            plain = Text(f"{row.label}: {row.size:,} live.", "muted")
            return "session", memory_view.session(row.session, now) if row.session else plain
        if panes.leading == MEMORIES and (memory := panes.memories.current):
            if depth == 2:
                return "depth 2", memory_view.whole(home.brain.detail(memory.id), now, home.keys)
            disputed = memory.id in home.overview.disputed
            return f"depth {depth}", memory_view.brief(memory, depth, disputed, now, home.words, home.keys)
    except BrainError as error:
        return "", literal(str(error), "error")
    return "", ""


def _item(home: "Home", item: ReviewItem) -> RenderableType:
    brain = home.brain
    memories = [brain.show(memory_id) for memory_id in item.memory_ids[: review_view.SHOWN]]
    earlier = None
    if item.kind == "candidate" and not item.query:
        patched = [
            version for version in brain.history(memories[0].id) if version.reason in ("patched", "edited")
        ]
        vouched = [version for version in patched if version.status and "old" in item.verdicts]
        earlier = (vouched or patched)[-1].content if patched else None
    return review_view.item_view(item, memories, earlier, brain.now(), home.keys)


def captions(home: "Home") -> None:
    panes, view, table = home.panes, home.view, home.panes.memories
    about = [f"{field}: {value_of(view.query, field) or 'all'}" for field in ("type", "tier")]
    about += [f"by {view.order}"] * (view.order != "newest")
    position = f"{table.cursor + 1:,} of {len(table.items):,}" if table.items else ""
    if table.items and view.query and len(table.items) < home.overview.live:
        position += f" ({home.overview.live:,} live)"
    if marked := len(home.marks.ids(table)):
        hidden = f" ({home.marks.hidden:,} not shown)" if home.marks.hidden else ""
        position = f"{marked:,} marked{hidden} ─ {position}"
    queue = panes.review
    panes.caption(SESSIONS)
    panes.caption(MEMORIES, " ─ ".join(about), position)
    panes.caption(
        REVIEW,
        f"{len(queue.items):,}" if queue.items else "",
        f"{n:,} marked" if (n := len(home.marked_items)) else "",
    )


def no_memories(home: "Home") -> RenderableType:
    keys = home.keys
    if home.failure:
        return states.notice(home.failure, (keys["quit"], "quit"), style="error")
    if home.query_problem:
        return states.notice(home.query_problem, (keys["back"], "clear the filter"), style="warning")
    if home.overview.revision < 0:
        return states.notice("Loading…", style="muted")
    if home.view.query:
        widening = [] if "is:" in home.view.query else [("is:any", "in the filter also finds retired ones")]
        return states.notice("No memory matches this filter.", (keys["back"], "clear it"), *widening)
    if home.overview.is_blank:
        return states.welcome(home.found, keys)
    return states.notice(
        "No memory is live.",
        (keys["undo"], "undo"),
        (keys["new"], "write one"),
        (f"{keys['filter']} is:any", "see the retired ones"),
    )


def no_review(home: "Home") -> RenderableType:
    if home.overview.revision < 0 or home.overview.is_blank:
        return ""
    return states.notice("✓ Nothing to review", (home.keys["scan"], "scan again"), style="success")


def hints(home: "Home") -> list[Hint]:
    if home.is_filtering:
        return [("enter", "to the table"), ("tab", "complete"), ("↑ ↓", "move"), ("esc", "clear")]
    if item := home.item:
        marked = home.marked_items
        own = review_view.hints(marked[0] if marked else item, home.keys)
        if marked:
            own = [(home.keys["back"], f"unmark {len(marked):,}"), *own[:-1]]
        else:
            own.append((home.keys["mark_all"], "mark like items"))
    else:
        own = [(home.keys[name], label) for name, label in _pane_hints(home)]
    return [*own, (home.keys["undo"], "undo"), (home.keys["help"], "help")]


def _pane_hints(home: "Home") -> list[tuple[str, str]]:
    panes = home.panes
    session = ("session_end", "end session") if home.overview.current else ("session_start", "start session")
    if panes.current == DETAIL:
        return [("down", "scroll"), ("open", "depth"), ("enlarge", "enlarge"), ("back", "back")]
    if panes.leading == SESSIONS:
        chosen = panes.sessions.current
        editing = [("edit", "edit summary")] if chosen and chosen.session else []
        return [
            ("open", "its memories"),
            session,
            *editing,
            ("briefing", "briefing"),
            ("identity", "identity"),
        ]
    if panes.leading == REVIEW:
        return [("memories", "go to Memories"), ("scan", "scan"), ("health", "health"), ("quit", "quit")]
    clearing = [("back", "clear filter")] if home.view.query else []
    if not (memory := panes.memories.current):
        return [*clearing, ("new", "new"), ("import", "import"), session, ("quit", "quit")]
    trash = ("trash", "restore" if memory.state == "trashed" else "trash")
    if marked := len(home.marks.ids(panes.memories)):
        verbs = [("approve", "approve"), ("reject", "reject"), trash, ("fields", "set fields")]
        return [("back", f"unmark {marked:,}"), *verbs]
    waiting = [("review", f"review {count(len(panes.review.items), 'item')}")] if panes.review.items else []
    opening = [*clearing, ("mark_all", "mark all")] if clearing else [("filter", "filter"), *waiting]
    return [
        *opening,
        ("approve", "approve"),
        trash,
        ("edit", "edit"),
        ("open", "depth"),
        ("new", "new"),
        ("quit", "quit"),
    ]
