"""Projects."""

from typing import Any

import click

from brain_tui.cli import output
from brain_tui.cli.invocation import CommandGroup, Invocation
from brain_tui.cli.sync import tell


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
    tell(run, report, f"Following {', '.join(names)}{' and ' * bool(names)}your own files. ")


@project.command()
@click.argument("name")
def remove(run: Invocation, name: str) -> None:
    """Stop following a project, or `global`. Its files and its memories stay."""
    tell(run, run.brain.sync.unfollow(name), f"No longer following {name}; its files and memories stay. ")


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
