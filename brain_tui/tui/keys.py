"""Actions and their keys."""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

Run = TypeVar("Run")


class Action(NamedTuple, Generic[Run]):
    name: str
    """The action's name in the `[keys]` table of config."""
    keys: str
    title: str
    run: Run


_OTHER_KEYS = {
    *("left", "right", "delete", "backspace", "insert"),
    *(f"f{number}" for number in range(1, 13)),
    *(f"ctrl+{letter}" for letter in "abefgjklnorstvwxyz"),
}
_SHORT = {"escape": "esc", "down": "↓", "up": "↑", "pagedown": "pgdn", "pageup": "pgup"}
SCROLLS = {"detail_down": 3, "detail_up": -3}


def rows_moved(action: str, height: int) -> int:
    """How far an action moves the cursor of a list of that height; 0 for one that does not."""
    page, far = max(1, height // 2), 10**9
    return {"down": 1, "up": -1, "top": -far, "bottom": far, "page_down": page, "page_up": -page}.get(
        action, 0
    )


class Keys:
    """The default keys of some groups of actions, with the user's laid over them."""

    def __init__(self, groups: Mapping[str, tuple[Action[Any], ...]], remapped: Mapping[str, str]) -> None:
        self.groups, self.problems, chosen = groups, list[str](), {}
        actions = {action.name: action for group in groups.values() for action in group}
        known = _OTHER_KEYS | {key for action in actions.values() for key in action.keys.split()}
        for name, value in remapped.items():
            keys = [value] if value == "," else value.replace(",", " ").split()
            if name not in actions:
                self.problems.append(f"Config: keys.{name} is not an action; docs/keys.md lists them.")
            elif odd := [key for key in keys if len(key) > 1 and key not in known]:
                self.problems.append(f"Config: keys.{name}: {odd[0]!r} is not a key that terminals pass on.")
            else:
                chosen[name] = keys
        self._names = {
            key: a.name for a in actions.values() if a.name not in chosen for key in a.keys.split()
        }
        for name, keys in chosen.items():
            for key in keys:
                if loser := self._names.get(key):
                    self.problems.append(f"Config: keys.{name} takes {key!r} away from {loser}.")
                self._names[key] = name

    def action_for(self, key: str) -> str:
        """The name of a key's action; empty if it has none."""
        return self._names.get(key, "")

    def keys_of(self, name: str) -> list[str]:
        return [_SHORT.get(key, key) for key, action in self._names.items() if action == name]

    def __getitem__(self, name: str) -> str:
        """The key to show for an action. One with none is in the palette."""
        return next(iter(self.keys_of(name)), f":{name}")
