"""The verify command."""

from typing import BinaryIO

import click

from brain_tui.cli import output
from brain_tui.cli.audit import print_findings
from brain_tui.cli.invocation import Invocation, command
from brain_tui.model.errors import InvalidInput
from brain_tui.model.proofs import Which
from brain_tui.model.review import Tally

_NOTHING_DUE = "No passage is new, changed or has lost a proof; --all asks about the rest again."
_LONGEST_ANSWER = 16 * 2**20


@command()
@click.argument("path", default=".")
@click.option("--with", "program", metavar="claude|codex|COMMAND", help="The program that reads the code")
@click.option("--all", "everything", is_flag=True, help="Also ask about what is verified already")
@click.option("--prompt", is_flag=True, help="Print the task for an agent's own session")
@click.option("--answer", type=click.File("rb"), metavar="FILE|-", help="Take that agent's answer")
@click.option("--save", is_flag=True, help="Write the proofs to .brain-proofs.jsonl, to be committed")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=900,
    metavar="SECONDS",
    help="How long to wait for each batch",
)
@click.option("--dry-run", is_flag=True, help="Print what the program would be sent, and run nothing")
def verify(
    run: Invocation,
    path: str,
    program: str | None,
    everything: bool,
    prompt: bool,
    answer: BinaryIO | None,
    save: bool,
    timeout: float,
    dry_run: bool,
) -> None:
    """Have your own model check each claim against the code."""
    ways, context = (program is not None) + prompt + bool(answer), click.get_current_context()
    if ways > 1 or not (ways or save or dry_run):
        raise click.UsageError("Give one of --with, --prompt and --answer, or --save.", context)
    if (prompt and save) or (dry_run and (save or answer or prompt)):
        raise click.UsageError(
            "--dry-run goes with --with alone, and --save does not go with --prompt.", context
        )
    proofs = run.brain.proofs
    which: Which = "all" if everything else "due"
    if not (dry_run or proofs.is_followed(path)):
        run.confirm("This checkout is not followed yet. Follow it? That changes no file.")
        run.brain.sync.follow(path)
    if dry_run:
        task = proofs.task(path, which)
        run.answer(task, "\n".join(task.prompts) or _NOTHING_DUE)
    elif prompt:
        text = proofs.prompt(path, which)
        run.answer({"prompt": text}, text or _NOTHING_DUE)
    elif not ways:
        run.report(proofs.save(path))
    else:
        tally = (
            proofs.answer(_text_of(answer), path)
            if answer
            else _ask(run, path, program or "", which, timeout)
        )
        saved = proofs.save(path) if save else None
        run.answer(tally or Tally(program=program or ""), lambda: _print(tally))
        if saved:
            output.warn(f"{saved.message}.")


def _text_of(file: BinaryIO) -> str:
    from brain_tui.model.encoding import decode

    if len(data := file.read(_LONGEST_ANSWER + 1)) > _LONGEST_ANSWER:
        raise InvalidInput("The answer is past the limit of 16 MiB.")
    return decode(data).text


def _ask(run: Invocation, path: str, program: str, which: Which, timeout: float) -> Tally | None:
    if not (task := run.brain.proofs.task(path, which)).prompts:
        return None
    run.confirm(task.question(program))
    with output.progress() as progress:
        return run.brain.proofs.verify(task, program, progress, timeout=timeout)


def _print(tally: Tally | None) -> None:
    if not tally:
        output.say(_NOTHING_DUE)
        return
    print_findings(tally.items)
    if tally.items:
        output.say("")
    for line in (f"{tally.message}.", *tally.notes):
        output.say(line)
    if tally.items:
        output.say(
            "To settle them, run `brain` here: in Review, f takes a rewrite, a keeps the text and u undoes."
        )
