"""Where each client keeps its settings, and which entries in them are ours."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from brain_tui.agents.clients import EVENTS, PROJECT_VARIABLE
from brain_tui.agents.connect import json_edit, toml_edit
from brain_tui.agents.connect.json_edit import Key
from brain_tui.agents.connect.launch import Launch, is_our_hook, runs_us
from brain_tui.model.json_text import without_comments
from brain_tui.sources.known_places import hooks_file

SERVER = "brain"
Place = tuple[Key, ...]
_TIMEOUTS = {
    "claude-code": {"start": 10, "prompt": 5, "end": 5},
    "codex": {"start": 10, "prompt": 5, "end": 3},
    "gemini": {"start": 10_000, "prompt": 5_000, "end": 5_000},
}
"""Gemini counts in milliseconds, and Codex allows the end of a session three seconds."""
_GRACE, _GRACE_MS = "mcp_optional_startup_grace_ms", 8_000
"""Codex waits for its servers about as long as ours takes to start, and then goes on without them."""


class Syntax(Protocol):
    def parse(self, text: str) -> Any: ...
    def put(self, text: str, path: Sequence[Key], value: object) -> str: ...
    def delete(self, text: str, path: Sequence[Key]) -> str: ...
    def render(self, value: dict[str, Any]) -> str: ...


@dataclass(frozen=True)
class SettingsFile:
    """A client's settings file. The methods take its text, and raise ValueError if that is not usable."""

    client: str
    path: Path
    servers_key: str | None = None
    holds_hooks: bool = False

    @property
    def syntax(self) -> Syntax:
        return toml_edit if self.path.suffix == ".toml" else json_edit

    def connected(self, text: str, launch: Launch) -> str:
        if self.servers_key:
            text = self._with_server(text, self.servers_key, launch)
            if self.client == "codex" and _GRACE not in self._read(text):
                text = self.syntax.put(text, [_GRACE], _GRACE_MS)
        if self.holds_hooks:
            if self.client == "cursor" and "version" not in self._read(text):
                text = self.syntax.put(text, ["version"], 1)
            for hook, event in EVENTS[self.client].items():
                text = self._with_hook(text, hook, event, launch)
        self._read(text)
        return text

    def disconnected(self, text: str) -> str:
        while place := next(self._our_places(self._read(text)), None):
            text = self._without(text, place)
        return text

    def is_blank(self, text: str) -> bool:
        """Whether the text holds no settings or comments, so that the file can be deleted."""
        if self.syntax is toml_edit or without_comments(text) != text:
            return not text.strip()
        return self._read(text) in ({}, {"version": 1} if self.client == "cursor" else {})

    def our_part(self, text: str) -> str:
        """The text of our entries alone. The rest of the file, and any `env` value, may be a secret."""
        settings, part = self._read(text), dict[str, Any]()
        for place in self._our_places(settings):
            entry = _at(settings, place)
            if place[0] == "hooks":
                shown = entry if self.client == "cursor" else {"hooks": [entry]}
                part.setdefault("hooks", {}).setdefault(place[1], []).append(shown)
            elif place == (_GRACE,):
                part[_GRACE] = entry
            else:
                shown = {key: value for key, value in entry.items() if key in ("command", "args")}
                if isinstance(entry.get("env"), dict):
                    shown["env"] = dict.fromkeys(entry["env"], "…")
                part[str(place[0])] = {SERVER: shown}
        return self.syntax.render(part) if part else ""

    def _read(self, text: str) -> dict[str, Any]:
        allows_comments = self.syntax is toml_edit or self.client == "gemini"
        settings = self.syntax.parse(text) if allows_comments or not text.strip() else json.loads(text)
        if not isinstance(settings, dict):
            raise ValueError("it does not hold an object")
        return settings

    def _our_places(self, settings: dict[str, Any]) -> Iterator[Place]:
        if self.servers_key and _is_our_server(_at(settings, (self.servers_key, SERVER))):
            if settings.get(_GRACE) == _GRACE_MS:
                yield (_GRACE,)
            yield self.servers_key, SERVER
        events = settings.get("hooks") if self.holds_hooks else None
        for event in events if isinstance(events, dict) else ():
            for outer in _items(settings, ("hooks", event)):
                for place in (outer, *_items(settings, (*outer, "hooks"))):
                    if is_our_hook(_at(settings, (*place, "command")), _at(settings, (*place, "args"))):
                        yield place

    def _with_server(self, text: str, key: str, launch: Launch) -> str:
        settings, place = self._read(text), (key, SERVER)
        command, *arguments = launch.words("mcp")
        # Cursor starts a user's servers outside the workspace, so it must be asked to name that.
        workspace = {PROJECT_VARIABLE: "${workspaceFolder}"} if self.client == "cursor" else {}
        environment = launch.environment | workspace
        wanted = {"command": command, "args": arguments}
        present = _expect(settings, (key,), dict).get(SERVER)
        if present is None:
            return self.syntax.put(text, place, wanted | {"env": environment} if environment else wanted)
        if not _is_our_server(present):
            raise ValueError(f"it already has another MCP server named {SERVER}; rename that one first")
        _expect(settings, (*place, "env"), dict)
        # One by one, so that whatever the user added to our entry stays.
        values: dict[Place, object] = {(*place, name): value for name, value in wanted.items()}
        values |= {(*place, "env", name): value for name, value in environment.items()}
        for inner, value in values.items():
            if _at(settings, inner) != value:
                text = self.syntax.put(text, inner, value)
        return text

    def _with_hook(self, text: str, hook: str, event: str, launch: Launch) -> str:
        settings, wanted = self._read(text), launch.hook_fields(hook, self.client)
        _expect(settings, ("hooks",), dict)
        others = _expect(settings, ("hooks", event), list)
        ours = [place for place in self._our_places(settings) if place[:2] == ("hooks", event)]
        if not ours:
            entry: dict[str, Any] = wanted
            if self.client != "cursor":
                entry = {"hooks": [{"type": "command", **entry, "timeout": _TIMEOUTS[self.client][hook]}]}
            return self.syntax.put(text, ("hooks", event, len(others)), entry)
        for place in reversed(ours[1:]):
            text = self._without(text, place)
        if "args" not in wanted and _at(settings, (*ours[0], "args")) is not None:
            text = self.syntax.delete(text, (*ours[0], "args"))
        for name, value in wanted.items():
            if _at(settings, (*ours[0], name)) != value:
                text = self.syntax.put(text, (*ours[0], name), value)
        return text

    def _without(self, text: str, place: Place) -> str:
        """The text without an entry, and without each object or list that this leaves empty."""
        settings = self._read(text)
        while len(place) > 1 and len(_at(settings, place[:-1])) == 1:
            if self.syntax is toml_edit and f"[{place[0]}]" not in text and f"[{place[0]}." in text:
                break  # The parent exists only in our table's name, and goes with it.
            place = place[:-1]
        if len(place) == 4:  # All that is left of a group of hooks is its matcher.
            return self._without(text, place[:-1])
        return self.syntax.delete(text, place)


