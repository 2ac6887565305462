"""Connecting coding agents, and what they then run."""

import os

import click

from brain_tui.cli.invocation import Invocation, command
from brain_tui.model.results import count
from brain_tui.model.vocabulary import CLIENTS
from brain_tui.text.literal import printable

_NEXT_STEPS = {"codex": "Restart it, and trust the three hooks under /hooks."}


@command()
@click.argument("client", type=click.Choice(CLIENTS, case_sensitive=False))
@click.option("--remove", is_flag=True, help="Take the server and the hooks out again")
@click.option("--dry-run", is_flag=True, help="Only show what would change")
def connect(run: Invocation, client: str, remove: bool, dry_run: bool) -> None:
    """Add the MCP server and hooks to an agent's settings."""
    from brain_tui.agents.connect import changes, launch

    ours = launch.this_installation(run.brain.path, named=bool(run.where))
    planned = changes.plan(client, ours, remove=remove)
    if not (run.json and (run.yes or dry_run)):
        for line in (line for change in planned for line in change.diff.splitlines()):
            colour = {"+": "green", "-": "red"}.get(line[:1])
            click.secho(printable(line), fg=colour, err=run.json)
    if not planned:
        message = f"{client} is {'not' if remove else 'already'} connected; nothing to change."
    elif dry_run:
        message = f"Would change {count(len(planned), 'file')}."
    else:
        run.confirm(f"Change {count(len(planned), 'file')} of {client}?")
        # A running client may have written to its settings while the question was open.
        planned = changes.plan(client, ours, remove=remove)
        changes.apply(planned)
        next_step = _NEXT_STEPS.get(client, "Restart it to begin.")
        message = f"Disconnected {client}." if remove else f"Connected {client}. {next_step}"
    files = [
        {
            "path": str(change.path),
            "action": change.action,
            "diff": change.diff,
            "backup": None if dry_run or change.backup is None else str(change.backup_path),
        }
        for change in planned
    ]
    backups = [f"Backup: {file['backup']}" for file in files if file["backup"]]
    changed = [file["path"] for file in files]
    shape = {"client": client, "changed": changed, "files": files, "dry_run": dry_run, "message": message}
    run.answer(shape, "\n".join([*backups, message]))


@command()
def mcp(run: Invocation) -> None:
    """Serve the agents' tools over MCP, on standard input and output."""
    from brain_tui.agents.mcp.server import serve

    with run.open("mcp") as brain:
        serve(brain, run.session or os.environ.get("BRAIN_SESSION"))


@command()
@click.argument("event", type=click.Choice(["start", "prompt", "end"]))
@click.option("--client", type=click.Choice(CLIENTS), help="Default: worked out from the input")
def hook(run: Invocation, event: str, client: str | None) -> None:
    """Answer an agent's hook, given its JSON on standard input.

    start opens a session and gives the briefing, prompt gives a few memories that fit the prompt, and end
    closes the session. The exit code is always 0.
    """
    # Only the help: `main` hands a real call to the hooks before click is loaded.
