import pytest

from brain_tui import Brain
from tests.helpers import SAMPLES, items_of, run_brain, texts
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_a_first_day_is_all_there_after_a_restart(tmp_path, cli, size):
    cli("import", SAMPLES / "claude-memory")
    cli("remember", "Use pnpm for all JavaScript packages.")
    cli("remember", "Use npm for all JavaScript packages.")
    async with opened(Brain.open(tmp_path / "brain"), size) as ui:
        assert len(ui.rows) == 10
        await ui.press(*"tttt", *"TTT")
        assert "pattern · semantic" in ui.screen
        assert [memory.type for memory in ui.home.panes.memories.items] == ["pattern"] * 2

        await ui.press("enter")
        assert "depth 0" in ui.screen
        approved = ui.cursor
        await ui.press("a", "j")
        trashed = ui.cursor
        await ui.press("x")
        assert trashed not in ui.rows
        assert "Trashed 1 memory · u to undo" in ui.screen
        await ui.press("u")
        assert ui.cursor == trashed

        await ui.press("escape", "3")
        assert "rival choices" in ui.screen
        await ui.press("<", "2", "s", "enter")
        assert "● workspace" in ui.screen

        before = ui.cursor
        run_brain("remember", "Invoices are numbered per country.", "--agent", "bot", check=True)
        await ui.until(lambda: "Invoices are numbered per country." in ui.rows)
        assert ui.cursor == before

        await ui.press("S", *"Tidied up", "enter", "i", *"Be brief.", "ctrl+s", "q")
        assert ui.app.return_code == 0

    brain = Brain.open(tmp_path / "brain")
    assert set(texts(brain.list("status:approved"))) == {approved, "Use pnpm for all JavaScript packages."}
    assert texts(brain.list("is:superseded")) == ["Use npm for all JavaScript packages."]
    assert trashed in texts(brain.list())
    assert items_of(brain, "conflict") == []
    assert [(s.summary, s.created, bool(s.ended)) for s in brain.sessions()] == [("Tidied up", 1, True)]
    assert brain.identity() == {"ai": "Be brief.", "user": ""}
    async with opened(brain, size) as ui:
        assert "depth 0" in ui.screen
