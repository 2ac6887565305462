"""Writing frontmatter, and changing single entries of it."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from brain_tui.markdown import frontmatter
from brain_tui.model.encoding import Text
from brain_tui.model.fields import folded
from brain_tui.model.json_text import dumps
from brain_tui.model.times import iso

_PLAIN = re.compile(r"[^\W\d_][\w./ -]*(?<! )")
_KEYWORDS = frozenset({"null", "true", "false", "yes", "no", "on", "off", "y", "n"})
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_TRAILING_COMMENT = re.compile(r"""[ \t]+# [^"'\n]*$""")


class Inline(list[str]):
    """A list to be written on one line."""


class Json(dict[str, Any]):
    """A mapping to be written as JSON, which is YAML too, so that its numbers and booleans survive."""


def scalar(value: object) -> str:
    value = iso(value) if isinstance(value, datetime) else value
    if isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in _KEYWORDS:
        return value
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", dumps(value))


def _value(value: object, indent: int) -> str:
    """All that follows a key's colon."""
    pad = " " * (indent + 2)
    if isinstance(value, dict) and not isinstance(value, Json):
        return "\n" + _entries(value, indent + 2)
    if isinstance(value, list) and value and not isinstance(value, Inline):
        return "\n" + "".join(f"{pad}- {scalar(item)}\n" for item in value)
    return f" {scalar(value)}\n"


def _entries(values: Mapping[str, object], indent: int = 0) -> str:
    return "".join(f"{' ' * indent}{key}:{_value(value, indent)}" for key, value in values.items())


def compose(values: Mapping[str, object], body: str) -> str:
    return f"---\n{_entries(values)}---\n\n{body}\n"


def find(entries: list[frontmatter.Entry], key: str) -> frontmatter.Entry | None:
    return next((entry for entry in reversed(entries) if folded(entry.key) == folded(key)), None)


def with_body(saved: Text, text: str, body: str) -> str:
    """The text with another body, between the same blank lines."""
    note = frontmatter.parse(text)
    old = note.body.rstrip()
    lead = old[: old.rfind("\n", 0, len(old) - len(old.lstrip())) + 1]
    top = text[: note.body_at]
    gap = saved.new("\n") if top and not top.endswith("\n") else ""
    return top + gap + lead + saved.new(body) + note.body[len(old) :]


def with_value(saved: Text, text: str, path: tuple[str, ...], value: object, remove: bool = False) -> str:
    """The text with one entry set or removed. A path of two keys names an entry of a nested mapping."""
    note = frontmatter.parse(text)
    entries = note.entries
    if not entries:
        return text if remove else saved.new(f"---\n{_entries({path[0]: value})}---\n\n") + note.body
    if len(path) > 1 and (outer := find(entries, path[0])):
        entries = frontmatter.children(text, outer)
        if not entries:
            inline = note.values[outer.key]
            merged = (inline if isinstance(inline, dict) else {}) | {path[1]: value}
            return with_value(saved, text, path[:1], Json(merged))
    entry = find(entries, path[-1])
    if entry is None:
        last = entries[-1]
        added = "" if remove else saved.new(_entries({path[-1]: value}, last.indent))
        return text[: last.end] + added + text[last.end :]
    if remove:
        return text[: entry.start] + text[entry.end :]
    old = text[entry.value_at : entry.end]
    if isinstance(value, list) and old.lstrip(" ").startswith("["):
        value = Inline(value)
    first, _, rest = _value(value, entry.indent).partition("\n")
    comment = _TRAILING_COMMENT.search(old.partition("\n")[0].rstrip())
    inner = re.findall(r"(?<=\n)[ \t]*#.*", old.replace("\r", "")) if old.lstrip()[:1] not in "|>" else []
    lines = "\n".join([first + (comment[0] if comment else ""), *inner, rest])
    return text[: entry.value_at] + saved.new(lines) + text[entry.end :]
