import pytest
from textual import events

from tests.helpers import files_holding, texts, write_jsonl
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio
FACTS = [
    "Invoices are numbered per country.",
    "The logo needs padding.",
    "Standup is short.",
    "Migrations are reviewed.",
]


@pytest.fixture
def stocked(brain):
    for fact in reversed(FACTS):
        brain.remember(fact)
    return brain


async def test_three_keys_trash_300_and_take_it_back(stocked, tmp_path):
    stocked.import_(
        write_jsonl(tmp_path / "spike.jsonl", [f"Spike note {n}" for n in range(300)]), project="spike"
    )
    async with opened(stocked) as ui:
        await ui.press("/", *"project:spike", "enter", "*", "x")
        assert "Trashed 300 memories · u to undo" in ui.screen
        assert texts(stocked.list()) == FACTS
        await ui.press("u")
        assert len(ui.rows) == 300


async def test_the_filter_matches_a_prefix_and_completes(stocked):
    async with opened(stocked) as ui:
        await ui.press("/", *"migratio")
        assert ui.rows == ["Migrations are reviewed."]
        await ui.press("ctrl+u", *"sta", "tab", *"cand", "tab")
        assert ui.home.panes.filter.value == "status:candidate"
        assert "No memory matches" in ui.screen
        await ui.press("escape")
        assert ui.rows == FACTS


async def test_a_broken_filter_explains_itself_and_offers_nothing_to_act_on(stocked):
    async with opened(stocked) as ui:
        await ui.press("/", *"type:nonsense", "enter", "*", "x")
        assert "Unknown type 'nonsense'" in ui.screen
        assert len(stocked.list()) == 4


async def test_escape_undoes_marks_before_the_filter(stocked):
    async with opened(stocked) as ui:
        await ui.press("v", "j", "j", "v", "/", *"logo", "enter")
        assert "3 marked (2 not shown)" in ui.screen
        await ui.press("escape")
        assert "marked" not in ui.screen
        assert len(ui.rows) == 1
        await ui.press("escape")
        assert (ui.rows, ui.cursor) == (FACTS, "The logo needs padding.")


async def test_verbs_act_on_the_marks_as_one_step(stocked):
    async with opened(stocked) as ui:
        await ui.press("space", "j", "space", "#", *"audit", "tab", "tab", *"dec", "enter")
        assert texts(stocked.list("type:decision tag:audit")) == [FACTS[0], FACTS[2]]
        await ui.press("u")
        assert stocked.list("tag:audit") == []


async def test_trash_restores_what_is_trashed(stocked):
    async with opened(stocked) as ui:
        await ui.press("x", "/", *"is:trashed", "enter")
        assert "x restore" in ui.screen
        await ui.press("x")
        assert texts(stocked.list()) == FACTS


async def test_purge_asks_and_enter_does_not_agree(stocked):
    async with opened(stocked) as ui:
        await ui.press("X", "enter")
        assert "cannot be undone" in ui.screen
        assert len(stocked.list()) == 4
        await ui.press("y")
        assert ui.rows == FACTS[1:]
    assert files_holding(stocked.path, FACTS[0]) == []


async def test_choosing_a_session_narrows_the_table(stocked):
    stocked.session_start("shop")
    stocked.remember("Refunds take a week.")
    async with opened(stocked) as ui:
        await ui.press("1", "j", "j")
        assert ui.rows == ["Refunds take a week."]
        await ui.press("e", *"Looked at refunds", "ctrl+s", "G")
        assert ui.rows == FACTS
    assert stocked.sessions()[0].summary == "Looked at refunds"


async def test_the_mouse_moves_the_cursor_and_the_focus(stocked):
    async with opened(stocked) as ui:
        await ui.press("1")
        await ui.pilot.click("#memories", offset=(10, 2))
        await ui.press("x")
        assert FACTS[2] not in ui.rows


async def test_the_wheel_scrolls_a_long_table_and_a_long_detail(brain, tmp_path):
    rows = [f"Note {n}" for n in range(60)] + ["\n\n".join(f"Line {n}" for n in range(60))]
    brain.import_(write_jsonl(tmp_path / "notes.jsonl", rows))
    async with opened(brain) as ui:
        table, pager = ui.home.panes.memories.rows, ui.home.panes.detail.pager
        await ui.until(lambda: table.show_vertical_scrollbar)
        for widget in (table, pager):
            widget.post_message(events.MouseScrollDown(widget, 1, 1, 0, 1, 0, False, False, False))
        await ui.until(lambda: table.scroll_y > 0 and pager.in_view.start > 0)


async def test_links_are_added_followed_and_removed(stocked):
    async with opened(stocked) as ui:
        await ui.press("L", "G", "enter", *"standup", "enter", *"supports", "enter")
        assert [link.type for link in stocked.list()[0].links] == ["supports"]
        await ui.press("L", "enter")
        assert ui.cursor == "Standup is short."
        await ui.press("L", "x")
        assert stocked.list()[0].links == ()


async def test_an_old_version_is_restored(brain):
    memory_id = brain.remember("Auth: cookies").memory_id
    brain.edit(memory_id, content="Auth: JWT")
    brain.edit(memory_id, content="Auth: passkeys")
    async with opened(brain) as ui:
        await ui.press("V", "j", "enter", "y")
        assert ui.rows == ["Auth: cookies"]
        assert ui.app.clipboard == "Auth: cookies"
    assert texts(brain.history(memory_id)) == [
        "Auth: cookies",
        "Auth: JWT",
        "Auth: passkeys",
        "Auth: cookies",
    ]
