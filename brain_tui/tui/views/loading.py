"""The pages of what a client starts with: the total, a file, the briefing, and a piece of advice."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from brain_tui.model.advice import Advice
from brain_tui.model.reports import Briefing, Context, LoadedFile
from brain_tui.model.results import FileChange, count
from brain_tui.tui.views.formatting import dotted, file_name, fit_path, literal, short_path
from brain_tui.tui.views.passages import drawn

_BAR_LABEL, _BARS = 40, 12
_AROUND_THE_CUT, _SHOWN = 12, 300
"""Lines of a file that are shown before its cut, and at most."""


@dataclass
class _Bar:
    share: float

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text("■" * ceil(self.share * options.max_width), "primary")


def _bars(rows: Sequence[tuple[Text, int]]) -> Table:
    table, most = Table.grid(padding=(0, 1), expand=True), max((tokens for _, tokens in rows), default=0) or 1
    table.add_column(justify="right", no_wrap=True, min_width=6)
    table.add_column(no_wrap=True, ratio=3)
    table.add_column(no_wrap=True, ratio=2)
    for name, tokens in rows:
        table.add_row(f"{tokens:,}", name, _Bar(tokens / most))
    return table


def _cut(file: LoadedFile) -> str:
    return f"is cut off from line {file.cut_from_line:,}; the agent never sees the rest."


def _sections(file: LoadedFile, move_key: str) -> list[RenderableType]:
    bars = _bars([(literal(name), size) for name, size in file.sections.items()][:_BARS])
    return [bars, Text(f"{move_key} moves one of its sections out.", "muted")]


def largest_document(found: Context) -> LoadedFile | None:
    """The largest file with sections that a session starts with."""
    own = (one for one in found.files if one.when == "start" and one.sections)
    return max(own, key=lambda one: one.tokens, default=None)


def total_page(
    found: Context, every: Sequence[Context], checkout: str | None, move_key: str
) -> RenderableType:
    first = [one for one in found.files if one.when == "start"]
    parts = [
        (Text(fit_path(file_name(one.path, checkout), _BAR_LABEL).rstrip()), one.tokens) for one in first
    ]
    parts += [(Text("The briefing"), found.briefing_tokens)] if found.is_briefed else []
    if listed := sum(one.listed for one in found.files):
        parts.append((Text("Descriptions of skills and the like"), listed))
    later = [one.tokens for one in found.files if one.when == "demand"]
    on_demand = f"On demand: {count(len(later), 'more file')}, {count(sum(later), 'token')}."
    spared, largest = sum(one.tokens for one in found.advice), largest_document(found)
    return Group(
        Text(f"Each session starts with about {count(found.tokens, 'token')}", "bold"),
        *(
            literal(f"{file_name(one.path, checkout)} {_cut(one)}", "warning")
            for one in first
            if one.cut_from_line
        ),
        *([Text(f"All the advice would spare {spared:,} of them.", "success")] if spared else []),
        "",
        _bars(sorted(parts, key=lambda part: -part[1])[:_BARS])
        if parts
        else Text("It loads no file here.", "muted"),
        *([Text(on_demand, "muted")] if later else []),
        *(
            ["", literal(f"In {Path(largest.path).name}", "heading"), *_sections(largest, move_key)]
            if largest
            else []
        ),
        "",
        Text("By client", "heading"),
        _bars([(Text(one.client, "bold" if one is found else "muted"), one.tokens) for one in every]),
    )


def file_page(file: LoadedFile, move_key: str) -> RenderableType:
    """A loaded file's text. If the client cuts the file off, the lines around the cut."""
    lines = file.whole_text.split("\n")
    when = "loaded at the start" if file.when == "start" else "loaded on demand"
    head: list[RenderableType] = [
        literal(short_path(file.path), "bold"),
        dotted(count(file.tokens, "token"), when),
    ]
    if file.sections:
        head += [Text(), *_sections(file, move_key)]
    if not file.cut_from_line:
        more = [Text(f"… {count(len(lines) - _SHOWN, 'more line')}", "muted")] if lines[_SHOWN:] else []
        return Group(*head, "", drawn("\n".join(lines[:_SHOWN])), *more)
    at = file.cut_from_line - 1
    return Group(
        *head,
        Text(f"It {_cut(file)}", "warning"),
        "",
        literal("\n".join(lines[max(at - _AROUND_THE_CUT, 0) : at])),
        Rule(Text(f"cut off from line {file.cut_from_line:,}", "warning"), style="warning"),
        literal("\n".join(lines[at : at + _SHOWN]), "muted"),
    )


def briefing_page(found: Context, briefing: Briefing) -> RenderableType:
    off = Text(f"It is not given yet: `brain connect {found.client}` turns it on.", "warning")
    return Group(
        Text("What brain-tui adds to the files", "bold"),
        dotted(count(found.briefing_tokens, "token"), count(len(briefing.memories), "memory")),
        *([] if found.is_briefed else [off]),
        "",
        literal(briefing.text),
    )


def advice_page(advice: Advice, changes: Sequence[FileChange]) -> RenderableType:
    spared = f"It spares each session {count(advice.tokens, 'token')}." if advice.tokens else None
    summaries = (literal(one.summary, "muted") for one in changes)
    parts = [literal(advice.reason, "bold"), dotted(spared, advice.rule), *summaries]
    parts += [literal(advice.warning, "warning")] if advice.warning else []
    for change in changes:
        parts += [Text(), literal(change.name, "secondary")]
        parts += (*_lines("+", change.gained, "success"), *_lines("-", change.lost, "error"))
    return Group(*parts)


def _lines(sign: str, lines: Sequence[str], style: str) -> list[Text]:
    more = [Text(f"{sign} … {count(len(lines) - _SHOWN, 'more line')}", "muted")] if lines[_SHOWN:] else []
    return [*(literal(f"{sign} {line}", style) for line in lines[:_SHOWN]), *more]
