import shlex
import sys

import pytest

from tests.helpers import texts
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio


def editor(monkeypatch, code):
    script = f"import sys, pathlib; path = pathlib.Path(sys.argv[1]); text = path.read_text(); {code}"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))


async def test_a_new_memory_shows_its_guess_and_its_rival_while_typed(brain):
    brain.remember("Always rebase feature branches.")
    async with opened(brain) as ui:
        await ui.press("n", *"Never rebase feature branches.")
        await ui.until(lambda: "conflicts  Always rebase" in ui.screen)
        assert "correction · semantic" in ui.screen
        await ui.press("ctrl+s")
        assert ui.cursor == "Never rebase feature branches."


async def test_a_mistake_keeps_the_form_and_a_draft_is_not_dropped_unasked(brain):
    async with opened(brain) as ui:
        await ui.press("n", *"Keep me", "tab", *"nope", "ctrl+s")
        assert "Unknown type 'nope'" in ui.screen
        await ui.press("escape")
        assert "Discard the draft?" in ui.screen
        await ui.press("escape", "ctrl+q")
        assert "Discard the draft?" in ui.screen
        await ui.press("n", "ctrl+u", "ctrl+s")
        assert ui.rows == ["Keep me"]


async def test_saving_over_an_agents_change_shows_both_versions(brain, bot):
    bot.remember("The API listens on port 8080.")
    async with opened(brain) as ui:
        await ui.press("e", *" Ask first.")
        bot.remember("The API listens on port 9090.")
        await ui.until(lambda: "9090" in ui.rows[0])
        await ui.press("ctrl+s")
        assert "changed while you were editing" in ui.screen
        assert texts(brain.list()) == ["The API listens on port 9090."]
        await ui.press("ctrl+s")
        assert ui.rows == ["The API listens on port 8080. Ask first."]


async def test_editing_a_field_leaves_the_text_byte_for_byte(brain):
    brain.remember("Colour is \x1b[31m here")
    async with opened(brain) as ui:
        await ui.press("e", "tab", *"gotcha", "ctrl+s")
    assert [(m.type, m.content) for m in brain.list()] == [("gotcha", "Colour is \x1b[31m here")]


async def test_a_failed_edit_in_the_editor_keeps_the_draft(brain, monkeypatch):
    brain.remember("The logo needs padding.", tags="design", project="web")
    async with opened(brain) as ui:
        editor(
            monkeypatch, "path.write_text(text.replace('type: fact', 'type: nope').replace('logo', 'icon'))"
        )
        await ui.press("E")
        assert "Your draft is kept" in " ".join(ui.screen.split())
        editor(monkeypatch, "sys.exit(3)")
        await ui.press("E")
        assert ui.rows == ["The logo needs padding."]
        editor(monkeypatch, "path.write_text(text.replace('nope', 'gotcha'))")
        await ui.press("E")
    found = brain.list()[0]
    assert (found.content, found.type, found.tags, found.project) == (
        "The icon needs padding.",
        "gotcha",
        ("design",),
        "web",
    )
    assert list((brain.path / "drafts").iterdir()) == []
