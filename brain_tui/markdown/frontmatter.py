"""Reading frontmatter as people and models write it.

A header is split into entries, so that one value which YAML rejects costs nothing else, and an edit can
leave the other entries alone. A plain value stays the text that was typed, alone or in a list, whether or
not YAML would take it. PyYAML reads all the others.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from brain_tui.model.errors import InvalidInput
from brain_tui.model.json_text import TooDeep, loads
from brain_tui.model.vocabulary import MAX_MEMORY_BYTES, MAX_NESTING, REDACTED

_OPEN = re.compile(r"[ \t\r\n]*+(?<![ \t\r])-{3,}+[ \t\r]*+\n")
_CLOSE = re.compile(r"^(?:-{3,}|\.\.\.)[ \t\r]*(?:\n|\Z)", re.MULTILINE)
_NAME = r"""[\w$@][\w$@./ -]{0,60}+|"[^"\n]*+"|'[^'\n]*+'"""
_KEY = re.compile(rf"( *+)(?:{_NAME}) *:(?=\s|\Z)")
_CONTENT_LINE = re.compile(r"^[^\S\n]*+[^\s#]", re.MULTILINE)
_AROUND_KEY = "\"' "
_NOTHING_INLINE = re.compile(r"[ \t\r]*+(?:# .*)?\n")
_COMMENT = re.compile(r"(?:^|[ \t])#(?:[ \t].*)?$")
_SIMPLE_LIST = re.compile(r"""\[[^\[\]{}"']*\]""")
_LIST_ITEM = re.compile(r"\n[ \t]*+- (?!-)(.*)")
_FLAT_LIST = re.compile(r"[ \t]*+(?:# .*)?(?>(?:(?>(?:\n[ \t]*+(?:#.*)?(?=\n))*)\n[ \t]*+- (?!-).*+)+)")
_NOT_YAML = re.compile(r"^[@`*%]|: |:$")
# Every file that we write has one of these, so a block after such a header is part of the text.
_COMPLETE = re.compile(r"^ *type: *(?!note\b)\S", re.MULTILINE)


class Entry(NamedTuple):
    key: str
    start: int
    value_at: int
    end: int
    indent: int


class Parsed(NamedTuple):
    """A Markdown text and the places of its parts."""

    text: str
    values: dict[str, Any]
    blocks: list[tuple[int, int]]
    body_at: int
    warnings: list[str]

    @property
    def entries(self) -> list[Entry]:
        return [entry for block in self.blocks for entry in _entries(self.text, *block)]

    @property
    def body(self) -> str:
        return self.text[self.body_at :]

    @property
    def body_line(self) -> int:
        return self.text.count("\n", 0, self.body_at) + 1


def parse(text: str) -> Parsed:
    blocks, body_at = _block(text, 0)
    warnings = []
    if blocks and not _COMPLETE.search(text, 0, body_at):
        hidden, body_at = _block(text, body_at)
        if hidden:
            blocks += hidden
            warnings.append("It has two frontmatter blocks; both were read.")
    pairs = [pair for block in blocks for pair in _pairs(text, *block)]
    if text.find("&", 0, body_at) >= 0 and text.find("*", 0, body_at) >= 0:
        _refuse_aliases([f"key:{raw}" for _, _, raw in pairs])
    values, loose = _mapping(pairs, 0)
    if loose:
        warnings.append(f"Not valid YAML, so read as plain text: {', '.join(loose)}.")
    return Parsed(text, values, blocks, body_at, warnings)


def _block(text: str, at: int) -> tuple[list[tuple[int, int]], int]:
    """The span of the header at `at`, if any, and its end. Prose between two rules is no header."""
    opening = _OPEN.match(text, at)
    closing = opening and _CLOSE.search(text, opening.end())
    if not opening or not closing:
        return [], at
    start, end = opening.end(), closing.start()
    if end - start > 8 * MAX_MEMORY_BYTES:
        raise InvalidInput("Its frontmatter is past the limit of 256 KiB for a memory.")
    if _pattern_for(text, start, end):
        return [(start, end)], closing.end()
    return [], closing.end() if start == end else at


