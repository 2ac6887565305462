"""Scan, the news, Health and Runs."""

from functools import partial

from rich.text import Text

from brain_tui.model.keywords import Progress
from brain_tui.model.news import OwnStep
from brain_tui.model.results import count, counted
from brain_tui.model.sections import Section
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
from brain_tui.tui.screens.news_screen import NewsScreen
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.verbs import curating
from brain_tui.tui.views import charts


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
    if isinstance(chosen, OwnStep):
        return curating.travel(ui, at, lambda brain: brain.undo_to(chosen.number))
    if chosen and chosen.project:
        return ShowSection(
            Section(chosen.project if isinstance(chosen.project, str) else chosen.project.name)
        )
    return ShowMemory(chosen.events[0].memory.id) if chosen else None


async def health(ui: Ui, at: Selection) -> Intent:
    report, plan = await ui.read(ui.brain.health), (await ui.read(ui.brain.consolidate)).plan

    def row(section: str, name: str, number: int, *options: Option[Intent]) -> Choice[Intent]:
        return Choice(
            name, options, Text(f"{section:<8}", "muted"), f"{number:,}", partial(charts.health, report)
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
        row("plan", "consolidate", len(plan), *applying)._replace(preview=partial(charts.plan, plan))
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
            preview=partial(charts.pipeline, stats),
        )
        for stats in every
    ]
    if collided := records.conflicts():
        choices.append(
            Choice("Key collisions", aside=f"{len(collided):,}", preview=partial(charts.collisions, collided))
        )
    empty = "No runs yet. `brain runs record NAME --score 0.8` adds one."
    await ui.ask(Picker("Pipeline runs", choices, layout="beside", empty=empty))
