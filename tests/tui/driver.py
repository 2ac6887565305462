import asyncio
from contextlib import asynccontextmanager

from textual import events

from brain_tui.tui.app import BrainApp
from tests.helpers import texts


class Driver:
    """The real UI, through its keys and what it draws."""

    def __init__(self, pilot):
        self.pilot, self.app, self.home = pilot, pilot.app, pilot.app.home

    async def until(self, condition):
        for _ in range(1_500):
            if condition():
                await self.pilot.pause()  # A watcher may give the app new work meanwhile.
                if condition():
                    return
            await asyncio.sleep(0.02)
        assert condition()

    async def loaded(self):
        await self.until(lambda: self.home.overview.revision >= 0 or self.home.overview.failure)

    def send(self, *keys):
        for key in keys:
            character = {"space": " "}.get(key, key if len(key) == 1 else None)
            self.app.post_message(events.Key("space" if key == " " else key, character))

    async def until_no_more_keys(self):
        """Until the app has received them, which is not yet to have acted on them."""
        handled = asyncio.Event()
        if self.app.call_later(handled.set):
            await handled.wait()

    async def press(self, *keys):
        """All at once, as a quick typist would; then wait for whatever they started."""
        self.send(*keys)
        await self.until_no_more_keys()
        await self.until(lambda: self.app.is_settled)

    async def filter(self, query):
        await self.press("/", *query, "enter")

    @property
    def rows(self):
        return texts(self.home.panes.memories.items)

    @property
    def cursor(self):
        return self.home.panes.memories.rows.current.content

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.strips)


@asynccontextmanager
async def opened(brain, size=(120, 36)):
    async with BrainApp(brain).run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        await driver.loaded()
        if not driver.home.overview.failure:
            await driver.until(lambda: driver.home.has_caught_up)
        yield driver
        # As a real exit does. `run_test` would take the screens away from under a key that is still at work.
        pilot.app.workers.cancel_all()
