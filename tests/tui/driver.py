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
                break
            await asyncio.sleep(0.02)
        await self.pilot.pause()
        assert condition()

    async def loaded(self):
        await self.until(lambda: self.home.overview.revision >= 0 or self.home.failure)

    async def press(self, *keys):
        """All at once, as a quick typist would; then wait for whatever they started."""
        for key in keys:
            character = {"space": " "}.get(key, key if len(key) == 1 else None)
            self.app.post_message(events.Key("space" if key == " " else key, character))
        handled = asyncio.Event()
        self.app.call_later(handled.set)
        await handled.wait()
        await self.until(lambda: not self.home.busy)

    async def filter(self, query):
        await self.press("/", *query, "enter")

    @property
    def rows(self):
        return texts(self.home.panes.memories.items)

    @property
    def cursor(self):
        return self.home.panes.memories.current.content

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())


@asynccontextmanager
async def opened(brain, size=(120, 36)):
    async with BrainApp(brain).run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        await driver.loaded()
        yield driver
