"""The application: it wires the themes, the keys and the home screen together."""

import asyncio
import sys
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress

from rich.text import Text
from textual import events
from textual.app import App

from brain_tui.brain import Brain
from brain_tui.model.errors import describe_crash
from brain_tui.tui.actions import Keymap
from brain_tui.tui.preferences import Preferences
from brain_tui.tui.screens.base import KeyedScreen
from brain_tui.tui.screens.home import Home
from brain_tui.tui.themes import DEFAULT, Look, load_looks


class BrainApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "brain"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, brain: Brain) -> None:
        super().__init__()
        self.animation_level = "none"
        self.keymap = Keymap(brain.config.keys)
        self.preferences = Preferences.load()
        self.looks, problems = load_looks()
        self.cleanup = ExitStack()
        for look in self.looks.values():
            self.register_theme(look.theme)
        if brain.config.theme not in (None, *self.looks):
            problems.append(f"Config: ui.theme is not one of {', '.join(self.looks)}.")
        wanted = (self.preferences.theme, brain.config.theme, DEFAULT)
        self.theme = next(name for name in wanted if name and name in self.looks)
        self.home = Home(brain, [*brain.config.problems, *self.keymap.problems, *problems])

    @property
    def look(self) -> Look:
        return self.looks[self.theme]

    def get_default_screen(self) -> Home:
        return self.home

    def on_unmount(self) -> None:
        self.cleanup.close()

    async def on_event(self, event: events.Event) -> None:
        """Finish with each key before taking the next, so that keys typed ahead land where they should."""
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        screen, focused = self.screen, self.focused
        if isinstance(event, events.Key):
            key = event.character if event.is_printable and event.key != "space" else event.key
            if isinstance(screen, KeyedScreen) and await screen.take_key(key or ""):
                await self._settle()
                return
            bound = None if event.is_printable else screen.active_bindings.get(event.key)
            if bound and bound.node is focused:
                await self.run_action(bound.binding.action, bound.node)
                return
        await super().on_event(event)
        if focused:
            handled = asyncio.Event()
            if focused.call_later(handled.set):
                with suppress(TimeoutError):
                    await asyncio.wait_for(handled.wait(), 1)

    async def _settle(self) -> None:
        if isinstance(screen := self.screen, KeyedScreen):
            with suppress(TimeoutError):
                await asyncio.wait_for(screen.ready.wait(), 2)

    def terminal_lent(self) -> AbstractContextManager[None]:
        """While another program has the terminal."""
        return nullcontext() if self.is_headless else self.suspend()

    async def action_quit(self) -> None:
        if not isinstance(self.screen, KeyedScreen) or self.screen.may_quit():
            self.exit()

    async def action_help_quit(self) -> None:  # type: ignore[override]
        """What ctrl+c does when there is no selection to copy."""
        await self.action_quit()

    def _fatal_error(self) -> None:
        # Textual's own report prints local variables, which hold memories.
        self.panic(Text(describe_crash(self._exception or RuntimeError())))


def run_app(brain: Brain) -> None:
    sys.setswitchinterval(0.001)  # A scan in the background must not keep a key waiting.
    app = BrainApp(brain)
    app.run()
    if app.return_code:
        sys.exit(app.return_code)
