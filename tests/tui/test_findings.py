import json
import sys

import pytest

from tests.helpers import items_of
from tests.lessons.tools import LINE, fail
from tests.proofs.tools import answer, false, holds, shop_in, verified
from tests.stand_in import program_that, running
from tests.sync.checkouts import commit, diff, git, is_clean, repository
from tests.sync.transcripts import Claude
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio


@pytest.fixture
def shop(brain, tmp_path):
    rules = "# Shop\n\n- Rates are in `src/rates.py`\n- Carts are in `src/cart.py`\n- See `src/never.py`\n"
    files = {"CLAUDE.md": rules, "src/rates.py": "rates", "src/cart.py": "cart", "src/kept.py": ""}
    (folder := repository(tmp_path / "shop", files)).joinpath("lib").mkdir()
    git(folder, "mv", "src/rates.py", "src/cart.py", "lib")
    brain.sync.follow(commit(folder, date="2025-06-01T12:00:00Z"))
    return folder


async def test_a_fix_is_shown_and_then_takes_one_key(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3")
        assert "2 findings" in ui.screen
        assert "moved to lib/" in ui.screen and "CLAUDE.md:" in ui.screen and " are in lib/" in ui.screen
        await ui.press("*", "f", "y")
        assert diff(shop)[2:] == ["+- Rates are in `lib/rates.py`", "+- Carts are in `lib/cart.py`"]
        await ui.press("u", "g", "x")
        assert len(diff(shop)) == 1
        await ui.press("u", "g", "a")
        assert is_clean(shop) and len(brain.list("status:approved")) == 1
        await ui.press("g", "e", *" now", "ctrl+s")
        assert diff(shop)[1].endswith(".py` now") and len(items_of(brain, "stale")) == 1


async def test_an_item_with_lines_in_several_files_shows_each(brain, shop):
    commit(
        shop,
        {".claude/commands/tax.md": "Read `lib/rates.py`\n", "AGENTS.md": "## In lib/rates.py\n\n- Tabs\n"},
    )
    git(shop, "mv", "lib/rates.py", "lib/tax.py")
    brain.resolve_each([item for item in items_of(brain, "stale") if not item.hunch], "dismiss")
    brain.scan()
    async with opened(brain) as ui:
        await ui.press("3")
        assert "commands/tax.md:1" in ui.screen and "## In lib/tax.py" in ui.screen
        await ui.press("x", "enter", "3", "f")
        assert diff(shop)[1::2] == ["+Read `lib/tax.py`", "+## In lib/tax.py"]


async def test_hunches_are_one_last_row_that_takes_no_verdict(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3", "G", "x", "a")
        assert "hunches 1 in shop" in " ".join(ui.screen.split()) and is_clean(shop)
        await ui.press("enter")
        assert "stale?" in ui.screen
        await ui.press("x")
        assert diff(shop) == ["-- See `src/never.py`"]


async def test_a_second_opinion_asks_first(brain, tmp_path, monkeypatch):
    name = brain.remember("The plan is [bold]done[/].").memory_id
    found = {"kind": "junk", "ids": [name], "quotes": ["[bold]done[/]"], "reason": "It is [red]over."}
    program = program_that(tmp_path, json.dumps({"findings": [found]}))
    async with opened(brain) as ui:
        ui.app.preferences.program = program
        await ui.press(":", *"second opinion", "enter", "enter")
        assert "Send 1 memory" in ui.screen and not (tmp_path / "prompt").exists()
        await ui.press("y")
        await ui.until(lambda: "adds 1 item to review" in ui.screen)
        await ui.press("3")
        assert "says: It is [red]over." in ui.screen and "[bold]done[/]" in ui.screen


async def test_editing_a_finding_keeps_a_line_that_arrives_meanwhile(brain, tmp_path):
    name = ".serena/memories/a.md"
    folder = repository(tmp_path / "shop", {name: "See `src/rates.py`\n\nTax is 20%.\n", "src/rates.py": "x"})
    git(folder, "mv", "src", "lib")
    brain.sync.follow(commit(folder, date="2025-06-01T12:00:00Z"))
    async with opened(brain) as ui:
        await ui.press("3", "e", *" now")
        (folder / name).write_text("See `src/rates.py`\n\nTax is 25%.\n")
        brain.sync.run()
        await ui.press("ctrl+s")
        assert (folder / name).read_text() == "See `src/rates.py` now\n\nTax is 25%.\n"


async def test_archiving_many_notes_says_first_that_their_files_go(brain, tmp_path, clock):
    notes = {
        f".serena/memories/journal/2025-01-0{n}.md": f"Worked on part {n} of the cart." for n in range(1, 7)
    }
    brain.sync.follow(folder := repository(tmp_path / "shop", notes))
    async with opened(brain) as ui:
        await ui.press("3", "A")
        assert "Change 6 files?" in ui.screen and is_clean(folder)
        await ui.press("y")
        assert not list(folder.rglob("*.md"))


async def test_verifying_asks_first_and_one_key_asks_again_about_a_lost_proof(brain, tmp_path):
    top = shop_in(tmp_path, brain)
    program = program_that(tmp_path, answer(holds(brain), false(brain, reason="It is [red]20.")))
    async with opened(brain) as ui:
        ui.app.preferences.program = program
        await ui.press("O", "enter")
        assert (
            "3 passages" in " ".join(ui.screen.replace("│", " ").split())
            and not (tmp_path / "prompt").exists()
        )
        await ui.press("y")
        await ui.until(lambda: "1 claim holds, 1 false" in ui.screen)
        await ui.press("3")
        assert "It is [red]20." in ui.screen and "PERCENT = 20" in ui.screen
        await ui.press("f")
        assert diff(top) == ["-- Tax is 19 percent.", "+- Tax is 20 percent."]
        commit(top, {"src/server.py": "PORT = int(8080)\n"})
        await ui.press("F")
        await ui.press("3", "G", "O", "y")
        await ui.until(lambda: "dropped" in ui.screen)
        assert [text in (tmp_path / "prompt").read_text() for text in ("port 8080", "20 percent")] == [
            True,
            False,
        ]


async def test_the_editor_opens_at_a_proof(brain, tmp_path, monkeypatch):
    verified(brain, top := shop_in(tmp_path, brain), holds(brain))
    script = f"import sys; open({str(tmp_path / 'opened')!r}, 'w').write(' '.join(sys.argv[1:]))"
    editor = tmp_path / ("vim.cmd" if sys.platform == "win32" else "vim")
    editor.write_text(
        f"@{running(script)} %*" if sys.platform == "win32" else f'#!/bin/sh\n{running(script)} "$@"'
    )
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", str(editor))
    async with opened(brain) as ui:
        await ui.filter("verified:holds")
        await ui.press("E", "j", "enter")
        assert (tmp_path / "opened").read_text() == f"+4 {top / 'src/server.py'}"


async def test_a_lesson_is_shown_edited_added_and_undone(brain, home, tmp_path):
    top = shop_in(tmp_path, brain)
    fail([Claude(home, top, f"s-{number}").say("Get on") for number in range(3)])
    brain.scan()
    async with opened(brain) as ui:
        await ui.press("3", "g")
        assert "$ pytest --timeout=5" in ui.screen and "3 of 3 sessions" in ui.screen
        await ui.press("x")
        assert "does not settle this lesson" in ui.screen
        await ui.press("e", "!", "ctrl+s")
        assert diff(top) == [f"+- {LINE}!"]
        await ui.press("u", "r")
        assert diff(top) == [] and not any(item.lesson for item in brain.scan())
