"""Import and export."""

import sys
from functools import partial
from typing import Any

import click

from brain_tui.cli import output
from brain_tui.cli.invocation import Invocation, command
from brain_tui.model.errors import WouldOverwrite
from brain_tui.model.results import count
from brain_tui.model.transfers import Exported
from brain_tui.sources.registry import READABLE, WRITABLE


@command("import")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--format", help=f"Default: recognised by content. One of {', '.join(READABLE)}")
@click.option("--project", help="Put every memory in this project")
@click.option("--approve", is_flag=True, help="Import as approved, not as candidates")
@click.option("--dry-run", is_flag=True, help="Only count what would be imported")
def import_(run: Invocation, paths: tuple[str, ...], **options: Any) -> None:
    """Bring in memories. PATH is a file, a store's folder, a folder above it, or - for standard input."""
    given = [sys.stdin.buffer if path == "-" else path for path in paths]
    with output.progress() as progress:
        report = run.brain.import_(*given, progress=progress, **options)
    skipped = [f"Skipped {entry['where']}: {entry['reason']}" for entry in report.skipped]
    lines = [*output.capped(skipped), *output.capped(report.warnings), f"{report.message}."]
    if report.review and not report.dry_run:
        lines.append(f"{count(report.review, 'item')} in the review queue; `brain` opens it.")
    run.answer(report, "\n".join(lines))


_format = click.option(
    "--format", help=f"One of {', '.join(WRITABLE)}. Default: by the file's ending, else json, a full backup"
)
_query = click.option("--query", help="Only the memories that match")


@command()
@click.argument("path", required=False)
@_format
@_query
def export(run: Invocation, path: str | None, format: str | None, query: str | None) -> None:
    """Write memories to a file or folder, or to standard output."""
    write = partial(run.brain.export, None if path == "-" else path, format=format, query=query)
    try:
        result = write()
    except WouldOverwrite as clash:
        run.confirm(str(clash))
        result = write(overwrite=True)
    if result.text is not None:
        _print(run, result)
    else:
        run.answer(
            result, f"Exported {count(result.memories, 'memory')} to {result.path} as {result.format}."
        )


@command()
@_format
@_query
def dump(run: Invocation, format: str | None, query: str | None) -> None:
    """Export to standard output."""
    _print(run, run.brain.export(format=format, query=query))


def _print(run: Invocation, result: Exported) -> None:
    # --json promises one object, which JSON Lines are not.
    if run.json and result.format != "json":
        output.write_json(result)
    else:
        output.write_exact(result.text or "")
