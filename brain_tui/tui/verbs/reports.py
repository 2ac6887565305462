"""The keys that report on the whole brain, and their pages: scan, the news, Health and Runs."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from brain_tui.model.keywords import Progress
from brain_tui.model.news import OwnStep
from brain_tui.model.records import Run
from brain_tui.model.reports import Health, Move
from brain_tui.model.results import count
from brain_tui.model.review import counted
from brain_tui.model.sections import Section
from brain_tui.model.times import local
from brain_tui.model.vocabulary import AGES
from brain_tui.tui.intents import (
    Background,
    Intent,
    Receipt,
    Selection,
    ShowItem,
    ShowMemory,
    ShowQuery,
    ShowSection,
    WriteStep,
)
from brain_tui.tui.screens.news_screen import NewsScreen, TakeBack
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.verbs import agent_start, curating
from brain_tui.tui.views.formatting import TYPE_STYLES, Columns, dotted, literal, pairs

if TYPE_CHECKING:
    from brain_tui.curation.runs import RunStats

_LEVELS = "▁▂▃▄▅▆▇█"


def scan(ui: Ui, at: Selection) -> Intent:
    def work(progress: Progress) -> Receipt:
        caveats: list[str] = []
        before = {item.id for item in ui.brain.review()}
        found = sum(item.id not in before for item in counted(ui.brain.scan(progress, warn=caveats.append)))
        return Receipt(
            f"Scanned: {count(found, 'new item') if found else 'nothing new'} to review", False, caveats
        )

    return Background(work, is_write=False)


async def news(ui: Ui, at: Selection) -> Intent:
    chosen = await ui.ask(NewsScreen(at.overview, await ui.read(ui.brain.steps)))
    if isinstance(chosen, TakeBack):
        return WriteStep(lambda: Receipt.of(ui.brain.advice.take_back(chosen.step)))
    if isinstance(chosen, OwnStep):
        return curating.travel(ui, at, lambda brain: brain.undo_to(chosen.number))
    if chosen and isinstance(chosen.project, str) and chosen.project in at.overview.grown:
        return await agent_start.context(ui, at._replace(section=Section(chosen.project)))
    if chosen and chosen.project:
        return ShowSection(
            Section(chosen.project if isinstance(chosen.project, str) else chosen.project.name)
        )
    return ShowMemory(chosen.events[0].memory.id) if chosen else None


async def health(ui: Ui, at: Selection) -> Intent:
    report, plan = await ui.read(ui.brain.health), (await ui.read(ui.brain.consolidate)).plan

    def row(section: str, name: str, number: int, *options: Option[Intent]) -> Choice[Intent]:
        return Choice(
            name, options, Text(f"{section:<8}", "muted"), f"{number:,}", partial(_health_page, report)
        )

    def queued(kind: str, number: int) -> Choice[Intent]:
        return row(
            "queue", kind, number, Option("enter", "review them", ShowItem(lambda item: item.kind == kind))
        )

    def consolidate() -> Receipt:
        return Receipt(f"Consolidated {count(len(ui.brain.consolidate(apply=True).plan), 'memory')}")

    choices = [queued(kind, n) for kind, n in report["findings"].items() if n] or [row("queue", "nothing", 0)]
    applying: list[Option[Intent]] = (
        [Option("enter", "apply the plan", WriteStep(consolidate))] if plan else []
    )
    choices.append(
        row("plan", "consolidate", len(plan), *applying)._replace(preview=partial(_plan_page, plan))
    )
    counts = {name: report[name] for name in ("unused", "unlinked", "empty")} | report["by_state"]
    filters = [("filter", name, number, f"is:{name}") for name, number in counts.items() if name != "active"]
    filters += [("age", name, number, AGES[name]) for name, number in report["by_age"].items()]
    choices += [
        row(section, name, n, Option("enter", "list them", ShowQuery(query)))
        for section, name, n, query in filters
        if n
    ]
    picker = Picker("Health", choices, layout="beside")
    return await ui.ask(picker)


async def runs(ui: Ui, at: Selection) -> None:
    records = ui.brain.runs
    every = [records.stats(name) for name in records.pipelines()]
    choices: list[Choice[None]] = [
        Choice(
            stats.pipeline,
            aside="" if stats.pass_rate is None else f"{stats.pass_rate:.0%} pass",
            preview=partial(_pipeline_page, stats),
        )
        for stats in every
    ]
    if collided := records.conflicts():
        choices.append(
            Choice("Key collisions", aside=f"{len(collided):,}", preview=partial(_collisions_page, collided))
        )
    empty = "No runs yet. `brain runs record NAME --score 0.8` adds one."
    await ui.ask(Picker("Pipeline runs", choices, layout="beside", empty=empty))


def _sparkline(values: Sequence[float], top: float) -> Text:
    return Text(
        "".join(_LEVELS[max(0, min(7, round(7 * value / (top or 1))))] for value in values), "primary"
    )


class _Bars:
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


def _health_page(report: Health) -> Group:
    store, growth = report["store"], report["growth"]
    soundness = Text("✓ sound", "success") if store["ok"] else literal(" ".join(store["problems"]), "error")
    totals = Text(count(report["memories"], "live memory"), "bold")
    by_type, by_tier = _Bars("By type", report["by_type"]), _Bars("By tier", report["by_tier"])
    by_status, by_age = _Bars("By status", report["by_status"]), _Bars("By age", report["by_age"])
    trend = Text.assemble(_sparkline(growth, max(growth)), (f"  {growth[0]:,} → {growth[-1]:,}", "muted"))
    return Group(
        dotted(totals, f"{report['total']:,} in all", f"{store['bytes'] / 1e6:.1f} MB", soundness),
        "",
        Columns(by_type, Group(by_tier, "", by_status)),
        "",
        Columns(by_age, Group(Text(f"Growth over {len(growth)} weeks", "heading"), trend)),
        *(part for problem in report["folders"] for part in ("", literal(problem, "warning"))),
    )


def _plan_page(moves: Sequence[Move]) -> RenderableType:
    if not moves:
        return Text("Nothing has earned a promotion, and nothing is due for the archive.", "muted")
    return pairs(
        (f"→ {move.to}", literal(move.title) + Text(f"\n{move.reason}", "muted")) for move in moves[:200]
    )


def _pipeline_page(stats: "RunStats") -> Group:
    scores = stats.scores[-60:]
    facts = [
        (
            "scores",
            _sparkline(scores, max(1, *scores)) + Text(f"  latest {scores[-1]:g}", "muted")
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


def _collisions_page(runs: Sequence[Run]) -> Group:
    rows = pairs(
        (local(run.ts), dotted(run.key, run.pipeline, run.skill, style="")) for run in runs[-200:][::-1]
    )
    return Group(Text("Each write to a key that was already in use. The latest wins.", "muted"), "", rows)
