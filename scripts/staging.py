"""The demo brain at a fixed moment with fixed ids, so that two pictures of it are the same."""

import asyncio
import os
import random
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from types import SimpleNamespace
from unittest import mock

from textual.pilot import Pilot

from brain_tui import Brain
from brain_tui.demo import last_visit, throwaway_brain
from brain_tui.model.ids import id_from
from brain_tui.tui.app import BrainApp

NOW = datetime(2026, 12, 18, 15, 30, tzinfo=UTC)
_read_the_zone = getattr(time, "tzset", lambda: None)  # Windows has none.


def _id_without_folder(seed: bytes) -> str:
    """The item for an unread file is named after its path, which holds the temporary folder."""
    return id_from(re.sub(rb"'[^']*shop-api", b"", seed))


@contextmanager
def staged_brain() -> Iterator[Brain]:
    try:
        with (
            mock.patch.dict(os.environ, TZ="UTC"),
            mock.patch("brain_tui.model.ids.os", SimpleNamespace(urandom=random.Random(1).randbytes)),
            mock.patch("brain_tui.curation.review.queue.id_from", _id_without_folder),
            mock.patch("brain_tui.curation.upkeep.health._size", return_value=300_000),
        ):
            _read_the_zone()
            with throwaway_brain(lambda: NOW) as brain:
                yield brain
    finally:
        _read_the_zone()


@contextmanager
def staged_app(theme: str = "dark") -> Iterator[BrainApp]:
    with staged_brain() as brain, mock.patch("pathlib.Path.home", return_value=brain.path.parent):
        app = BrainApp(brain, last_visit(brain))
        app.theme = theme
        yield app


async def play(pilot: Pilot[None], keys: Sequence[str]) -> None:
    app = pilot.app
    assert isinstance(app, BrainApp)
    for key in ("", *keys):
        if key:
            await pilot.press(key)
        while not app.is_settled or not app.home.has_caught_up:
            await asyncio.sleep(0.02)
    await pilot.pause(0.3)  # A form shows its preview after a pause in the typing.
    while any(one.node is app.screen is not app.home and not one.is_finished for one in app.workers):
        await asyncio.sleep(0.02)
    await pilot.pause()
