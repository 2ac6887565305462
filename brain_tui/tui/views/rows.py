"""The one-line rows of the table and the queue."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from rich.text import Text

from brain_tui.markdown.context import SEPARATOR, forbids, headline
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import DISPROVED, PROOF_LOST
from brain_tui.model.records import Diagnostic
from brain_tui.model.review import ReviewItem
from brain_tui.model.sections import name_of_file, store_of
from brain_tui.model.times import age
from brain_tui.model.vocabulary import OF_WHOLE_FILES
from brain_tui.tui.views import proofs
from brain_tui.tui.views.formatting import KIND_STYLES, TYPE_STYLES, fit, fit_path, highlighted, short_number
from brain_tui.tui.views.markdown import inline

SIGNS = {
    "disputed": ("!", "error"),
    "candidate": ("?", "warning"),
    "reviewed": ("○", "secondary"),
    "approved": ("✓", "success"),
    "rejected": ("✗", "error"),
}
NEW = "•"
_COLUMNS = {"Project": 12, "Type": 11, "Tier": 9, "Loads": 7, "File": 13, "Tokens": 7, "Age": 5, "Imp": 4}
"""The widths of the columns that may stand beside the memory's text, the most wanted first."""
_TIER_STYLES = {"semantic": "muted", "working": "warning"}
_LOADS_STYLES = {"always": "", "never": "warning"}
_LEAST = 39
"""The cells that the other columns must leave for the memory's text."""
_LEAST_GIST = 30
_LABEL_STYLES = (
    KIND_STYLES
    | dict.fromkeys(("unread", "changed"), "secondary")
    | {"stale": "warning", "twins": "warning", "returned": "warning", "false": "error"}
)


class TableLook(NamedTuple):
    """What every row of the table needs in order to be drawn."""

    now: datetime
    alike: frozenset[str] = frozenset()
    """The columns that would say the same in every row."""
    words: Sequence[str] = ()


@lru_cache(maxsize=16)
def _widths(width: int, alike: frozenset[str]) -> dict[str, int]:
    shown = {"Memory": max(width - 3, 8)}
    for name, size in _COLUMNS.items():
        if name not in alike and shown["Memory"] - size >= _LEAST:
            shown |= {name: size, "Memory": shown["Memory"] - size}
    return shown if "Proof" in alike else shown | {"Proof": 2, "Memory": shown["Memory"] - 2}


def _cells(widths: dict[str, int], cells: dict[str, Text]) -> Text:
    line = Text()
    for name, cell in cells.items():
        if name in widths:
            cell.align("right" if name in ("Tokens", "Imp", "Age") else "left", widths[name])
            line.append_text(cell)
    return line


def table_header(width: int, table: TableLook) -> Text:
    names = ("Type", "Tier", "Loads", "Proof", "Memory", "Project", "File", "Tokens", "Imp", "Age")
    return Text("    ", "muted") + _cells(
        _widths(width, table.alike), {name: Text("" if name == "Proof" else name) for name in names}
    )


def _title(memory: Memory, width: int) -> Text:
    state = memory.state if memory.state != "active" else "junk" if memory.held else ""
    # A title that was only cut from the first line can use the whole column.
    is_cut = memory.title.endswith("…") and not memory.has_own_title
    line = inline(memory.content[: 4 * width].partition("\n")[0]).plain if is_cut else ""
    title = line if line.startswith(memory.title[:-1]) and is_cut else inline(memory.title).plain
    heading = (memory.context or "").rpartition(SEPARATOR)[2].rstrip(":") if width >= _LEAST - 1 else ""
    has_heading = heading and not forbids(memory.context) and not (memory.source or "").endswith(heading)
    lead = f"{state} · " if state else ""
    if has_heading:
        lead += f"{fit(heading, width // 3).rstrip()} › "
    text = Text(fit(lead + headline(memory.context, title), width), "muted" if state else "")
    text.stylize("muted", 0, len(lead))
    return text


def memory_row(memory: Memory, width: int, table: TableLook, *, is_disputed: bool, is_new: bool) -> Text:
    widths, store = _widths(width, table.alike), store_of(memory)
    cells = {
        "Type": Text(memory.type, TYPE_STYLES[memory.type]),
        "Tier": Text(memory.tier, _TIER_STYLES.get(memory.tier, "")),
        "Loads": Text(memory.loads or "–", _LOADS_STYLES.get(memory.loads or "", "muted")),
        "Proof": Text.assemble(proofs.mark(memory.verified)),
        "Memory": highlighted(_title(memory, widths["Memory"] - 1), table.words),
        "Project": Text(fit(memory.project or "global", 11), "muted"),
        "File": Text(fit(name_of_file(memory) if store else "", 13), "muted"),
        "Tokens": Text(short_number(memory.tokens), "muted"),
        "Imp": Text(str(memory.importance), "" if memory.importance >= 8 else "muted"),
        "Age": Text(age(memory.created, table.now), "muted"),
    }
    sign = SIGNS["disputed" if is_disputed else memory.status]
    return Text.assemble((NEW if is_new else " ", "accent"), sign, " ", _cells(widths, cells))


def label(item: ReviewItem) -> str:
    if not item.verdicts:
        return "hunches"
    if item.variant in OF_WHOLE_FILES:
        return item.variant
    if item.kind == "candidate" and (item.query or item.variant != "candidate"):
        return "unread" if item.query else "changed"
    return {DISPROVED: "false", PROOF_LOST: "recheck"}.get(item.rule) or item.kind + "?" * item.hunch


def _fate(evidence: Diagnostic) -> str:
    if not evidence.rule.startswith("dead-"):
        return ""
    if evidence.problem.startswith(("moved", "became")):
        return " moved"
    if evidence.fix:
        return " renamed"
    return " is gone" if evidence.commit or evidence.has_held else " is missing"


def review_row(item: ReviewItem, width: int, label_width: int, *, names_project: bool) -> Text:
    name, project = label(item), ""
    if names_project and width - label_width - _COLUMNS["Project"] >= _LEAST_GIST:
        project = " " + fit(item.project or "global", _COLUMNS["Project"] - 1)
        width -= _COLUMNS["Project"]
    kind = f"{name:<{label_width}} " if width - label_width >= 22 else f"{name} "
    gist = fit(inline(item.gist[:300]).plain, width - len(kind))
    if item.lesson:
        gist = fit(f"{item.sessions:,}× {inline(item.gist).plain}", width - len(kind))
    elif item.evidence and item.said_by:
        gist = fit(inline(item.evidence[0].reference[:300]).plain, width - len(kind))
    elif item.evidence and item.is_of_lines:
        first, others = item.evidence[0], len({one.reference for one in item.evidence}) - 1
        fate = f" +{others}" if others else _fate(first)
        gist = fit_path(first.reference + fate, width - len(kind))
    return Text.assemble((kind, _LABEL_STYLES.get(name, "muted")), gist, (project, "muted"))
