"""The thread that notices what agents write, and keeps synced folders in step."""

import gc
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from brain_tui.brain import Brain
from brain_tui.model.errors import StoreError, describe_crash
from brain_tui.sync import SyncReport
from brain_tui.tui.state import Overview, Rows, View, read_overview, read_rows

_POLL, _SYNC, _CLOCK = 0.2, 1.0, 60.0
"""Seconds between looks at the journal, at synced folders, and at ages and expiry."""
_SYNC_SHARE = 0.005
"""Of the time, at most, so that large folders are looked at less often."""


@dataclass
class Loaded(Message):
    brain: Brain
    rows: Rows
    overview: Overview | None = None


@dataclass
class News(Message):
    text: str
    is_error: bool = False
    is_fatal: bool = False
    """The brain cannot be read at all."""


class Watcher(threading.Thread):
    def __init__(self, brain: Brain, view: Callable[[], View], post: Callable[[Message], object]) -> None:
        super().__init__(daemon=True)
        self._brain, self._view, self._post = brain, view, post
        self._stopped = threading.Event()
        self.has_rows, self.painted = threading.Event(), threading.Event()
        self.shown_revision = -1
        self._read_at = self._sync_at = 0.0
        self._sync_errors: list[str] = []

    def stop(self) -> None:
        self._stopped.set()

    def sync_soon(self) -> None:
        self._sync_at = 0.0

    def run(self) -> None:
        failure, pause = "", 0.0
        while not self._stopped.wait(pause):
            try:
                self._look()
                self._sync()
                failure, pause = "", _POLL
            except Exception as error:
                if failure != (failure := describe_crash(error)):
                    self._post(News(failure, is_error=True, is_fatal=True))
                self.shown_revision, pause = -1, 2.0
            if not gc.isenabled():
                gc.freeze()  # What is loaded by now stays, so collections need not pause to walk it.
                gc.enable()

    def _look(self) -> None:
        brain, first = self._brain, not self._read_at
        if brain.revision() == self.shown_revision and time.monotonic() - self._read_at < _CLOCK:
            return
        self._read_at = time.monotonic()
        if first:
            self._post(Loaded(brain, read_rows(brain, self._view())))
            self.has_rows.set()
            self.painted.wait(1)  # Working out the queue now would hold up the first rows.
        overview = read_overview(brain)
        self.shown_revision = overview.revision
        self._post(Loaded(brain, read_rows(brain, self._view()), overview))
        if first:
            brain.prepare_search()

    def _sync(self) -> None:
        if time.monotonic() < self._sync_at or self._stopped.is_set():
            return
        started = time.thread_time()
        try:
            report = self._brain.sync.run()
        except StoreError as error:  # A busy or read-only brain can still be shown.
            report = SyncReport(errors=[str(error)])
        spent = 0 if report.changed else time.thread_time() - started
        self._sync_at = time.monotonic() + max(_SYNC, min(spent / _SYNC_SHARE, 30))
        if report.errors and report.errors != self._sync_errors:
            self._post(News(report.errors[0], is_error=True))
        self._sync_errors = report.errors
