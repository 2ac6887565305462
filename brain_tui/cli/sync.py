"""Synced folders."""

import click

from brain_tui.cli import output
from brain_tui.cli.invocation import CommandGroup, Invocation
from brain_tui.sync import SyncReport


def tell(run: Invocation, report: SyncReport, opening: str = "") -> None:
    problems = [*(f"Error: {error}" for error in report.errors), *([] if run.json else report.warnings)]
    for line in output.capped(problems):
        output.warn(line)
    run.answer(report, f"{opening}{report.message}.")
    if report.errors:
        raise click.exceptions.Exit(1)


@click.group(cls=CommandGroup, invoke_without_command=True)
@click.pass_context
def sync(context: click.Context) -> None:
    """Keep files and folders in step with the brain, both ways."""
    if context.invoked_subcommand is None:
        run = context.ensure_object(Invocation)
        with output.progress() as progress:
            report = run.brain.sync.run(progress)
        if not run.brain.sync.list():
            report.warnings.append(
                "Nothing is synced yet; `brain project add` or `brain sync add PATH` starts."
            )
        tell(run, report)


@sync.command()
@click.argument("path")
@click.option("--format", help="Such as markdown or claude-memory. Default: recognised by place or content")
@click.option("--project", help="The project that it holds")
def add(run: Invocation, path: str, format: str | None, project: str | None) -> None:
    """Start syncing a folder or a document. A missing or empty folder gets our Markdown layout."""
    with output.progress() as progress:
        report = run.brain.sync.add(path, format=format, project=project, progress=progress)
    tell(run, report)


@sync.command("list")
def list_(run: Invocation) -> None:
    """Show the synced folders and documents."""
    folders = run.brain.sync.list()
    rows = [(folder.format, folder.project, folder.files, folder.path) for folder in folders]
    headers = ("Format", "Project", "Memories", "Path")
    run.answer({"folders": folders}, lambda: output.table(headers, rows, "Nothing is synced."))


@sync.command()
@click.argument("path")
def remove(run: Invocation, path: str) -> None:
    """Stop syncing a folder or a document. Its files and its memories stay."""
    folder = run.brain.sync.remove(path)
    run.answer(folder, f"{folder.path} is no longer synced. Its files and memories are as they were.")


@sync.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--query", help="Every live memory that matches")
def send(run: Invocation, ids: tuple[str, ...], query: str | None) -> None:
    """Write memories into the other tool's folder of their project."""
    if not ids and query is None:
        raise click.UsageError("Give ids or --query.")
    tell(run, run.brain.sync.send(*ids, query=query))