def _pattern_for(text: str, start: int, end: int) -> re.Pattern[str] | None:
    """What finds the entries of a stretch of lines, or None if it is not a mapping."""
    first = _CONTENT_LINE.search(text, start, end)
    key = first and _KEY.match(text, first.start(), end)
    return _entry_pattern(len(key[1])) if key else None


def _pairs(text: str, start: int, end: int) -> list[tuple[str, str, str]]:
    """Each entry's indent, key and unread value."""
    pattern = _pattern_for(text, start, end)
    return pattern.findall(text, start, end) if pattern else []


def _entries(text: str, start: int, end: int) -> list[Entry]:
    pattern = _pattern_for(text, start, end)
    return [
        Entry(found[2].strip(_AROUND_KEY), found.start(), found.start(3), found.end(), len(found[1]))
        for found in (pattern.finditer(text, start, end) if pattern else ())
    ]


@lru_cache(maxsize=64)
def _entry_pattern(indent: int) -> re.Pattern[str]:
    """A key's line and those that continue it. Comments and blank lines after the last are left out."""
    line = r".*+\n?"
    ignored = r"(?>(?:[^\S\n]*+(?:#.*+)?\n)*)"
    continued = rf"(?>(?:{ignored}(?! {{0,{indent}}}(?:{_NAME}) *:(?:\s|\Z))[^\S\n]*+[^\s#]{line})*)"
    return re.compile(rf"^( {{0,{indent}}})({_NAME}) *:(?=\s|\Z)({line}{continued})", re.MULTILINE)


def children(text: str, entry: Entry) -> list[Entry]:
    """The entries of a value that is an indented mapping."""
    below = _NOTHING_INLINE.match(text, entry.value_at, entry.end)
    return _entries(text, below.end(), entry.end) if below else []


def _mapping(pairs: list[tuple[str, str, str]], depth: int) -> tuple[dict[str, Any], list[str]]:
    """The values, and the keys of those that were not valid YAML."""
    if depth > MAX_NESTING:
        raise TooDeep
    values: dict[str, Any] = {}
    loose = []
    for _, name, raw in pairs:
        key = name.strip(_AROUND_KEY)
        value, valid = _short_value(raw, depth) if len(raw) < 200 else _value(raw, depth)
        if not valid:
            loose.append(key)
        if key in values and values[key] != value:
            values[f"earlier_{key}"] = values[key]
        values[key] = value
    return values, loose


def _value(raw: str, depth: int) -> tuple[Any, bool]:
    """All that follows a key's colon, and whether it was valid YAML."""
    raw = raw.rstrip().replace("\r\n", "\n")
    if "\n" not in raw:
        return _scalar(raw.lstrip())
    if _FLAT_LIST.fullmatch(raw):
        items, valid = zip(*map(_scalar, map(str.strip, _LIST_ITEM.findall(raw))), strict=True)
        return list(items), all(valid)
    if (below := _NOTHING_INLINE.match(raw)) and (pairs := _pairs(raw, below.end(), len(raw))):
        values, loose = _mapping(pairs, depth + 1)
        return values, not loose
    return _load(raw, " ".join(raw.split()))


# Most entries recur in file after file. The values are shared, so no reader may change one in place.
_short_value = lru_cache(maxsize=2048)(_value)


def _scalar(raw: str) -> tuple[Any, bool]:
    if not raw or raw[0] not in "\"'[{" or raw.startswith(REDACTED):
        if raw.isalnum() and raw != "null":
            return raw, True
        # Unlike YAML, a # starts a comment only before a space: `fix #12 now` is all text.
        text = _COMMENT.sub("", raw).rstrip() if "#" in raw else raw
        return None if text in ("", "null", "~") else text, not _NOT_YAML.search(text)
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
    from frontmatter.default_handlers import YAMLHandler

    entry = f"key:{raw}\n"
    if sum(map(entry.count, "[{-:?")) > MAX_NESTING or "*" in entry:
        _refuse_aliases([entry])  # Also checks the depth, before the loader can overflow its stack.
    try:
        return YAMLHandler().load(entry, Loader=_loader())["key"], True
    except (yaml.YAMLError, ValueError, TypeError):
        return fallback, False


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
