"""Reading frontmatter as people and models write it.

Every scalar outside a JSON object stays the text that was typed. A header is read entry by entry,
so that one value which YAML rejects costs nothing else, and an edit can leave the other entries alone.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from brain_tui.formats.json_text import TooDeep, loads
from brain_tui.model.errors import InvalidInput
from brain_tui.model.vocabulary import MAX_MEMORY_BYTES, MAX_NESTING

_OPEN = re.compile(r"(?:[ \t\r]*+\n)*+-{3,}+[ \t\r]*+\n")
_CLOSE = re.compile(r"^(?:-{3,}|\.\.\.)[ \t\r]*(?:\n|\Z)", re.MULTILINE)
_NAME = r"""[\w$@][\w$@./ -]{0,60}+|"[^"\n]*+"|'[^'\n]*+'"""
_KEY = re.compile(rf"( *+)(?:{_NAME}) *:(?=\s|\Z)")
_CONTENT_LINE = re.compile(r"^[^\S\n]*+[^\s#]", re.MULTILINE)
_COMMENT = re.compile(r"(?:^|[ \t])#(?:[ \t].*)?$")
_SIMPLY_QUOTED = re.compile(r'"[^"\\]*"' + r"|'[^']*'")
_SIMPLE_LIST = re.compile(r"""\[[^\[\]{}"']*\]""")
_LIST_ITEM = re.compile(r"\n[ \t]*+- (?!-)(.*)")
_FLAT_LIST = re.compile(r"[ \t]*+(?:# .*)?(?:(?:\n[ \t]*+(?:#.*)?(?=\n))*+\n[ \t]*+- (?!-).*)++")
_NOT_YAML = re.compile(r"^[@`*%]|: |:$")
# Every file that we write has one of these, so a block after such a header is part of the text.
_COMPLETE = re.compile(r"^ *type: *(?!note\b)\S", re.MULTILINE)


class Entry(NamedTuple):
    key: str
    start: int
    value_at: int
    end: int
    indent: int


class Note(NamedTuple):
    """A Markdown text and the places of its parts."""

    text: str
    values: dict[str, Any]
    entries: list[Entry]
    body_at: int
    warnings: list[str]

    @property
    def body(self) -> str:
        return self.text[self.body_at :]

    @property
    def body_line(self) -> int:
        return self.text.count("\n", 0, self.body_at) + 1


def parse(text: str) -> Note:
    entries, body_at = _block(text, 0)
    warnings = []
    if entries and not _COMPLETE.search(text, 0, body_at):
        hidden, body_at = _block(text, body_at)
        if hidden:
            entries += hidden
            warnings.append("It has two frontmatter blocks; both were read.")
    if text.find("&", 0, body_at) >= 0 and text.find("*", 0, body_at) >= 0:
        _refuse_aliases([text[entry.start : entry.end] for entry in entries])
    loose: list[str] = []
    values = _mapping(text, entries, loose, 0)
    if loose:
        warnings.append(f"Not valid YAML, so read as plain text: {', '.join(dict.fromkeys(loose))}.")
    return Note(text, values, entries, body_at, warnings)


def _block(text: str, at: int) -> tuple[list[Entry], int]:
    """The entries of the header at `at`, and its end. Prose between two rules is no header."""
    opening = _OPEN.match(text, at)
    closing = opening and _CLOSE.search(text, opening.end())
    if not opening or not closing:
        return [], at
    if closing.start() - at > 8 * MAX_MEMORY_BYTES:
        raise InvalidInput("Its frontmatter is past the limit of 256 KiB for a memory.")
    entries = entries_in(text, opening.end(), closing.start())
    return entries, closing.end() if entries or opening.end() == closing.start() else at


def entries_in(text: str, start: int, end: int) -> list[Entry]:
    """The `key: value` entries of a stretch of lines, or none if it is not a mapping."""
    first = _CONTENT_LINE.search(text, start, end)
    key = first and _KEY.match(text, first.start(), end)
    if not key:
        return []
    return [
        Entry(found[2].strip("\"' "), found.start(), found.start(3), found.end(), len(found[1]))
        for found in _entry_pattern(len(key[1])).finditer(text, key.start(), end)
    ]


