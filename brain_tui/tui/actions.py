"""The one table behind the keys, the footer, the palette, the help screen and the key reference."""

from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec

from brain_tui.brain import Brain
from brain_tui.model.results import Changed
from brain_tui.model.vocabulary import Verdict
from brain_tui.tui import verbs
from brain_tui.tui.intents import Intent, Selection, ShowQuery
from brain_tui.tui.keys import SCROLLS, Action
from brain_tui.tui.panes import Panes
from brain_tui.tui.ui import Ui

P = ParamSpec("P")
Run = Callable[[Panes], Awaitable[Intent] | Intent]


def _verb(
    verb: Callable[[], Callable[Concatenate[Ui, Selection, P], Awaitable[Intent] | Intent]],
    *more: P.args,
    **named: P.kwargs,
) -> Run:
    return lambda panes: verb()(panes.ui, panes.selection(), *more, **named)


def _curate(method: Callable[[Brain], Callable[..., Changed]], verdict: Verdict | None = None) -> Run:
    return _verb(lambda: verbs.curating.apply, method, verdict)


def _move(action: str) -> Run:
    return lambda panes: panes.move(action)


def _open(panes: Panes) -> Intent:
    found = panes.memories.overview.found
    return (
        verbs.importing.follow(panes.ui, found)
        if found and found.memories and panes.leading is not panes.review
        else panes.open()
    )


def _copy(panes: Panes) -> Awaitable[Intent] | Intent:
    found = panes.overview.found
    if found and found.memories:
        return verbs.importing.copy(panes.ui, found)
    return verbs.exploring.copy(panes.ui, panes.selection())


