"""The one table behind the keys, the footer, the palette, the help screen and the key reference."""

from collections.abc import Mapping
from typing import NamedTuple


class Action(NamedTuple):
    name: str
    """What config calls it."""
    keys: str
    title: str
    verb: str
    """The module and function in `verbs`."""
    argument: object = None


GROUPS: dict[str, tuple[Action, ...]] = {
    "Move": (
        Action("down", "j down", "Down", "moving.step", 1),
        Action("up", "k up", "Up", "moving.step", -1),
        Action("top", "g home", "First row", "moving.step", -(10**9)),
        Action("bottom", "G end", "Last row", "moving.step", 10**9),
        Action("page_down", "ctrl+d pagedown", "Half a page down", "moving.page", 1),
        Action("page_up", "ctrl+u pageup", "Half a page up", "moving.page", -1),
        Action("detail_down", "J", "Scroll Detail down", "moving.scroll_detail", 3),
        Action("detail_up", "K", "Scroll Detail up", "moving.scroll_detail", -3),
        Action("sessions", "1", "Go to Sessions", "moving.focus", 0),
        Action("memories", "2", "Go to Memories", "moving.focus", 1),
        Action("review", "3", "Go to Review", "moving.focus", 2),
        Action("detail", "4", "Go to Detail", "moving.focus", 3),
        Action("next_pane", "tab", "Next pane", "moving.cycle_panes", 1),
        Action("previous_pane", "shift+tab", "Previous pane", "moving.cycle_panes", -1),
        Action("enlarge", "+", "Enlarge the pane", "moving.enlarge"),
    ),
    "Find": (
        Action("filter", "/", "Filter as you type", "finding.start_filter"),
        Action("type_filter", "t", "Cycle the type filter", "finding.cycle_filter", "type"),
        Action("tier_filter", "T", "Cycle the tier filter", "finding.cycle_filter", "tier"),
        Action("order", "o", "Cycle the sort order", "finding.cycle_order"),
        Action("show_trash", "", "Show the trash", "finding.show", "is:trashed"),
        Action("open", "enter", "Next depth, or open the row", "finding.open_row"),
        Action("deeper", "]", "Deeper", "finding.deepen", 1),
        Action("shallower", "[", "Shallower", "finding.deepen", -1),
        Action("back", "escape", "Back: marks, then filter", "finding.back"),
    ),
    "Mark": (
        Action("mark", "space", "Mark the row", "marking.toggle"),
        Action("mark_range", "v", "Mark a range", "marking.toggle_range"),
        Action("mark_all", "*", "Mark all matches, or like items", "marking.toggle_all"),
    ),
    "Curate": (
        Action("approve", "a", "Approve, or still true", "curating.judge", "approve"),
        Action("check", "c", "Mark as checked", "curating.judge", "check"),
        Action("reject", "r", "Reject", "curating.judge", "reject"),
        Action("trash", "x", "Trash, or restore", "curating.trash"),
        Action("archive", "A", "Archive", "curating.judge", "archive"),
        Action("restore", "", "Restore what is retired", "curating.restore"),
        Action("purge", "X", "Purge, or redact a secret", "curating.purge"),
        Action("promote", "p", "Promote a tier", "curating.judge", "promote"),
        Action("demote", "P", "Demote a tier", "curating.judge", "demote"),
        Action("undo", "u", "Undo", "curating.undo"),
        Action("redo", "U", "Redo", "curating.redo"),
    ),
    "Write": (
        Action("new", "n", "New memory", "writing.new"),
        Action("edit", "e", "Edit", "writing.edit"),
        Action("editor", "E", "Edit in $EDITOR", "writing.edit_outside"),
        Action("fields", "#", "Set tags, type, tier, project", "writing.set_fields"),
        Action("links", "L", "Links and entities", "exploring.links"),
        Action("versions", "V", "Versions", "exploring.versions"),
        Action("copy", "y", "Copy the text", "exploring.copy"),
    ),
    "Review": (
        Action("keep_old", "<", "Keep old", "settling.keep", "old"),
        Action("keep_new", ">", "Keep new", "settling.keep", "new"),
        Action("keep_both", "=", "Keep both, or dismiss", "settling.keep", "both"),
        Action("merge", "m", "Merge", "settling.merge"),
        Action("later", "z", "Later", "settling.later"),
        Action("scan", "F", "Scan to find problems", "overviews.scan"),
    ),
    "Sessions": (
        Action("session_start", "s", "Start a session", "sessions.start"),
        Action("session_end", "S", "End the session", "sessions.end"),
        Action("identity", "i", "Edit the identities", "sessions.edit_identity"),
        Action("briefing", "b", "Preview the briefing", "sessions.briefing"),
    ),
    "App": (
        Action("import", "I", "Import and sync", "importing.choose"),
        Action("health", "H", "Health", "overviews.health"),
        Action("runs", "R", "Pipeline runs", "overviews.runs"),
        Action("demo", "D", "Open or leave the demo", "general.demo"),
        Action("help", "?", "Help", "general.show_help"),
        Action("palette", ": ctrl+p", "Palette, themes, brains", "general.palette"),
        Action("quit", "q", "Quit", "general.leave"),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
_NAMED_KEYS = {key for action in ACTIONS.values() for key in action.keys.split()} | {
    *("left", "right", "delete", "backspace", "insert"),
    *(f"f{number}" for number in range(1, 13)),
    *(f"ctrl+{letter}" for letter in "abefgjklnorstvwxyz"),
}
_SHORT = {"escape": "esc", "down": "↓", "up": "↑", "pagedown": "pgdn", "pageup": "pgup"}


class Keymap:
    """The default keys, with the user's laid over them."""

    def __init__(self, remapped: Mapping[str, str]) -> None:
        self.problems: list[str] = []
        chosen = {}
        for name, value in remapped.items():
            keys = [value] if value == "," else value.replace(",", " ").split()
            if name not in ACTIONS:
                self.problems.append(f"Config: keys.{name} is not an action; docs/keys.md lists them.")
            elif odd := [key for key in keys if len(key) > 1 and key not in _NAMED_KEYS]:
                self.problems.append(f"Config: keys.{name}: {odd[0]!r} is not a key that terminals pass on.")
            else:
                chosen[name] = keys
        self._actions = {key: a for a in ACTIONS.values() if a.name not in chosen for key in a.keys.split()}
        for name, keys in chosen.items():
            for key in keys:
                if loser := self._actions.get(key):
                    self.problems.append(f"Config: keys.{name} takes {key!r} away from {loser.name}.")
                self._actions[key] = ACTIONS[name]

    def action_for(self, key: str) -> Action | None:
        return self._actions.get(key)

    def keys_of(self, name: str) -> list[str]:
        return [_SHORT.get(key, key) for key, action in self._actions.items() if action.name == name]

    def __getitem__(self, name: str) -> str:
        """The key to show for an action. One with none is in the palette."""
        return next(iter(self.keys_of(name)), f":{name}")
