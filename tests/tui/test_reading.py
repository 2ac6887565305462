"""Real notes and documents: the layout, paging, the passage cursor, and what is new."""

import re

import pytest

from tests.sync.checkouts import RULES, diff, follow_unread, is_clean, note, one, repository, write_all
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio
STEPS = [f"Step {n} is **done** with `tool{n}`." for n in range(80)]


@pytest.fixture
def shop(brain, tmp_path, monkeypatch):
    files = {"CLAUDE.md": RULES, ".claude/memory/deploy.md": note("Deploy", "- " + "\n- ".join(STEPS))}
    files[".claude/memory/MEMORY.md"] = "- [Deploy](deploy.md)\n"
    brain.remember("Be brief.")
    monkeypatch.chdir(folder := repository(tmp_path / "shop", files))
    return follow_unread(brain, folder)


def steps_on(screen):
    return {int(number) for number in re.findall(r"Step (\d+) is", screen)}


async def test_it_opens_on_the_checkout_and_pane_1_narrows(brain, shop):
    async with opened(brain) as ui:
        assert "Be brief." not in ui.rows
        await ui.press("1", "G")
        assert ui.rows == ["Be brief."]
        await ui.press("k")
        assert ui.rows[0] == "Orders are kept for seven years." and len(ui.rows) == 6
        await ui.press("n", *"Ship on Mondays", "ctrl+s")
    assert "Ship on Mondays" in (shop / "CLAUDE.md").read_text()


async def test_review_shows_a_page_of_a_rendered_note_and_one_key_reads_on(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3")
        assert "• Step 0 is done with tool0." in ui.screen and "deploy.md:7" in ui.screen
        seen = steps_on(ui.screen)
        assert len(seen) >= 22
        for _ in range(3):
            await ui.press("space")
            seen |= steps_on(ui.screen)
        assert seen == set(range(80))
        await ui.press("a")
        assert one(brain, "Step 0").status == "approved"
        assert "Orders are kept" in ui.screen


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (120, 36), (200, 50)])
async def test_the_text_stays_in_view_wherever_a_verdict_can_be_given(brain, shop, size):
    async with opened(brain, size) as ui:
        await ui.filter("tool0")
        for key in ("2", "+", "4", "3", "+", "4"):
            await ui.press(key)
            assert 0 in steps_on(ui.screen), key


async def test_a_document_is_pruned_passage_by_passage(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3", "j", "4", "j", "x", "j", "j", "space", "space", "x", "y")
        cut = ["-- Edit files under `gen/`", "-1. Freeze the clock", "-2. Reset the sandbox"]
        assert set(cut) <= set(diff(shop))
        assert len(brain.list("file:CLAUDE.md")) == 3
        await ui.press("w", "j", "u")
        assert is_clean(shop)


async def test_a_verdict_on_several_passages_shows_their_lines_and_waits(brain, tmp_path):
    files = {
        "CLAUDE.md": "- Use tabs.\n- Ship on Fridays.\n",
        "AGENTS.md": "- Lint first.\n- Rest on Fridays.\n",
    }
    brain.sync.follow(folder := repository(tmp_path / "shop", files))
    async with opened(brain) as ui:
        await ui.filter("Fridays")
        await ui.press("*", "r", "enter")
        for name, line in (("CLAUDE.md", "- - Ship on Fridays."), ("AGENTS.md", "- - Rest on Fridays.")):
            assert re.search(rf"{name} loses 1 line.*\n.*{line}", ui.screen)
        await ui.press("escape")
        assert is_clean(folder) and not brain.list("status:rejected is:any")
        await ui.press("r", "y")
        assert sorted(diff(folder)) == ["-- Rest on Fridays.", "-- Ship on Fridays."]


async def test_the_cursor_stays_in_a_note_through_cuts_and_an_edit(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3", "4", "j", "j", "x", "x", "e", *"Now ", "ctrl+s")
        assert diff(shop)[:3] == [f"-- {step}" for step in STEPS[2:5]]
        assert "Now " in diff(shop)[3] and STEPS[4] in diff(shop)[3].replace("Now ", "")


async def test_a_passage_moves_to_another_file_or_is_split_off(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3", "4", "j", "M", *"CLAUDE.md", "enter")
        assert STEPS[1] in (shop / "CLAUDE.md").read_text()
        await ui.press("|", "y")
        assert one(brain, "Step 2 ").content == STEPS[2]
        await ui.press("u", "u")
        assert is_clean(shop)


async def test_a_change_deep_in_a_note_is_on_screen_with_no_key(brain, shop, clock):
    brain.approve(query="project:shop")
    async with opened(brain) as ui:
        assert "since" not in ui.screen
    clock.advance(days=3)
    deploy = shop / ".claude/memory/deploy.md"
    deploy.write_text(deploy.read_text().replace("tool70", "hammer"))
    write_all(shop, {".claude/memory/tax.md": note("Tax", "Rates are kept per country.")})
    async with opened(brain) as ui:
        await ui.until(lambda: "+ • Step 70 is done with hammer." in ui.screen)
        assert "- • Step 70 is done with tool70." in ui.screen and "1 new, 1 changed" in ui.screen
        await ui.press("w")
        assert "Rates are kept per country." in ui.screen and "hammer" in ui.screen


async def test_an_empty_queue_leads_to_the_other_projects(brain, bot, shop):
    brain.approve(query="project:shop")
    bot.remember("Tiles are cached for a day.", project="maps")
    async with opened(brain) as ui:
        await ui.press("3")
        assert "1 item elsewhere" in ui.screen
        await ui.press("3")
        assert ui.home.panes.item.project == "maps"


async def test_undo_puts_the_cursor_on_what_came_back(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3", "4", "j", "x", "j", "u", "x")
        assert diff(shop) == [f"-- {STEPS[1]}"]


async def test_rejecting_a_change_puts_the_old_text_back(brain, shop):
    brain.approve(query="project:shop")
    deploy = shop / ".claude/memory/deploy.md"
    deploy.write_text(deploy.read_text().replace("tool70", "hammer"))
    brain.sync.run()
    async with opened(brain) as ui:
        await ui.press("3", "r")
        assert is_clean(shop)
        await ui.press("2", "/", *"tool70", "enter", "x")
        assert "removed .claude/memory/deploy.md, changed .claude/memory/MEMORY.md" in ui.screen


async def test_an_edit_keeps_a_change_that_arrives_elsewhere_in_the_note(brain, shop):
    deploy = shop / ".claude/memory/deploy.md"
    async with opened(brain) as ui:
        await ui.press("3", "4", "e", *"Now ")
        deploy.write_text(deploy.read_text() + "- Tell support.\n")
        await ui.until(lambda: brain.list("support"))
        await ui.press("ctrl+s")
    assert "Now " in deploy.read_text() and "Tell support." in deploy.read_text()


async def test_what_its_file_lost_can_be_restored(brain, shop):
    async with opened(brain) as ui:
        (shop / "CLAUDE.md").write_text(RULES.replace("- Commit `.env`\n", ""))
        await ui.until(lambda: "1 gone" in ui.screen)
        await ui.press("w", "j", "enter")
        assert "A restore" in ui.screen
        await ui.press("A")
        assert is_clean(shop)


async def test_marking_like_notes_leaves_out_unread_files(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3", "*", "a")
    assert len(brain.list("status:candidate")) == 6
