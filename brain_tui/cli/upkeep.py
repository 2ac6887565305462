"""Status, health, the doctor and the optional model."""

import click

from brain_tui.cli import output
from brain_tui.cli.invocation import CommandGroup, Invocation, command
from brain_tui.model.errors import StoreDamaged
from brain_tui.model.results import count

_BAR = 30


@command()
def status(run: Invocation) -> None:
    """Show counts, open sessions, the search mode and where the brain is."""
    found = run.brain.status()
    readable = {
        "open_sessions": [f"{session.id} ({session.project})" for session in found["open_sessions"]],
        "identity": [who for who, text in found["identity"].items() if text],
        "mode": found["mode"] + (f" ({found['mode_note']})" if found["mode_note"] else ""),
        "mode_note": None,
    }
    run.answer(found, lambda: output.facts({k.replace("_", " "): v for k, v in (found | readable).items()}))


@command()
def health(run: Invocation) -> None:
    """Report on the memories, the queue and the store."""
    report = run.brain.health()

    def for_people() -> None:
        for section in ("by_type", "by_tier", "by_status", "by_age", "findings"):
            counts = {name: number for name, number in report[section].items() if number}
            if counts:
                output.say(section.replace("_", " ").capitalize())
                for name, number in counts.items():
                    bar = "█" * max(1, _BAR * number // max(counts.values()))
                    output.say(f"  {name:<14}{number:>7,}  {bar}")
        store = report["store"]
        soundness = "sound" if store["ok"] else " ".join(store["problems"])
        totals = {name: report[name] for name in ("memories", "empty", "unlinked", "unused")}
        output.facts(totals | {"store": f"{store['bytes'] / 1e6:.1f} MB, {soundness}"})
        for problem in report["folders"]:
            output.say(problem)

    run.answer(report, for_people)


@command()
@click.option("--repair", is_flag=True, help="Keep the damaged files aside, and salvage what can be read")
def doctor(run: Invocation, repair: bool) -> None:
    """Check that the store is sound."""
    checkup = run.brain.doctor(repair=repair)
    lines = [f"The brain at {checkup.path} is sound: {count(checkup.memories or 0, 'memory')}."]
    if checkup.repaired:
        losses = [f"Not recovered: {loss}" for loss in checkup.lost] or ["Nothing was lost."]
        lines = [*checkup.problems, f"Repaired. The damaged files are in {checkup.kept}.", *losses, *lines]
    if checkup.ok or run.json:
        run.answer(checkup, "\n".join(lines))
    if not checkup.ok:
        raise StoreDamaged(checkup.problems[0])


@click.group(cls=CommandGroup)
def models() -> None:
    """The optional model for vector similarity."""


@models.command()
def download(run: Invocation) -> None:
    """Fetch the embedding model (23 MB) and turn it on."""
    with output.progress() as progress:
        folder = run.brain.download_model(progress)
    run.answer({"path": folder, "mode": run.brain.status()["mode"]}, f"The model is in {folder}.")
