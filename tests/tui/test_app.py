import shutil
from functools import partial

import pytest
from textual.color import Color

from brain_tui import Brain
from brain_tui.config import config_folder
from brain_tui.store.lock import locked
from brain_tui.tui.actions import ACTIONS, GROUPS
from brain_tui.tui.keys import Keys
from brain_tui.tui.themes import load_looks
from tests.helpers import DATA
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio


async def test_every_action_is_safe_in_every_pane_of_an_empty_brain(brain):
    async with opened(brain, (80, 24)) as ui:
        for action in ACTIONS.values():
            for pane in range(4) if action.name not in ("quit", "demo") else ():
                await ui.press(str(pane + 1))
                ui.app.later(partial(ui.home.perform, action.name))
                await ui.press()
                assert "met a bug" not in str(ui.home.receipt.content), action.name
                if ui.app.screen is not ui.home or ui.home.panes.is_filtering:
                    await ui.press("escape")
                    break
    assert not brain.path.exists()


def test_every_action_has_its_verb_and_keys_of_its_own():
    keys = [key for action in ACTIONS.values() for key in action.keys.split()]
    assert len(keys) == len(set(keys))
    for action in ACTIONS.values():
        assert callable(action.run)


async def test_keys_are_remapped_and_mistakes_are_named(configured):
    brain = configured('[keys]\ntrash = "d"\nfly = "w"\n[links]\nmax = "many"\n')
    brain.remember("The logo needs padding.")
    async with opened(brain) as ui:
        assert all(text in ui.screen for text in ("keys.fly", "links.max", "d trash"))
        await ui.press("x")
        assert len(ui.rows) == 1
        await ui.press("d")
        assert ui.rows == []


def test_a_key_taken_from_another_action_is_reported():
    assert Keys(GROUPS, {"approve": "x"}).problems == ["Config: keys.approve takes 'x' away from trash."]


async def test_the_palette_previews_a_theme_and_keeps_the_choice(brain):
    (config_folder() / "themes").mkdir(parents=True)
    (config_folder() / "themes" / "sepia.toml").write_text('[colors]\nprimary = "#c08040"\n')
    (config_folder() / "themes" / "broken.toml").write_text('[colors]\nprimary = "beige-ish"\n')
    async with opened(brain) as ui:
        assert "broken.toml: colors.primary is not a colour" in ui.screen
        await ui.press(":", *"theme light")
        await ui.until(lambda: ui.app.theme == "light")
        await ui.press("escape")
        assert ui.app.theme == "dark"
        await ui.press("ctrl+p", *"sepia", "enter")
    async with opened(brain) as ui:
        assert ui.app.theme == "sepia"


@pytest.mark.parametrize("name", ["dark", "light", "high-contrast"])
def test_every_ink_can_be_read_on_every_ground(name):
    def luminance(color):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in Color.parse(color).normalized
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    colors = load_looks()[0][name].colors
    for ink in ("foreground", "muted", "primary", "secondary", "accent", "success", "warning", "error"):
        for ground in ("background", "cursor", "idle_cursor"):
            darker, lighter = sorted(map(luminance, (colors[ink], colors[ground])))
            assert lighter / darker >= 4.5, (ink, ground)


async def test_the_palette_switches_brains(configured, tmp_path):
    brain = configured(f"[destinations]\nwork = '{tmp_path / 'work'}'\n")
    brain.remember("Standup is short.", destination="work")
    async with opened(brain) as ui:
        await ui.press(":", *"brain work", "enter")
        await ui.until(lambda: ui.rows == ["Standup is short."])


async def test_a_damaged_store_is_explained_and_a_repair_is_noticed(brain):
    brain.remember("Standup is short.")
    with (brain.path / "snapshot.json").open("ab") as file:
        file.write(b'}{"x":')
    async with opened(Brain.open(brain.path)) as ui:
        assert "doctor" in ui.screen
        await ui.press("n", "escape", "a", "H")
        brain.doctor(repair=True)
        await ui.until(lambda: ui.rows == ["Standup is short."])


