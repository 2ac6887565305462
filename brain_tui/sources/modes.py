"""When a rule is loaded, by its frontmatter, and how much of a file reaches the model."""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from brain_tui.markdown.blocks import without_comments
from brain_tui.model.bookkeeping import PAGES
from brain_tui.model.errors import BrainError
from brain_tui.model.vocabulary import Loads

_BY_WORD: dict[str, Loads] = {
    "always_on": "always",
    "always": "always",
    "glob": "paths",
    "filematch": "paths",
}
"""Windsurf's `trigger` and Kiro's `inclusion`. Any other word leaves it to the agent or the person."""
_LONGEST_DESCRIPTION = 1_536
_UNQUOTED_ENTRY = re.compile(r"""^[\w-]+:[ \t]+[^\s"'|>].*|^[-.]{3,}[ \t\r]*$""", re.MULTILINE)


def header_of(text: str) -> tuple[dict[str, Any], str]:
    """A file's frontmatter and its body."""
    if text.lstrip().startswith("---"):
        from brain_tui.markdown import frontmatter

        with suppress(BrainError):
            note = frontmatter.parse(text)
            return note.values, note.body
    return {}, text


def _is_read_by_claude(header: str) -> bool:
    """Whether Claude Code accepts a header: it quotes plain values, then drops one that is still not YAML."""
    import yaml

    try:
        yaml.load(_UNQUOTED_ENTRY.sub("", header).expandtabs(2), yaml.BaseLoader)
    except yaml.YAMLError:
        return False
    return True


def mode_of(path: PurePath, header: str) -> Loads:
    """When a client loads a file that has this frontmatter."""
    values = header_of(header)[0]
    if path.suffix == ".mdc":
        is_always = str(values.get("alwaysApply")).lower() == "true"
        return "always" if is_always else "paths" if values.get("globs") else "demand"
    if "/.cursor/rules/" in path.as_posix():
        return "never"
    if path.match(f"{PAGES}/*.md"):
        return "demand"
    if word := values.get("trigger") or values.get("inclusion"):
        return _BY_WORD.get(str(word).lower(), "demand")
    is_copilots = path.name.endswith(".instructions.md")
    if not (globs := values.get("applyTo" if is_copilots else "paths")):
        return "demand" if is_copilots else "always"
    if "/.claude/rules/" in path.as_posix() and not _is_read_by_claude(header):
        return "always"
    return "always" if re.fullmatch(r"""[\['" ]*\*\*(?:/\*)?[\]'" ]*""", str(globs)) else "paths"


def as_claude_reads(text: str) -> str:
    """A text as Claude Code loads it, without frontmatter and comments."""
    body = header_of(text)[1]
    if "<!--" not in body:
        return body
    return "\n".join(row.text for row in without_comments(body.split("\n")) if row.text is not None)


def listing_of(path: PurePath, text: str) -> str:
    """What a client lists of a skill, command or subagent at the start."""
    values, body = header_of(text)
    if str(values.get("disable-model-invocation")).lower() == "true":
        return ""
    description = values.get("description") or body.strip().partition("\n")[0]
    about = f"{description} {values.get('when_to_use', '')}"
    name = path.parent.name if path.name == "SKILL.md" else path.stem
    return f"{name}: {about.strip()[:_LONGEST_DESCRIPTION]}"
