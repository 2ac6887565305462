"""Pipeline runs."""

from typing import Any

import click

from brain_tui.brain import Brain
from brain_tui.cli import output
from brain_tui.cli.field_flags import pairs
from brain_tui.cli.invocation import CommandGroup, Invocation
from brain_tui.model.records import Run
from brain_tui.model.times import local

_as_skill = click.option("--as-skill", metavar="NAME", help="Keep to the keys that config gives this skill")
_include_stale = click.option("--include-stale", is_flag=True, help="Also records over 30 days old")


def _brain(run: Invocation, skill: str | None) -> Brain:
    return run.brain if skill is None else run.brain.scoped_to(skill)


def _print_runs(records: list[Run], empty: str) -> None:
    outcomes = {True: "passed", False: "failed", None: None}
    rows = [
        (local(r.ts), r.pipeline, r.kind, r.judge_score, outcomes[r.passed], r.skill, r.key, r.reason)
        for r in records
    ]
    output.table(("Time", "Pipeline", "Kind", "Score", "Result", "Skill", "Key", "Reason"), rows, empty)


@click.group(cls=CommandGroup)
def runs() -> None:
    """Record pipeline runs and see how they fare."""


@runs.command()
@click.argument("pipeline")
@click.option("--score", "judge_score", type=float, help="The judge's score")
@click.option("--passed/--failed", default=None)
@click.option("--kind", default="outcome", help="outcome (the default) or failure")
@click.option("--skill")
@click.option("--reason")
@click.option("--key", help="Of the records with one key, the latest wins")
@click.option("--data", multiple=True, metavar="KEY=VALUE", help="Extra values; repeat it")
@click.option("--ts", help="When it ran. Default: now")
@_as_skill
def record(
    run: Invocation, pipeline: str, as_skill: str | None, data: tuple[str, ...], **fields: Any
) -> None:
    """Record one run."""
    stored = _brain(run, as_skill).runs.record(pipeline, data=pairs(data, "--data"), **fields)
    run.answer(
        stored,
        f"Recorded a run of {stored.pipeline}." + (" Its key was already in use." if stored.collided else ""),
    )


@runs.command("list")
@click.option("--pipeline")
@click.option("--skill")
@click.option("--kind")
@click.option("--key")
@_include_stale
@_as_skill
def list_runs(run: Invocation, as_skill: str | None, **wanted: Any) -> None:
    """List run records, oldest first."""
    records = _brain(run, as_skill).runs.list(**wanted)
    run.answer({"records": records}, lambda: _print_runs(records, "No runs match."))


@runs.command()
@_as_skill
def conflicts(run: Invocation, as_skill: str | None) -> None:
    """List every write whose key was already in use."""
    records = _brain(run, as_skill).runs.conflicts()
    run.answer({"conflicts": records}, lambda: _print_runs(records, "No key was written twice."))


@runs.command()
@click.argument("pipeline")
@_include_stale
@_as_skill
def stats(run: Invocation, pipeline: str, include_stale: bool, as_skill: str | None) -> None:
    """Show a pipeline's scores, failure patterns and recommendations."""
    found = _brain(run, as_skill).runs.stats(pipeline, include_stale=include_stale)

    def for_people() -> None:
        output.facts(
            {name: getattr(found, name) for name in ("runs", "avg_score", "pass_rate", "failures", "trend")}
        )
        output.say("\n".join(found.recommendations))

    run.answer(found, for_people)