@lru_cache(maxsize=64)
def _entry_pattern(indent: int) -> re.Pattern[str]:
    """A key's line and those that continue it. Comments and blank lines after the last are left out."""
    line = r".*+\n?"
    ignored = r"(?:[^\S\n]*+(?:#.*+)?\n)*+"
    continued = rf"(?:{ignored}(?! {{0,{indent}}}(?:{_NAME}) *:(?:\s|\Z))[^\S\n]*+[^\s#]{line})*+"
    return re.compile(rf"^( {{0,{indent}}})({_NAME}) *:(?=\s|\Z)({line}{continued})", re.MULTILINE)


def children(text: str, entry: Entry) -> list[Entry]:
    """The entries of a value that is an indented mapping."""
    first, _, rest = text[entry.value_at : entry.end].partition("\n")
    if not rest or rest.lstrip().startswith("- ") or _COMMENT.sub("", first.strip()):
        return []
    return entries_in(text, entry.end - len(rest), entry.end)


def _mapping(text: str, entries: list[Entry], loose: list[str], depth: int) -> dict[str, Any]:
    if depth > MAX_NESTING:
        raise TooDeep
    values: dict[str, Any] = {}
    for entry in entries:
        raw = text[entry.value_at : entry.end].rstrip()
        if "\n" not in raw:
            value, valid = _scalar(raw.lstrip())
        elif inner := children(text, entry):
            value, valid = _mapping(text, inner, loose, depth + 1), True
        else:
            value, valid = _value(raw.replace("\r\n", "\n"))
        if not valid:
            loose.append(entry.key)
        if entry.key in values and values[entry.key] != value:
            values[f"earlier_{entry.key}"] = values[entry.key]
        values[entry.key] = value
    return values


def _value(raw: str) -> tuple[Any, bool]:
    """A value of several lines, and whether it was valid YAML."""
    if _FLAT_LIST.fullmatch(raw):
        values, valid = zip(*map(_scalar, map(str.strip, _LIST_ITEM.findall(raw))), strict=True)
        return list(values), all(valid)
    return _load(raw, " ".join(raw.split()))


def _scalar(raw: str) -> tuple[Any, bool]:
    if not raw or raw[0] not in "\"'[{":
        if raw.isalnum() and raw != "null":
            return raw, True
        # Unlike YAML, a # starts a comment only before a space: `fix #12 now` is all text.
        text = _COMMENT.sub("", raw).rstrip() if "#" in raw else raw
        return None if text in ("", "null", "~") else text, not _NOT_YAML.search(text)
    if _SIMPLY_QUOTED.fullmatch(raw):
        return raw[1:-1], True
    if _SIMPLE_LIST.fullmatch(raw):
        return [word for part in raw[1:-1].split(",") if (word := part.strip())], True
    try:
        value = loads(raw)
    except TooDeep:
        raise
    except InvalidInput:
        return _load(" " + raw, raw)
    # JSON is how we write metadata, so its types count. A list such as [1.10] stays as typed.
    typed = isinstance(value, list) and not all(isinstance(item, str) for item in value)
    return _load(" " + raw, raw) if typed else (value, True)


def _load(raw: str, fallback: str) -> tuple[Any, bool]:
    import yaml

    entry = f"key:{raw}\n"
    if sum(map(entry.count, "[{-:?")) > MAX_NESTING or "*" in entry:
        _refuse_aliases([entry])  # Also checks the depth, before the loader can overflow its stack.
    try:
        return _handler().load(entry, Loader=_loader())["key"], True
    except (yaml.YAMLError, ValueError, TypeError):
        return fallback, False


@lru_cache(maxsize=1)
def _handler() -> Any:
    from frontmatter.default_handlers import YAMLHandler

    return YAMLHandler()


def _loader() -> Any:
    import yaml

    return getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _events(entry: str) -> Iterator[Any]:
    """YAML's events up to the first fault. Unlike loading, this expands nothing and never recurses."""
    import yaml

    depth = 0
    try:
        for event in yaml.parse(entry, Loader=_loader()):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING + 1:
                raise TooDeep
            yield event
    except (yaml.YAMLError, UnicodeError):
        return


def _refuse_aliases(entries: list[str]) -> None:
    import yaml

    named = set(re.findall(r"&([\w-]+)", "".join(entries)))
    for entry in entries:
        if any(isinstance(event, yaml.AliasEvent) and event.anchor in named for event in _events(entry)):
            raise InvalidInput("Its frontmatter uses YAML aliases, which are refused. Write the values out.")
