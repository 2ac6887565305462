"""One memory as a person edits it: the fields that can be set, as frontmatter, then the text."""

from typing import Any

from brain_tui.markdown import frontmatter
from brain_tui.markdown.frontmatter_edit import Inline, Json, compose
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.fields import SETTABLE
from brain_tui.model.memory import Memory, title_of

_ALWAYS = ("type", "tier", "status", "importance", "confidence", "ttl_days", "project", "tags")


def render(memory: Memory) -> bytes:
    plain = Memory(
        id="", content="", title=title_of(memory.content), created=memory.created, updated=memory.created
    )
    others = [
        name for name in SETTABLE if name != "content" and getattr(memory, name) != getattr(plain, name)
    ]
    values = {name: getattr(memory, name) for name in (*_ALWAYS, *others)}
    spelled = {
        name: Inline(value) if isinstance(value, tuple) else Json(value) if isinstance(value, dict) else value
        for name, value in values.items()
    }
    return compose(spelled, memory.content).encode()


def parse(data: bytes) -> dict[str, Any]:
    note = frontmatter.parse(decode(data).text)
    if not note.entries:
        raise InvalidInput("The frontmatter between the two --- lines is missing or broken.")
    return {key.lower(): value for key, value in note.values.items()} | {"content": note.body}
