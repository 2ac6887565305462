import random

import pytest
from textual import events

from brain_tui.tui.actions import ACTIONS
from scripts.staging import staged_brain
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio
# These leave the app or its brain, or reach outside it.
LEFT_OUT = {"quit", "editor", "verify", "second_opinion", "palette", "demo", "import", "copy"}
KEYS = [key for action in ACTIONS.values() if action.name not in LEFT_OUT for key in action.keys.split()]
KEYS += [*"jjjjk3344", "space", "enter", "enter", "ctrl+s", "backspace", *["escape"] * 8]
PASTES = ["[/bold]", "\x1b[2J\x9b", "one\r\ntwo\n\n- three", "東京 ❤️", '"', "x" * 3_000]


@pytest.mark.parametrize("seed", range(3))
async def test_no_run_of_keys_resizes_and_pastes_ends_the_app(seed, monkeypatch):
    dice, crashes = random.Random(seed), []

    def note_crash(error):
        if not type(error).__module__.startswith("brain_tui"):
            crashes.append(error)
        return ""

    monkeypatch.setattr("brain_tui.tui.home.describe_crash", note_crash)
    with staged_brain() as brain:
        async with opened(brain) as ui:
            for _ in range(50):
                if dice.random() < 0.2:
                    await ui.pilot.resize_terminal(dice.randint(10, 220), dice.randint(3, 60))
                if dice.random() < 0.15:
                    ui.app.post_message(events.Paste(dice.choice(PASTES)))
                await ui.press(*dice.choices(KEYS, k=5))
                if crashes:
                    raise crashes[0]
                assert ui.app.return_code is None
