"""What screens and verbs share: the brain, the keys, and one worker that takes each key to its end."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from typing import ClassVar, TypeVar, cast

from textual import events
from textual.app import App
from textual.reactive import var
from textual.screen import Screen

from brain_tui.brain import Brain
from brain_tui.tui.keys import Keys
from brain_tui.tui.preferences import Preferences
from brain_tui.tui.themes import Look

T = TypeVar("T")
Task = Callable[[], Awaitable[object]]
_NOTICEABLE = 0.25
"""Seconds of waiting, after which the top bar says so."""


async def in_thread(work: Callable[[], T]) -> T:
    """Run work in a daemon thread, which unlike a Textual worker does not keep the app from quitting."""
    future = Future[T]()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


def _name_of(event: events.Key) -> str:
    return (event.is_printable and event.key != "space" and event.character) or event.key


class KeyedScreen(Screen[T]):
    AUTO_FOCUS: ClassVar[str | None] = ""

    def __init__(self) -> None:
        super().__init__()
        self.ready = asyncio.Event()
        """Set once the screen can take keys."""

    @property
    def ui(self) -> "Ui":
        return cast(Ui, self.app)

    @property
    def is_typing(self) -> bool:
        return self.focused is not None and self.focused.has_class("-typed")

    async def take_key(self, key: str) -> bool:
        """Act on a key; False leaves it to the focused widget."""
        return False

    async def may_quit(self) -> bool:
        return True


class Ui(App[None]):
    progress = var("")
    """What a job in the background is doing."""
    waiting = var("")
    """What the keys are waiting for, once that is noticeable."""
    is_opening = False
    reads_sessions = False
    """Whether what reads transcripts has been loaded. The first keys do not wait for that."""
    cancel_model: threading.Event | None = None
    """Setting this ends the model that is being asked. None if none is."""

    def __init__(self, brain: Brain, keys: Keys, looks: dict[str, Look]) -> None:
        super().__init__()
        self.brain, self.keys, self.looks = brain, keys, looks
        self.own_brain = brain
        """The brain to go back to from the demo."""
        self.preferences, self.cleanup = Preferences.load(), ExitStack()
        self.typed_ahead, self.keys_typed = list[str](), 0
        self._tasks = asyncio.Queue[Task | events.Key | events.Paste]()
        self._is_working, self._writing = False, asyncio.Lock()

    @property
    def look(self) -> Look:
        return self.looks[self.theme]

    @property
    def is_settled(self) -> bool:
        """Whether every key, and every job that one started, has been seen to."""
        return self._tasks.empty() and not (self._is_working or self.progress or self.is_opening)

    def on_mount(self) -> None:
        self.run_worker(self._work_until(lambda: False))

    def on_unmount(self) -> None:
        self.cleanup.close()

    def later(self, task: Task) -> None:
        """Have the worker do something after the keys that are waiting."""
        self._tasks.put_nowait(task)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        key = _name_of(event) if isinstance(event, events.Key) else "paste"
        if self.waiting and self._quits(key):
            self.exit(message="Quit while waiting. The keys that had not had their turn did nothing.")
        self.typed_ahead.append(key)
        self.keys_typed += 1
        self._tasks.put_nowait(event)

    def _quits(self, key: str) -> bool:
        """Whether a key that cannot have its turn is meant to quit, and not as a letter of some text."""
        one_key = {a.name for group in ("Move", "Mark", "Curate") for a in self.keys.groups[group]} | {"quit"}
        is_text = cast(KeyedScreen[None], self.screen).is_typing or not one_key.issuperset(
            map(self.keys.action_for, self.typed_ahead)
        )
        may_last = self.brain.is_waiting or bool(self.progress)
        return key in ("ctrl+c", "ctrl+q") or (
            self.keys.action_for(key) == "quit" and may_last and not is_text
        )

    async def _work_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            self._is_working = False
            task = await self._tasks.get()
            self._is_working = True
            await (self._take(task) if isinstance(task, events.Event) else task())

    async def _take(self, event: events.Key | events.Paste) -> None:
        key, screen, focused = self.typed_ahead.pop(0), self.screen, self.focused
        if isinstance(event, events.Key):
            if isinstance(screen, KeyedScreen) and await screen.take_key(key):
                return
            bound = None if event.is_printable else screen.active_bindings.get(event.key)
            if bound and bound.node is focused:
                await self.run_action(bound.binding.action, bound.node)
                return
        await super().on_event(event)
        handled = asyncio.Event()
        if focused and focused.call_later(handled.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(handled.wait(), 1)

    async def ask(self, dialog: KeyedScreen[T | None]) -> T | None:
        """Show a dialog, and give it the keys until it is dismissed."""
        answer = self.push_screen(dialog, wait_for_dismiss=True)
        await dialog.ready.wait()
        await self._work_until(answer.done)
        return answer.result()

    async def wait_for(self, job: Awaitable[T]) -> T:
        """Await a job while the keys wait. The screen is still painted, and the app can be quit."""
        task = asyncio.ensure_future(job)
        while not (await asyncio.wait([task], timeout=_NOTICEABLE))[0]:
            self.waiting = (
                "Waiting for another process…" if self.brain.is_waiting else self.progress or "Working…"
            )
        self.waiting = ""
        return task.result()

    async def read(self, work: Callable[[], T]) -> T:
        return await self.wait_for(in_thread(work))

    async def write(self, work: Callable[[], T]) -> T:
        """Run a write in a thread, once the earlier writes have finished."""
        async with self._writing:
            return await in_thread(work)

    async def action_quit(self) -> None:
        async def leave() -> None:
            if await cast(KeyedScreen[None], self.screen).may_quit():
                self.exit()

        self.later(leave)

    async def action_help_quit(self) -> None:  # type: ignore[override]
        """What ctrl+c does when there is no selection to copy."""
        await self.action_quit()
