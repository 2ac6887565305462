"""The table of rules. A rule is a module with a `check`, and a row here."""

from collections.abc import Callable, Iterable, Sequence

from brain_tui.checks.lines import AgentFile, Line
from brain_tui.checks.rules import (
    changed_value,
    changed_version,
    dead_command,
    dead_name,
    dead_path,
    dropped_tool,
    hidden_text,
    incomplete_list,
    moved_name,
    never_loads,
    note_links,
    wrong_count,
    wrong_line,
)
from brain_tui.model.records import Diagnostic
from brain_tui.repository.codebase import Codebase

FILE_RULES: tuple[tuple[str, Callable[[AgentFile, Codebase | None], Iterable[Diagnostic]]], ...] = (
    ("never-loads", never_loads.check),
    ("hidden-text", hidden_text.check),
    ("dead-path", note_links.check),
)
"""These need no history."""

LINE_RULES: tuple[tuple[str, Callable[[Sequence[Line], Codebase], Iterable[Diagnostic | None]]], ...] = (
    ("dead-path", dead_path.check),
    ("dead-command", dead_command.check),
    ("changed-value", changed_version.check),
    ("changed-value", changed_value.check),
    ("dropped-tool", dropped_tool.check),
    ("dead-name", dead_name.check),
    ("moved-name", moved_name.check),
    ("wrong-line", wrong_line.check),
    ("wrong-count", wrong_count.check),
    ("incomplete-list", incomplete_list.check),
)
"""Each gives None for a claim that holds. Where two accuse the same words, the earlier one is kept."""
