"""The one-line rows of the three lists."""

from collections.abc import Sequence
from datetime import datetime

from rich.text import Text

from brain_tui.model.memory import Memory
from brain_tui.model.results import ReviewItem
from brain_tui.model.times import age
from brain_tui.text.context import headline
from brain_tui.tui.reading import SessionRow
from brain_tui.tui.views.text import KIND_STYLES, TYPE_STYLES, fit, highlighted

SIGNS = {
    "disputed": ("!", "error"),
    "candidate": ("?", "warning"),
    "reviewed": ("○", "secondary"),
    "approved": ("✓", "success"),
    "rejected": ("✗", "error"),
}
# Width, and the narrowest table that shows it.
_COLUMNS = {"Type": (11, 0), "Tier": (9, 72), "Project": (13, 104), "Imp": (4, 64), "Age": (5, 40)}


def _widths(width: int) -> dict[str, int]:
    shown = {name: size for name, (size, least) in _COLUMNS.items() if width >= least}
    return shown | {"Memory": max(width - 3 - sum(shown.values()), 8)}


def _cells(width: int, cells: dict[str, Text]) -> Text:
    line, widths = Text(), _widths(width)
    for name, cell in cells.items():
        if name in widths:
            cell.align("right" if name in ("Imp", "Age") else "left", widths[name])
            line.append_text(cell)
    return line


def table_header(width: int) -> Text:
    names = ("Type", "Tier", "Memory", "Project", "Imp", "Age")
    return Text("    ", "muted") + _cells(width, {name: Text(name) for name in names})


def memory_row(memory: Memory, width: int, now: datetime, disputed: bool, words: Sequence[str]) -> Text:
    state = memory.state if memory.state != "active" else "junk" if memory.held else ""
    tag = f"{state} · " if state else ""
    # A title that was only cut from the first line can use the whole column.
    cut = memory.title.endswith("…") and not memory.has_own_title
    line = memory.content.partition("\n")[0]
    title = headline(memory.context, line if cut and line.startswith(memory.title[:-1]) else memory.title)
    text = Text(fit(tag + title, _widths(width)["Memory"] - 1), "muted" if state else "")
    text.stylize("italic", 0, len(tag))
    cells = {
        "Type": Text(memory.type, TYPE_STYLES[memory.type]),
        "Tier": Text(memory.tier, "muted"),
        "Memory": highlighted(text, words),
        "Project": Text(fit(memory.project or "global", 13), "muted"),
        "Imp": Text(str(memory.importance), "" if memory.importance >= 8 else "muted"),
        "Age": Text(age(memory.created, now), "muted"),
    }
    return Text.assemble(" ", SIGNS["disputed" if disputed else memory.status], " ", _cells(width, cells))


def session_row(row: SessionRow, width: int, now: datetime) -> Text:
    session, size = row.session, f" {row.size:>3,}"
    is_open = session is not None and not session.ended
    when = ""
    if session:
        when = " " + (
            fit((session.agent or "you").removesuffix("-code"), 7).rstrip()
            if is_open
            else age(session.started, now)
        )
    label = fit(row.label, width - 2 - len(when) - len(size))
    return Text.assemble(
        ("● " if is_open else "  ", "success"),
        label,
        (when, "success" if is_open else "muted"),
        (size, "muted"),
    )


def review_row(item: ReviewItem, width: int) -> Text:
    kind = "hunches" if not item.verdicts else f"{item.kind[:8]}?" if item.hunch else item.kind
    return Text.assemble((f"{kind:<9} ", KIND_STYLES.get(kind, "muted")), fit(item.gist, width - 10))
