"""The commands that find what is wrong with memories, list it and settle it."""

import click

from brain_tui.cli import output
from brain_tui.cli.invocation import Invocation, command, text_from
from brain_tui.model.lessons import SessionsQuestion
from brain_tui.model.results import count
from brain_tui.model.review import Question, ReviewItem

_NO_TEXT = "\0"
_NOTHING_NEW = "There is nothing that this program has not seen."
_FLAG_VERDICTS = {
    "dismiss": "Leave the memories as they are, and do not raise this again",
    "approve": "Approve, say that it is still true, or add a lesson's line",
    "reject": "Reject",
    "promote": "Keep, and move up a tier",
    "archive": "Archive",
    "fix": "Apply the fix that the item offers",
    "cut": "Take out the passage that the item shows",
    "redact": "Remove a secret everywhere; cannot be undone",
}


def _print_items(run: Invocation, items: list[ReviewItem]) -> None:
    rows = ((item.id, item.kind + "?" * item.hunch, _some(item.memory_ids), _about(item)) for item in items)
    headers = ("Item", "Kind", "Memories", "Reason")
    run.answer({"items": items}, lambda: output.table(headers, rows, "The review queue is empty."))


def _some(ids: tuple[str, ...]) -> str:
    return " ".join(ids) if len(ids) <= 2 else f"{ids[0]} +{len(ids) - 1:,}"


def _about(item: ReviewItem) -> str:
    if lesson := item.lesson:
        return item.reason.rstrip(".") + (f". Approving adds: {lesson.draft}" if lesson.draft else "")
    is_whole = item.query or item.evidence or item.said_by or (item.kind == "conflict" and not item.proposal)
    return item.reason if is_whole or item.gist in item.reason else f"{item.reason.rstrip('.')}: {item.gist}"


@command()
def review(run: Invocation) -> None:
    """List what waits for a person's decision."""
    _print_items(run, run.brain.review())


@command()
@click.option(
    "--with", "program", metavar="claude|codex|COMMAND", help="Also ask this program for a second opinion"
)
@click.option("--sessions", is_flag=True, help="Ask instead for the corrections that you keep making")
@click.option("--project", help="Ask about this project only")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=300,
    metavar="SECONDS",
    help="How long to wait for each answer",
)
@click.option("--dry-run", is_flag=True, help="Print what it would be sent, and run nothing")
def scan(
    run: Invocation, program: str | None, sessions: bool, project: str | None, timeout: float, dry_run: bool
) -> None:
    """Look for conflicts, duplicates, secrets, junk and stale notes."""
    if program is None and (project or dry_run or sessions):
        raise click.UsageError(
            "--sessions, --project and --dry-run go with --with.", click.get_current_context()
        )
    brain, caveats = run.brain, list[str]()
    if sessions or not dry_run:
        with output.progress() as progress:
            brain.scan(progress, warn=caveats.append)
    for line in caveats:
        output.warn(line)
    if program is not None:
        question = (brain.lessons.question if sessions else brain.question)(program, project)
        if dry_run:
            run.answer(question, "\n".join(question.prompts) or _NOTHING_NEW)
            return
        output.warn(_answer_to(run, question, timeout) if question.prompts else _NOTHING_NEW)
    _print_items(run, brain.review())


def _answer_to(run: Invocation, question: Question | SessionsQuestion, timeout: float) -> str:
    run.confirm(question.message)
    with output.progress() as progress:
        if isinstance(question, SessionsQuestion):
            return f"{run.brain.lessons.ask(question, progress, timeout=timeout).message}."
        return f"{run.brain.second_opinion(question, progress, timeout=timeout).message}."


@command()
@click.argument("item")
@click.option(
    "--keep", type=click.Choice(["old", "new", "both"], case_sensitive=False), help="Which side wins"
)
@click.option("--merge", is_flag=False, flag_value=_NO_TEXT, metavar="[TEXT]", help="Merge, with this text")
@click.option("--file", metavar="FILE", help="Add a lesson's line to this file")
def resolve(
    run: Invocation, item: str, keep: str | None, merge: str | None, file: str | None, **flags: bool
) -> None:
    """Settle one item of the queue."""
    verdicts = [
        verdict for verdict in (keep, merge is not None and "merge", *filter(flags.get, flags)) if verdict
    ]
    if len(verdicts) != 1:
        choices = ", ".join(f"--{name}" for name in ("keep", "merge", *_FLAG_VERDICTS))
        raise click.UsageError(f"Give exactly one of {choices}.", click.get_current_context())
    if flags["redact"]:
        run.confirm("Redact the secret everywhere? This cannot be undone.")
    text = None if merge is None or merge == _NO_TEXT else text_from(merge)
    run.report(run.agreed(lambda: run.brain.resolve(item, verdicts[0], text, file=file)))


resolve.params += [
    click.Option([f"--{name}"], is_flag=True, help=text) for name, text in _FLAG_VERDICTS.items()
]


@command()
@click.option("--apply", is_flag=True, help="Carry the plan out, as one step that can be undone")
def consolidate(run: Invocation, apply: bool) -> None:
    """Plan which memories to promote and which to archive."""
    result = run.brain.consolidate(apply=apply)

    def for_people() -> None:
        rows = [(move.id, move.to, move.reason, move.title) for move in result.plan]
        output.table(("Id", "Becomes", "Because", "Memory"), rows, "Nothing to consolidate.")
        if rows:
            output.say(f"Changed {count(len(rows), 'memory')}." if apply else "Add --apply to do this.")

    run.answer(result, for_people)
