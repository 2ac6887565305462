"""Opening the terminal UI."""

import sys
import threading
from contextlib import suppress

from brain_tui.cli.invocation import Invocation, command
from brain_tui.model.errors import BrainError


def _need_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise BrainError("The UI needs a terminal. `brain --help` lists the commands that do not.")


def open_ui(run: Invocation) -> None:
    _need_terminal()
    brain = run.open("tui")

    def read() -> None:
        with suppress(Exception):  # The UI reads it again, and names the cause.
            brain.revision()

    threading.Thread(target=read, daemon=True).start()  # The disk works while Textual loads.
    from brain_tui.tui.app import run_app

    run_app(brain)


@command()
def demo(run: Invocation) -> None:
    """Open the UI on a throwaway brain with a realistic, messy history."""
    _need_terminal()
    from brain_tui.demo import last_visit, throwaway_brain
    from brain_tui.tui.app import run_app

    with throwaway_brain() as brain:
        run_app(brain, last_visit(brain))
