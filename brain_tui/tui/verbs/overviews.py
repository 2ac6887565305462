"""Scan, Health and Runs."""

from functools import partial
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from brain_tui.model.results import Plan, count
from brain_tui.model.vocabulary import AGES
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.panes import REVIEW
from brain_tui.tui.screens.picker import Choice, Offer, Picker
from brain_tui.tui.verbs import finding
from brain_tui.tui.views import charts


def scan(home: Home) -> None:
    before = {item.id for item in home.overview.queue}

    def done(items: list[Any]) -> None:
        found = sum(item.id not in before for item in items)
        home.changed(
            f"Scanned: {count(found, 'new item') if found else 'nothing new'} to review", undoable=False
        )

    home.in_background(home.brain.scan, done)


def _open_queue(home: Home, kind: str) -> None:
    queue = home.panes.review
    queue.move_to(next((row for row, item in enumerate(queue.items) if item.kind == kind), 0))
    home.focus_pane(REVIEW)


def _consolidate(home: Home) -> None:
    home.changed(f"Consolidated {count(len(home.brain.consolidate(apply=True).plan), 'memory')}")


def _health_choices(home: Home, report: Any, plan: Plan) -> list[Choice]:
    def overview() -> RenderableType:
        return charts.health(report)

    def row(section: str, name: str, number: int, offer: Offer) -> Choice:
        return Choice(name, [offer], Text(f"{section:<8}", "muted"), f"{number:,}", overview)

    def listing(query: str) -> Offer:
        return Offer("enter", "list them", partial(finding.show, home, query))

    choices = [
        row("queue", kind, number, Offer("enter", "review them", partial(_open_queue, home, kind)))
        for kind, number in report["findings"].items()
        if number
    ]
    applying = [Offer("enter", "apply the plan", partial(_consolidate, home))] * bool(plan.plan)
    moves = Choice(
        "consolidate",
        applying,
        Text("plan    ", "muted"),
        f"{len(plan.plan):,}",
        lambda: charts.plan(plan.plan),
    )
    filters = [("filter", name, report[name], f"is:{name}") for name in ("unused", "unlinked", "empty")]
    filters += [
        ("filter", name, n, f"is:{name}") for name, n in report["by_state"].items() if name != "active"
    ]
    filters += [("age", name, number, AGES[name]) for name, number in report["by_age"].items()]
    listed = [
        row(section, name, number, listing(query)) for section, name, number, query in filters if number
    ]
    return [*(choices or [Choice("nothing", (), Text("queue   ", "muted"), "0", overview)]), moves, *listed]


def health(home: Home) -> None:
    def show(found: tuple[Any, Plan]) -> None:
        if home.is_active:
            choices = _health_choices(home, *found)
            home.app.push_screen(Picker("Health", lambda _: choices, layout="beside"))

    home.in_background(lambda progress: (home.brain.health(), home.brain.consolidate()), show)


def runs(home: Home) -> None:
    records = home.brain.runs
    every = [records.stats(name) for name in records.pipelines()]
    choices = [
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
    home.app.push_screen(Picker("Pipeline runs", lambda _: choices, layout="beside", empty=empty))
