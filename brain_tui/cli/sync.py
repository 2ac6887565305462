"""The commands that follow projects and sync files and folders."""

from typing import Any

import click

from brain_tui.cli import output
from brain_tui.cli.invocation import CommandGroup, Invocation
from brain_tui.sync import SyncReport


def _tell(run: Invocation, report: SyncReport, opening: str = "") -> None:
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
        _tell(run, report)


@sync.command("add")
@click.argument("path")
@click.option("--format", help="Such as markdown or claude-memory. Default: recognised by place or content")
@click.option("--project", help="The project that it holds")
def add_folder(run: Invocation, path: str, format: str | None, project: str | None) -> None:
    """Start syncing a folder or a document. A missing or empty folder gets our Markdown layout."""
    with output.progress() as progress:
        report = run.brain.sync.add(path, format=format, project=project, progress=progress)
    _tell(run, report)


@sync.command("list")
def list_folders(run: Invocation) -> None:
    """Show the synced folders and documents."""
    folders = run.brain.sync.list()
    rows = [(folder.format, folder.project, folder.files, folder.path) for folder in folders]
    headers = ("Format", "Project", "Memories", "Path")
    run.answer({"folders": folders}, lambda: output.table(headers, rows, "Nothing is synced."))


@sync.command("remove")
@click.argument("path")
def remove_folder(run: Invocation, path: str) -> None:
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
    _tell(run, run.brain.sync.send(*ids, query=query))


def _projects(run: Invocation) -> list[dict[str, Any]]:
    followed = run.brain.sync.followed()
    return [entry | {"followed": entry["name"] in followed} for entry in run.brain.projects()]


@click.group(cls=CommandGroup)
def project() -> None:
    """Follow, list and rename projects."""


@project.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--all", "everything", is_flag=True, help="Every checkout that your agents have worked in")
def add(run: Invocation, paths: tuple[str, ...], everything: bool) -> None:
    """Follow a checkout, by default this one: sync all that its agents load. Changes no file."""
    found = [one.path for one in run.brain.discover_projects()] if everything else []
    with output.progress() as progress:
        report = run.brain.sync.follow(*(paths or ([] if everything else ["."])), *found, progress=progress)
    names = [name for name in run.brain.sync.followed() if name != "global"]
    projects = f"{', '.join(names)} and " if names else ""
    _tell(run, report, f"Following {projects}your own files. ")


@project.command()
@click.argument("name")
def remove(run: Invocation, name: str) -> None:
    """Stop following a project, or `global`. Its files and its memories stay."""
    _tell(run, run.brain.sync.unfollow(name), f"No longer following {name}; its files and memories stay. ")


@project.command("list")
def list_projects(run: Invocation) -> None:
    """List projects with their counts."""
    found = _projects(run)
    rows = [(p["name"], p["memories"], p["sessions"], "yes" * p["followed"], p["path"]) for p in found]
    headers = ("Project", "Memories", "Sessions", "Followed", "Checkout")
    run.answer({"projects": found}, lambda: output.table(headers, rows, "No projects yet."))


@project.command()
@click.argument("old")
@click.argument("new")
def rename(run: Invocation, old: str, new: str) -> None:
    """Rename a project. If NEW exists, the two are merged."""
    result = run.brain.rename_project(old, new)
    run.answer({"projects": _projects(run), "changed": result.changed}, f"{result.message}.")
