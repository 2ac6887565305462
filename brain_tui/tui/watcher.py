"""The loops that notice what agents write, and keep synced files and sessions in step."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from brain_tui.brain import Brain
from brain_tui.model.errors import describe_crash
from brain_tui.sync import SyncReport
from brain_tui.tui.overview import Overview, Shown, View, read_all
from brain_tui.tui.ui import in_thread

_POLL, _SYNC, _CLOCK, _RETRY = 0.2, 1.0, 60.0, 2.0
"""Seconds between looks at the journal, at synced files, at ages and expiry, and at a damaged brain."""
_SYNC_SHARE = 0.005
"""The largest share of the time that syncing may take, so that large folders are synced less often."""


async def watch(
    brain: Brain, shown: Callable[[], tuple[Overview, View]], show: Callable[[Shown, Overview], None]
) -> None:
    """Read the brain again whenever it changes. `show` gets the result and the overview that it replaces."""
    cancelled = threading.Event()

    def next_news() -> tuple[Shown, Overview] | None:
        until = time.monotonic() + _CLOCK
        with suppress(Exception):  # Reading it all will name the cause.
            while not cancelled.wait(_RETRY if shown()[0].failure else _POLL):
                if brain.revision() != shown()[0].revision or time.monotonic() > until:
                    break
        overview, view = shown()
        return None if cancelled.is_set() else (read_all(brain, view), overview)

    try:
        while news := await in_thread(next_news):
            show(*news)
    finally:
        cancelled.set()


async def repeat(work: Callable[[], object]) -> None:
    """Keep reading transcripts, or learning from them. Work that gives something is soon done again."""

    def spent() -> float:
        started = time.thread_time()
        with suppress(Exception):  # A sync or a scan names the cause.
            if work():
                return 0
        return time.thread_time() - started

    while True:
        await asyncio.sleep(max(_SYNC, min(await in_thread(spent) / _SYNC_SHARE, 30)))


async def keep_in_step(
    brain: Brain, is_due: asyncio.Event, say: Callable[[str], None], caught_up: Callable[[], None]
) -> None:
    """Keep syncing files, sooner when `is_due` is set. `caught_up` is called after the first sync."""

    def sync() -> tuple[SyncReport, float]:
        started = time.thread_time()
        try:
            return brain.sync.run(), time.thread_time() - started
        except Exception as error:  # A busy or read-only brain can still be shown.
            return SyncReport(errors=[describe_crash(error)]), 0

    errors: list[str] = []
    for number in count():
        is_due.clear()
        report, spent = await in_thread(sync)
        if not number:
            await in_thread(lambda: brain.lessons)
            caught_up()
            with suppress(Exception):  # The first search would try again, and name the cause.
                await in_thread(brain.prepare_search)
        if report.errors and report.errors != errors:
            say(report.errors[0])
        errors, pause = report.errors, 0 if report.changed else min(spent / _SYNC_SHARE, 30)
        with suppress(TimeoutError):
            await asyncio.wait_for(is_due.wait(), max(_SYNC, pause))
        await asyncio.sleep(_POLL)  # The receipt is painted first.
