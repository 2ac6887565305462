"""`brain audit`, and findings as lines that an editor can jump to."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from brain_tui.cli import output
from brain_tui.cli.invocation import Invocation, command
from brain_tui.model.records import Place
from brain_tui.model.results import Audit, ReviewItem, count, counted


@command()
@click.argument("path", default=".")
@click.option("--strict", is_flag=True, help="Exit with 1 if there is a finding")
@click.option("--hunches", is_flag=True, help="Also list what is only possibly wrong")
def audit(run: Invocation, path: str, strict: bool, hunches: bool) -> int:
    """Check a checkout's agent memories against its code. Writes nothing."""
    from brain_tui.brain import Brain

    with output.progress() as progress:
        result = Brain.audit(path, progress)
    run.answer(result, lambda: _print(result, with_hunches=hunches))
    return int(strict and bool(counted(result.items)))


def _print(result: Audit, *, with_hunches: bool) -> None:
    sure = counted(result.items)
    shown = result.items if with_hunches else sure
    for item in shown:
        for where, kind, text in dict.fromkeys(_lines(item)):
            output.styled((where, "cyan"), (kind, "yellow"), (text, ""))
    for warning in result.warnings:
        output.warn(warning)
    if not result.files:
        output.say(f"No agent's memories or instructions were found in {result.path}.")
        return
    size = f"{count(len(result.files), 'file')} of about {count(result.tokens, 'token')}"
    unsure = len(result.items) - len(sure)
    more = (
        f", and {count(unsure, 'hunch', 'hunches')}{'' if with_hunches else ' (--hunches lists them)'}"
        if unsure
        else ""
    )
    output.say(
        f"{chr(10) if shown else ''}{count(len(sure), 'finding') if sure else 'No findings'} in {size}{more}."
    )
    if sure:
        output.say("To fix them, run `brain` here and press enter: in Review, f fixes, x cuts and u undoes.")


def _where(place: Place, row: int | None = None) -> str:
    path = Path(place.path or "")
    name = os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
    return f"{name}:{(place.line or 1) + (0 if row is None else row - place.row)}"


def _lines(item: ReviewItem) -> Iterator[tuple[str, str, str]]:
    kind, first = f"{item.kind}{'?' if item.hunch else ''}:", item.places[0]
    if item.evidence and item.variant != "log":
        for one in item.evidence:
            place = [place for place in item.places if place.row <= one.row][-1]
            yield (
                f"{_where(place, one.row)}:",
                kind,
                one.sentence + (f"; write `{one.fix}`" if one.fix else ""),
            )
        return
    yield f"{_where(first)}:", kind, item.reason
    if item.kind in ("conflict", "duplicate"):
        other = next((place for place in item.places if place.memory_id != first.memory_id), item.places[-1])
        yield from ((f"    {_where(place)}:", "", place.text[:160]) for place in (first, other))