GROUPS: dict[str, tuple[Action[Run], ...]] = {
    "Move": (
        Action("down", "j down", "Down", _move("down")),
        Action("up", "k up", "Up", _move("up")),
        Action("top", "g home", "First row", _move("top")),
        Action("bottom", "G end", "Last row", _move("bottom")),
        Action("page_down", "ctrl+d pagedown", "Half a page down", _move("page_down")),
        Action("page_up", "ctrl+u pageup", "Half a page up", _move("page_up")),
        Action(
            "detail_down", "J", "Scroll Detail down", lambda p: p.detail.pager.move(SCROLLS["detail_down"])
        ),
        Action("detail_up", "K", "Scroll Detail up", lambda p: p.detail.pager.move(SCROLLS["detail_up"])),
        Action("sessions", "1", "Sessions; again, Files", Panes.go_to_sessions),
        Action("memories", "2", "Go to Memories", lambda p: p.go(p.all[1])),
        Action("review", "3", "Go to Review", Panes.go_to_review),
        Action("detail", "4", "Detail, passage by passage", lambda p: p.go(p.all[3])),
        Action("next_pane", "tab", "Next pane", lambda p: p.cycle(1)),
        Action("previous_pane", "shift+tab", "Previous pane", lambda p: p.cycle(-1)),
        Action("enlarge", "+", "Enlarge the pane", Panes.enlarge),
    ),
    "Find": (
        Action("filter", "/", "Filter as you type", Panes.start_filter),
        Action("type_filter", "t", "Cycle the type filter", lambda p: p.memories.cycle_filter("type")),
        Action("tier_filter", "T", "Cycle the tier filter", lambda p: p.memories.cycle_filter("tier")),
        Action("order", "o", "Cycle the sort order", lambda p: p.memories.cycle_order()),
        Action("show_trash", "", "Show the trash", lambda p: ShowQuery("is:trashed")),
        Action("open", "enter", "Next depth, or open the row", _open),
        Action("deeper", "]", "Deeper", lambda p: p.set_depth(p.ui.preferences.depth + 1)),
        Action("shallower", "[", "Shallower", lambda p: p.set_depth(p.ui.preferences.depth - 1)),
        Action("back", "escape", "Back: marks, then filter", Panes.back),
    ),
    "Mark": (
        Action("mark", "space", "Mark, read on, or fold", Panes.mark),
        Action("mark_range", "v", "Mark a range", Panes.mark_range),
        Action("mark_all", "*", "Mark all matches, or like items", Panes.mark_all),
    ),
    "Curate": (
        Action("approve", "a", "Approve, or still true", _verb(lambda: verbs.curating.approve)),
        Action("check", "c", "Mark as checked", _curate(lambda b: b.check)),
        Action("reject", "r", "Reject", _curate(lambda b: b.reject, "reject")),
        Action("trash", "x", "Trash, restore, or cut a passage", _verb(lambda: verbs.curating.trash)),
        Action("archive", "A", "Archive, or restore", _verb(lambda: verbs.curating.archive)),
        Action("restore", "", "Restore what is retired", _curate(lambda b: b.restore)),
        Action("purge", "X", "Purge, or redact a secret", _verb(lambda: verbs.curating.purge)),
        Action("promote", "p", "Promote a tier", _curate(lambda b: b.promote, "promote")),
        Action("demote", "P", "Demote a tier", _curate(lambda b: b.demote)),
        Action("undo", "u", "Undo", _verb(lambda: verbs.curating.travel, lambda b: b.undo())),
        Action("redo", "U", "Redo", _verb(lambda: verbs.curating.travel, lambda b: b.redo())),
    ),
    "Write": (
        Action("new", "n", "New memory", _verb(lambda: verbs.forms.new)),
        Action("edit", "e", "Edit", _verb(lambda: verbs.forms.edit)),
        Action("editor", "E", "Edit in $EDITOR", _verb(lambda: verbs.editing.edit)),
        Action("move", "M", "Move it, or its section", _verb(lambda: verbs.moving.move)),
        Action("split", "|", "Split", _verb(lambda: verbs.moving.split)),
        Action("fields", "#", "Set tags, type, tier, project", _verb(lambda: verbs.forms.set_fields)),
        Action("links", "L", "Links and entities", _verb(lambda: verbs.exploring.links)),
        Action("versions", "V", "Versions", _verb(lambda: verbs.exploring.versions)),
        Action("copy", "y", "Copy the text", _copy),
    ),
    "Review": (
        Action("keep_old", "<", "Keep old", _verb(lambda: verbs.curating.keep, "old")),
        Action("keep_new", ">", "Keep new", _verb(lambda: verbs.curating.keep, "new")),
        Action("keep_both", "=", "Keep both, or dismiss", _verb(lambda: verbs.curating.keep, "both")),
        Action("merge", "m", "Merge", _verb(lambda: verbs.curating.merge)),
        Action("fix", "f", "Apply the fix", _verb(lambda: verbs.curating.fix)),
        Action("later", "z", "Later", Panes.postpone),
        Action("scan", "F", "Scan to find problems", _verb(lambda: verbs.reports.scan)),
        Action("verify", "O", "Verify against the code", _verb(lambda: verbs.models.verify)),
        Action(
            "second_opinion",
            "",
            "Ask a model for a second opinion",
            _verb(lambda: verbs.models.second_opinion),
        ),
        Action(
            "corrections", "", "Ask a model what you keep correcting", _verb(lambda: verbs.models.corrections)
        ),
    ),
    "Sessions": (
        Action("session_start", "s", "Start a session", _verb(lambda: verbs.sessions.start)),
        Action("session_end", "S", "End the session", _verb(lambda: verbs.sessions.end)),
        Action("identity", "i", "Edit the identities", _verb(lambda: verbs.sessions.edit_identity)),
        Action("briefing", "b", "What agents load; load less", _verb(lambda: verbs.agent_start.context)),
    ),
    "App": (
        Action("news", "w", "What changed, and your steps", _verb(lambda: verbs.reports.news)),
        Action("import", "I", "Import and sync", _verb(lambda: verbs.importing.choose)),
        Action("health", "H", "Health", _verb(lambda: verbs.reports.health)),
        Action("runs", "R", "Pipeline runs", _verb(lambda: verbs.reports.runs)),
        Action("demo", "D", "Open or leave the demo", _verb(lambda: verbs.general.demo)),
        Action("help", "?", "Help", _verb(lambda: verbs.general.show_help)),
        Action("palette", ": ctrl+p", "Palette, themes, brains", _verb(lambda: verbs.general.palette)),
        Action("quit", "q", "Quit", lambda p: p.ui.exit()),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
