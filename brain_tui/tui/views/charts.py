"""The Health and Runs pages."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from brain_tui.model.records import Run
from brain_tui.model.results import Health, Move, count
from brain_tui.model.times import local
from brain_tui.tui.views.formatting import TYPE_STYLES, dotted, literal, pairs

if TYPE_CHECKING:
    from brain_tui.curation.runs import RunStats

_LEVELS = "▁▂▃▄▅▆▇█"


def sparkline(values: Sequence[float], top: float) -> Text:
    return Text(
        "".join(_LEVELS[max(0, min(7, round(7 * value / (top or 1))))] for value in values), "primary"
    )


class Bars:
    def __init__(self, title: str, counts: Mapping[str, int]) -> None:
        self._title, self._counts = title, counts

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self._title, "heading")
        room, most = max(options.max_width - 22, 4), max(self._counts.values(), default=0) or 1
        for name, number in self._counts.items():
            bar = "■" * max(bool(number), room * number // most)
            yield Text.assemble(
                (f"{name:<13}", "muted"), f"{number:>7,} ", (bar, TYPE_STYLES.get(name, "primary"))
            )


class Columns:
    """Side by side where each gets enough room, else one under the other."""

    def __init__(self, *parts: RenderableType, least: int = 36) -> None:
        self._parts, self._least = parts, least

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        across = max(1, min(len(self._parts), options.max_width // self._least))
        table = Table.grid(expand=True, padding=(0, 2, 1, 0))
        for _ in range(across):
            table.add_column(ratio=1)
        for start in range(0, len(self._parts), across):
            table.add_row(*self._parts[start : start + across])
        yield table


def health(report: Health) -> Group:
    store, growth = report["store"], report["growth"]
    soundness = Text("✓ sound", "success") if store["ok"] else literal(" ".join(store["problems"]), "error")
    totals = Text(count(report["memories"], "live memory"), "bold")
    by_type, by_tier = Bars("By type", report["by_type"]), Bars("By tier", report["by_tier"])
    by_status, by_age = Bars("By status", report["by_status"]), Bars("By age", report["by_age"])
    trend = Text.assemble(sparkline(growth, max(growth)), (f"  {growth[0]:,} → {growth[-1]:,}", "muted"))
    return Group(
        dotted(totals, f"{report['total']:,} in all", f"{store['bytes'] / 1e6:.1f} MB", soundness),
        "",
        Columns(by_type, Group(by_tier, "", by_status)),
        "",
        Columns(by_age, Group(Text(f"Growth over {len(growth)} weeks", "heading"), trend)),
        *(part for problem in report["folders"] for part in ("", literal(problem, "warning"))),
    )


def plan(moves: Sequence[Move]) -> RenderableType:
    if not moves:
        return Text("Nothing has earned a promotion, and nothing is due for the archive.", "muted")
    return pairs(
        (f"→ {move.to}", literal(move.title) + Text(f"\n{move.reason}", "muted")) for move in moves[:200]
    )


def pipeline(stats: "RunStats") -> Group:
    scores = stats.scores[-60:]
    facts = [
        (
            "scores",
            sparkline(scores, max(1, *scores)) + Text(f"  latest {scores[-1]:g}", "muted")
            if scores
            else None,
        ),
        ("average", None if stats.avg_score is None else f"{stats.avg_score:g}"),
        ("trend", stats.trend),
        ("pass rate", None if stats.pass_rate is None else f"{stats.pass_rate:.0%}"),
        ("30 days", f"{count(stats.runs, 'run')}, {count(stats.failures, 'failure')}"),
    ]
    parts: list[RenderableType] = [literal(stats.pipeline, "bold"), "", pairs(facts)]
    if stats.patterns:
        patterns = pairs((f"{found.count}×", f"{found.skill}: {found.reason}") for found in stats.patterns)
        parts += ["", Text("Failure patterns", "heading"), patterns]
    return Group(
        *parts, "", Text("Recommendations", "heading"), pairs(("·", line) for line in stats.recommendations)
    )


def collisions(runs: Sequence[Run]) -> Group:
    rows = pairs(
        (local(run.ts), dotted(run.key, run.pipeline, run.skill, style="")) for run in runs[-200:][::-1]
    )
    return Group(Text("Each write to a key that was already in use. The latest wins.", "muted"), "", rows)
