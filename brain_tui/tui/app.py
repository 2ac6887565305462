"""The application: it wires the themes, the keys and the home screen together."""

import os
import sys
import threading
import time
from datetime import datetime

from rich.text import Text

from brain_tui.brain import Brain
from brain_tui.model.errors import describe_crash
from brain_tui.tui.actions import GROUPS
from brain_tui.tui.home import Home
from brain_tui.tui.keys import Keys
from brain_tui.tui.themes import DEFAULT, load_looks
from brain_tui.tui.ui import Ui


class BrainApp(Ui):
    CSS_PATH = "app.tcss"
    TITLE = "brain"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, brain: Brain, since: datetime | None = None) -> None:
        """With `since`, the news starts then and not at the last visit, and this visit is not noted."""
        looks, problems = load_looks()
        super().__init__(brain, Keys(GROUPS, brain.config.keys), looks)
        self.animation_level = "none"
        for look in looks.values():
            self.register_theme(look.theme)
        if brain.config.theme not in (None, *looks):
            problems.append(f"Config: ui.theme is not one of {', '.join(looks)}.")
        wanted = (self.preferences.theme, brain.config.theme, DEFAULT)
        self.theme = next(name for name in wanted if name and name in looks)
        self.home = Home(self, [*brain.config.problems, *self.keys.problems, *problems], since)

    def get_default_screen(self) -> Home:
        return self.home

    def _fatal_error(self) -> None:
        # Textual's own report prints local variables, which hold memories.
        self.panic(Text(describe_crash(self._exception or RuntimeError())))


def _end_with_the_terminal() -> None:
    """Exit once the terminal is gone, as Textual would spin if no SIGHUP came. A write cut short is safe."""
    while os.isatty(0):
        time.sleep(1)
    os._exit(129)


def run_app(brain: Brain, since: datetime | None = None) -> None:
    sys.setswitchinterval(0.001)  # A scan in the background must not keep a key waiting.
    app = BrainApp(brain, since)
    if os.isatty(0):
        threading.Thread(target=_end_with_the_terminal, daemon=True).start()
    app.run()
    if app.return_code:
        sys.exit(app.return_code)
