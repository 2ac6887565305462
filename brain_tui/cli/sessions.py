"""Sessions, what they start with, and identity."""

import copy

import click

from brain_tui.cli import output
from brain_tui.cli.invocation import CommandGroup, Invocation, command, text_from
from brain_tui.model.records import Session
from brain_tui.model.reports import Context
from brain_tui.model.results import count
from brain_tui.model.times import local


@click.group(cls=CommandGroup)
def session() -> None:
    """Start, end and list sessions."""


@session.command()
@click.option("--project", help="Default: that of the working folder")
@click.option("--id", help="Name the session, or resume the one with this id")
def start(run: Invocation, project: str | None, id: str | None) -> None:
    """Start or resume a session, and print its briefing."""
    started = run.brain.session_start(project, id=id)
    opening = f"{'Resumed' if started.resumed else 'Started'} session {started.session.id}"
    run.answer(started, f"{opening} in {started.session.project}.\n\n{started.briefing.text}")


@session.command()
@click.option("--summary", help="What happened, or - for standard input. Default: what it saved")
@click.option("--id", help="Default: your current session")
def end(run: Invocation, summary: str | None, id: str | None) -> None:
    """End a session and save its summary."""
    ended = run.brain.session_end(summary and text_from(summary), id=id)
    run.answer({"session": ended}, f"Ended session {ended.id}; it saved {count(ended.created, 'memory')}.")


stop = copy.copy(end)
stop.name = "stop"


def _print_sessions(sessions: list[Session], empty: str) -> None:
    rows = [
        (
            s.id,
            s.project,
            local(s.started),
            local(s.ended) if s.ended else "open",
            s.created,
            s.recalled,
            s.title or s.summary,
        )
        for s in sessions
    ]
    output.table(("Id", "Project", "Started", "Ended", "Saved", "Recalled", "About"), rows, empty)


@session.command()
def current(run: Invocation) -> None:
    """Show the session that your memories join."""
    found = run.brain.current_session()
    run.answer({"session": found}, lambda: _print_sessions([found] if found else [], "No session is open."))


@session.command("list")
@click.option("--limit", type=click.IntRange(1))
def list_sessions(run: Invocation, limit: int | None) -> None:
    """List sessions, open ones first."""
    with output.progress() as progress:
        run.brain.sync.read_transcripts(progress)
    found = run.brain.sessions(limit)
    run.answer(
        {"sessions": found}, lambda: _print_sessions(found, "No sessions yet. `brain start` opens one.")
    )


@session.command("edit")
@click.argument("id")
@click.option("--summary", required=True, help="The new summary, or - for standard input")
def edit_session(run: Invocation, id: str, summary: str) -> None:
    """Change a session's summary."""
    run.answer({"session": run.brain.set_summary(id, text_from(summary))}, "Saved the summary.")


@command()
@click.option("--project", help="Default: that of the working folder")
@click.option("--client", default="claude-code", help="Such as codex, gemini or cursor. Default: claude-code")
def context(run: Invocation, project: str | None, client: str) -> None:
    """List what a session starts with, and what that costs."""
    found = run.brain.context(project, client=client)
    run.answer(found, lambda: _print_context(found))


def _print_context(found: Context) -> None:
    rows: list[tuple[str, str, str]] = [
        (
            one.when,
            f"{one.tokens:,}",
            one.path + (f" (cut off from line {one.cut_from_line})" if one.cut_from_line else ""),
        )
        for one in sorted(found.files, key=lambda one: -one.tokens)
    ]
    if listed := [one.listed for one in found.files if one.listed]:
        what = f"The descriptions of skills, commands and subagents ({len(listed):,})"
        rows.append(("start", f"{sum(listed):,}", what))
    if found.is_briefed:
        rows.append(("start", f"{found.briefing_tokens:,}", "The briefing"))
    rows.sort(key=lambda row: row[0] != "start")
    output.table(("When", "Tokens", "File"), rows, f"{found.client} loads no file here.")
    output.say(
        f"A session of {found.client} in {found.project} starts with about {count(found.tokens, 'token')}."
    )
    if found.advice:
        output.say("")
        output.table(
            ("Item", "Spares", "Advice"),
            [(one.id, f"{one.tokens:,}", one.reason) for one in found.advice],
            "",
        )
        output.say(
            "`brain resolve ITEM --fix` takes one, and `brain undo` takes it back. `b` in the UI shows diffs."
        )


@command()
@click.option("--project", help="Default: that of the working folder")
@click.option("--client", help="Leave out what this client loads by itself")
def briefing(run: Invocation, project: str | None, client: str | None) -> None:
    """Print what a starting agent is told."""
    found = run.brain.briefing(project or run.brain.working_project(), client=client)
    run.answer(found, found.text)


@click.group(cls=CommandGroup)
def identity() -> None:
    """Show and set who the AI and the user are."""


@identity.command("show")
def show_identity(run: Invocation) -> None:
    """Show both identities."""
    texts = run.brain.identity()
    run.answer(texts, "\n\n".join(f"# {who}\n{text or '(empty)'}" for who, text in texts.items()))


@identity.command("set")
@click.argument("who", type=click.Choice(["ai", "user"], case_sensitive=False))
@click.argument("text")
def set_identity(run: Invocation, who: str, text: str) -> None:
    """Replace an identity. TEXT may be - for standard input."""
    run.answer(
        run.brain.set_identity(**{who: text_from(text)}),
        f"Saved the {who} identity. {run.brain.unheard}".strip(),
    )


@identity.command("history")
@click.argument("who", type=click.Choice(["ai", "user"], case_sensitive=False))
def identity_history(run: Invocation, who: str) -> None:
    """Show every text that an identity has had."""
    versions = run.brain.identity_history(who)
    rows = [(local(version.at), version.content) for version in versions]
    run.answer(
        {"versions": versions}, lambda: output.table(("Written", "Text"), rows, "It has never been set.")
    )