def files_of(client: str) -> list[SettingsFile]:
    hooks = hooks_file(client)
    if client == "gemini":
        return [SettingsFile(client, hooks, "mcpServers", holds_hooks=True)]
    if client == "claude-code":
        folder = hooks.parent if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()
        servers = SettingsFile(client, folder / ".claude.json", "mcpServers")
    elif client == "codex":
        servers = SettingsFile(client, hooks.with_name("config.toml"), "mcp_servers")
    else:
        servers = SettingsFile(client, hooks.with_name("mcp.json"), "mcpServers")
    return [servers, SettingsFile(client, hooks, holds_hooks=True)]


def _at(value: Any, place: Place) -> Any:
    """The value at a path of keys and indexes, or None if there is none."""
    for key in place:
        if isinstance(value, list) and isinstance(key, int):
            value = value[key]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def _items(settings: dict[str, Any], place: Place) -> list[Place]:
    found = _at(settings, place)
    return [(*place, number) for number in range(len(found))] if isinstance(found, list) else []


def _expect(settings: dict[str, Any], place: Place, kind: type) -> Any:
    found = (_at(settings, place[:-1]) or {}).get(place[-1], kind())
    if not isinstance(found, kind):
        raise ValueError(f"{'.'.join(map(str, place))} is not {'a list' if kind is list else 'an object'}")
    return found


def _is_our_server(entry: object) -> bool:
    arguments = _at(entry, ("args",))
    return isinstance(arguments, list) and runs_us([_at(entry, ("command",)), *arguments], "mcp")
