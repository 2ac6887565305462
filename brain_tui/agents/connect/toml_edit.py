"""Adding and deleting one value in TOML text, keeping its comments and layout."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit

from brain_tui.agents.connect.json_edit import Key

_TABLE_BODY = r"(?:(?:[ \t]*(?:#[^\r\n]*)?\r?\n)*[ \t]*[^\s#\[].*\n?)*"
"""The lines after a table's header, up to its last value."""


def parse(text: str) -> Any:
    return tomllib.loads(text)


def render(value: dict[str, Any]) -> str:
    return tomlkit.dumps(value)


def put(text: str, path: Sequence[Key], value: object) -> str:
    """Set a value, making the tables on the way. A new table goes at the end of the file if it may."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if isinstance(value, dict):
        table: Any = value
        for key in reversed(path):
            table = {key: table}
        appended = text + (newline if text else "") + render(table).replace("\n", newline)
        with suppress(tomllib.TOMLDecodeError):  # The table is there already, or its parent is inline.
            parse(appended)
            return appended
    elif len(path) == 1 and path[0] not in parse(text):
        # Only above every table is it sure to belong to none.
        return render({str(path[0]): value}).replace("\n", newline) + text
    document = tomlkit.parse(text)
    parent: Any = document
    for key in path[:-1]:
        parent = parent.setdefault(key, {})
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update(value)
        value = inline
    parent[path[-1]] = value
    edited = tomlkit.dumps(document)
    return re.sub(r"\r?\n", newline, edited)


def delete(text: str, path: Sequence[Key]) -> str:
    document = tomlkit.parse(text)
    parent: Any = document
    for key in path[:-1]:
        parent = parent[key]
    del parent[path[-1]]
    edited = tomlkit.dumps(document)
    # tomlkit takes the comments above the next table along, so cutting out lines is better where it works.
    name = re.escape(".".join(map(str, path)))
    cut = re.sub(rf"(?m)(?:^\r?\n)?^\[{name}(?:\.[^\]\n]+)?\].*\n?{_TABLE_BODY}", "", text)
    with suppress(tomllib.TOMLDecodeError):
        if parse(cut) == parse(edited):
            return cut
    return edited
