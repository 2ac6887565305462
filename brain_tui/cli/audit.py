"""The audit command, and its report for a person."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from brain_tui.cli import annotations, output
from brain_tui.cli.invocation import Invocation, command
from brain_tui.model.errors import InvalidInput
from brain_tui.model.proofs import PROOF_LOST
from brain_tui.model.results import count
from brain_tui.model.review import Audit, ReviewItem, counted


@command()
@click.argument("path", default=".")
@click.option("--strict", is_flag=True, help="Exit with 1 if there is a finding, or if git cannot answer")
@click.option("--hunches", is_flag=True, help="Also list what is only possibly wrong")
@click.option("--fix", is_flag=True, help="Make the sure fixes, and print what they changed")
@click.option("--sessions", is_flag=True, help="Also learn from this checkout's transcripts")
@click.option("--since", metavar="REV", help="Report only what the work since this revision has broken")
@click.option(
    "--format",
    "shape",
    type=click.Choice(["text", "sarif", "github"], case_sensitive=False),
    default="text",
    help="Print SARIF, or annotations for GitHub Actions",
)
def audit(
    run: Invocation,
    path: str,
    strict: bool,
    hunches: bool,
    fix: bool,
    sessions: bool,
    since: str | None,
    shape: str,
) -> int:
    """Check a checkout's agent memories against its code. Writes nothing without --fix."""
    from brain_tui.brain import Brain

    if run.json and shape != "text":
        raise click.UsageError("Give either --json or --format.", click.get_current_context())
    if fix and run.brain.agent:
        raise InvalidInput("Only a person can change the files that agents load.")
    with output.progress() as progress:
        result = Brain.audit(path, progress, since=since, fix=fix, sessions=sessions, brain=run.brain)
    # Which instructions a change may have made false is what --since is asked for.
    shown = [one for one in result.items if hunches or not one.hunch or (since and one.rule == PROOF_LOST)]
    if shape == "sarif":
        output.write_json(annotations.sarif(result, shown))
    elif shape == "github":
        for line in annotations.github(result, shown):
            output.say(line)
        output.say(_summary(result, shown))
    else:
        run.answer(result, lambda: _print(result, shown))
    for warning in () if run.json else result.warnings:
        output.warn(warning)
    return int(strict and bool(counted(result.items) or not result.is_complete))


def _print(result: Audit, shown: list[ReviewItem]) -> None:
    for change in result.fixed:
        output.styled((f"{_name(change.path)}:", "cyan"), (f"fixed {count(len(change.gained), 'line')}", ""))
        for line in change.marked_lines:
            output.styled((line, "red" if line.startswith("-") else "green"))
    print_findings(shown)
    if shown or result.fixed:
        output.say("")
    output.say(_summary(result, shown))
    if sure := counted(result.items):
        if fixable := sum(item.is_surely_fixed for item in sure):
            output.say(f"`brain audit --fix` fixes {fixable} of them.")
        output.say(
            "To settle them, run `brain` here and press enter: in Review, f fixes, x cuts and u undoes."
        )


def print_findings(items: list[ReviewItem]) -> None:
    for item in items:
        for where, rule, text in dict.fromkeys(_lines_of(item)):
            output.styled((where, "cyan"), (rule, "yellow"), (text, ""))


def _summary(result: Audit, shown: list[ReviewItem]) -> str:
    if not result.files:
        return f"No agent's memories or instructions were found in {result.path}."
    sure, files = len(counted(result.items)), count(len(result.files), "file")
    unsure, size = len(result.items) - sure, f"{files} of about {count(result.tokens, 'token')}"
    hint = "" if shown == result.items else " (--hunches lists them)"
    more = f", and {count(unsure, 'hunch', 'hunches')}{hint}" if unsure else ""
    held = f"{count(result.checked, 'claim')} in {files} {'holds' if result.checked == 1 else 'hold'}"
    if result.items or result.is_narrowed or not result.checked:
        checked = f" Checked {count(result.checked, 'claim')}." if result.checked else ""
        return f"{count(sure, 'finding') if sure else 'No findings'} in {size}{more}.{checked}"
    return f"No findings: {held}."


def _name(path: str | None) -> str:
    return os.path.relpath(path) if path and Path(path).is_relative_to(Path.cwd()) else path or ""


def _lines_of(item: ReviewItem) -> Iterator[tuple[str, str, str]]:
    """An item's report lines, each as place, kind and reason. A conflict or duplicate adds its two sides."""
    for note in annotations.notes_on(item):
        rule = "" if item.rule == item.kind else f" [{item.rule}]"
        yield (
            f"{_name(note.path)}:{note.line}:" if note.path else "sessions:",
            f"{item.kind}{'?' if item.hunch else ''}:",
            note.message + rule,
        )
    if item.lesson and item.lesson.draft:
        yield "    could add:", "", item.lesson.draft
    if item.kind in ("conflict", "duplicate") and item.variant != "mirror":
        first = item.places[0]
        other = next((place for place in item.places if place.memory_id != first.memory_id), item.places[-1])
        yield from ((f"    {_name(one.path)}:{one.line or 1}:", "", one.text[:160]) for one in (first, other))
