"""CLAUDE.md, AGENTS.md and any Markdown list: one memory per top-level item."""

import re
from pathlib import Path

from brain_tui.formats import files, lists
from brain_tui.formats.base import Bundle
from brain_tui.formats.mapping import adapt, skipping
from brain_tui.formats.source import Source

_AGENT_FILE = re.compile(r"(?:CLAUDE|AGENTS|GEMINI)(?:\.\w+)?\.md")
_USER_FOLDERS = (".claude", ".codex", ".gemini")
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]+\.md)\b")


def _is_rule(path: Path) -> bool:
    return files.is_markdown(path.name) and "/.claude/rules/" in path.as_posix()


def recognises(source: Source) -> bool:
    """Inside a folder only the files that agents load count, or every README would be imported."""
    if not (source.named or _AGENT_FILE.fullmatch(source.path.name) or _is_rule(source.path)):
        return False
    if source.path.suffix.lower() not in (".md", ".markdown", ".mdc", ".txt", ""):
        return False
    return bool(lists.items(source.note.body))


def read(source: Source) -> Bundle:
    bundle = source.bundle("claude-md")
    add_items(bundle, source, lists.items(source.note.body, source.note.body_line), _project(source.path))
    if imports := _IMPORT.findall(source.text):
        bundle.warnings.append(
            f"{source.path} pulls in {', '.join(imports)}, which must be imported by name."
        )
    return bundle


def add_items(bundle: Bundle, source: Source, items: list[lists.Item], project: str | None) -> None:
    for item in items:
        with skipping(bundle, where := f"{source.path}:{item.line}"):
            given = {"content": item.text, "project": project}
            context = (source.note.values, {"heading": item.heading})
            bundle.records.append(adapt(source.keys.of(item.text), where, given, *context))


def _project(path: Path) -> str | None:
    """An agent's file speaks of the repository around it; the user's own, and any other list, of none."""
    if path.name not in ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md") and not _is_rule(path):
        return None
    folder = next((above.parent for above in path.parents if above.name in _USER_FOLDERS), path.parent)
    repository = next((above for above in path.parents if (above / ".git").exists()), None)
    if repository not in (None, Path.home()):
        folder = repository or folder
    return None if folder == Path.home() else folder.name or None