async def test_a_bug_neither_ends_the_app_nor_shows_a_memory(brain, monkeypatch):
    brain.remember("Standup is short.")
    monkeypatch.setattr(Brain, "approve", lambda *_: {}["the secret plan"])
    async with opened(brain) as ui:
        await ui.press("a")
        assert "met a bug (KeyError" in ui.screen
        assert "secret plan" not in ui.screen


@pytest.mark.parametrize("keys", ["Xyjx", "xujx", "axjx", "Ux/tests\nx", "Fjx", "nNew one\x13jjx", "Hqjx"])
async def test_keys_typed_ahead_land_where_they_do_when_typed_slowly(tmp_path, keys):
    names, outcomes = [{"\n": "enter", "\x13": "ctrl+s"}.get(key, key) for key in keys], []
    for bursts in ([names], [[name] for name in names]):
        with Brain.open(tmp_path / str(len(bursts))) as brain:
            for text in ("Deploys use Argo.", "Logs go to Loki.", "Tests need Redis.", "Orders are kept."):
                brain.remember(text)
            async with opened(brain) as ui:
                for burst in bursts:
                    await ui.press(*burst)
            outcomes.append([(memory.content, memory.state) for memory in brain.list("is:any")])
    assert outcomes[0] == outcomes[1]
    assert "trashed" in dict(outcomes[0]).values()


@pytest.mark.parametrize("keys", [["x"], ["e", "!", "ctrl+s"]])
async def test_the_ui_says_that_it_waits_for_the_lock_and_then_goes_on(brain, keys):
    brain.remember("Standup is short.")
    async with opened(brain) as ui:
        with locked(brain.path, 1):
            ui.send(*keys)
            await ui.until(lambda: "Waiting for another process" in ui.screen)
        await ui.press()
        assert "Standup is short." not in ui.rows
        assert "Waiting" not in ui.screen


@pytest.mark.parametrize(("keys", "quits"), [("jq", True), (["n", "ctrl+c"], True), ("nq", False)])
async def test_a_waiting_ui_can_be_quit_but_not_by_a_letter_of_a_text(brain, keys, quits):
    brain.remember("Standup is short.")
    async with opened(brain) as ui:
        with locked(brain.path, 1):
            ui.send("a", "x")
            await ui.until(lambda: "Waiting for another process" in ui.screen)
            ui.send(*keys)
            await ui.until_no_more_keys()
            assert (ui.app.return_code == 0) == quits


async def test_a_click_does_not_overtake_the_keys_before_it(brain):
    for text in ("Deploys use Argo.", "Logs go to Loki.", "Tests need Redis."):
        brain.remember(text)
    async with opened(brain) as ui:
        with locked(brain.path, 1):
            ui.send("p", "x")
            await ui.until(lambda: ui.app.waiting)
            await ui.pilot.click("#memories", offset=(5, 2))
        await ui.press()
        assert (ui.rows, ui.cursor) == (["Logs go to Loki.", "Deploys use Argo."], "Deploys use Argo.")


async def test_an_import_that_ends_does_not_move_the_focus_of_someone_at_work(brain):
    brain.remember("Standup is short.")
    async with opened(brain) as ui:
        with locked(brain.path, 1):
            ui.send("I", *str(DATA / "cleanup-30.jsonl"), "enter")
            await ui.until(lambda: ui.app.progress and not ui.app._is_working)
            ui.send("j")
            await ui.until_no_more_keys()
        await ui.press()
        assert (len(ui.rows), ui.home.panes.item) == (31, None)


async def test_an_older_copy_of_the_brain_is_shown_when_it_is_put_back(brain, tmp_path):
    brain.remember("Standup is short.")
    older = shutil.copytree(brain.path, tmp_path / "older")
    brain.remember("Logs go to Loki.")
    async with opened(Brain.open(brain.path)) as ui:
        shutil.copytree(older, brain.path, dirs_exist_ok=True)
        await ui.until(lambda: ui.rows == ["Standup is short."])


async def test_a_long_dialog_scrolls_by_the_keys_of_the_lists(brain):
    async with opened(brain, (80, 24)) as ui:
        await ui.press("?")
        assert "Keep old" in ui.screen and "Half a page up" not in ui.screen
        await ui.press("G")
        assert "Keep old" not in ui.screen and "a synced file" in ui.screen
        await ui.press("g")
        assert "Keep old" in ui.screen
