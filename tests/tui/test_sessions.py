import pytest

from tests.sync.checkouts import claude_folder, note, repository, write_all
from tests.sync.transcripts import Claude
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio


@pytest.fixture
def shop(brain, home, monkeypatch):
    monkeypatch.chdir(
        folder := repository(home / "shop", {"CLAUDE.md": "- Use tabs.\n", "AGENTS.md": "- No.\n"})
    )
    brain.sync.follow(folder)
    return folder


async def test_a_clients_session_appears_with_its_note_and_why_that_exists(brain, home, shop):
    async with opened(brain.acting(interface="tui")) as ui:
        path = (
            write_all(claude_folder(home, shop), {"a.md": note("Rounding", "Round half to even.")}) / "a.md"
        )
        Claude(home, shop).say("Fix [b]refunds").say("Keep [red]that \x1b[2Jin mind").write(path, "")
        await ui.until(lambda: "Fix [b]refunds" in ui.screen)
        await ui.press("1", "j")
        assert "claude-code · shop · refunds" in ui.screen and "Wrote  1" in ui.screen
        await ui.press("enter")
        assert "Why it exists" in ui.screen and "Keep [red]that" in ui.screen and "\x1b" not in ui.screen
        await ui.press("3")
        assert "You said  “Keep [red]that" in ui.screen


async def test_that_an_approved_rule_is_gone_stays_news_until_it_is_looked_at(brain, shop, clock):
    brain.approve(query="tabs")
    async with opened(brain) as ui:
        clock.advance(minutes=1)
        (shop / "CLAUDE.md").write_text("")
        await ui.until(lambda: "1 gone" in ui.screen)
    clock.advance(days=1)
    async with opened(brain) as ui:
        assert "1 gone" in ui.screen
        await ui.press("w", "escape")
    async with opened(brain) as ui:
        assert "gone" not in ui.screen


async def test_b_shows_each_clients_files_and_the_cut_and_opens_a_file(brain, home, shop):
    write_all(claude_folder(home, shop), {"MEMORY.md": "".join(f"- [n]({n}.md)\n" for n in range(1, 204))})
    async with opened(brain) as ui:
        await ui.press("b")
        await ui.until(lambda: "is cut off from line 201" in " ".join(ui.screen.replace("│", " ").split()))
        await ui.press("j")
        await ui.until(lambda: "─ cut off from line 201 ─" in ui.screen)
        await ui.press("j", "j", "enter")
        assert "Briefing for shop, as claude-code gets it" in ui.screen
        await ui.press("escape", "tab")
        assert "What codex starts with in shop" in ui.screen and "CLAUDE.md" not in ui.screen
        await ui.press("j", "enter")
        assert "No." in ui.screen and "Use tabs" not in ui.screen
