import re

import pytest

from tests.sync.checkouts import repository, write_all
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
AWKWARD = {
    "list[int] [/] [/var/log] [a to z": "list[int] [/] [/var/log] [a to z",
    "\x1b[31mred\x1b]0;title\x07\x9b2J": "␛[31mred␛]0;title␇\ufffd2J",
    "東京 List<String> __init__.py": "東京 List<String> __init__.py",
}


@pytest.mark.parametrize(("stored", "shown"), AWKWARD.items())
async def test_stored_text_is_literal_everywhere(brain, stored, shown):
    bot = brain.acting(agent=stored)
    brain.set_identity(ai=stored)
    brain.session_start(stored)
    memory_id = brain.remember(
        f"Always {stored}", tags=[stored], entities=[stored], metadata={stored: stored}
    ).memory_id
    brain.edit(memory_id, content=f"Always use {stored}")
    bot.remember(f"Never use {stored}", project=stored)
    brain.runs.record(stored, kind="failure", skill=stored, reason=stored)

    async with opened(brain, (160, 50)) as ui:

        async def look(*keys, expecting=shown):
            await ui.press(*keys)
            assert not CONTROL.search(ui.screen), keys
            assert expecting.lower() in ui.screen.lower(), keys

        for keys in ("[", "]", "]", "1j", "3", "2G"):
            await look(*keys)
        for key in "eLVXiSR":
            await look(key)
            await ui.press("escape")
        await look("b", expecting="Briefing")
        await look("escape", "S", "enter")
        assert f"ended the session in {shown.lower()}" in ui.screen.lower()


async def test_brackets_can_be_searched_for(brain):
    brain.remember("Close a tag with [/]")
    brain.remember("Annotate with list[int]")
    async with opened(brain) as ui:
        await ui.filter("[/]")
        assert ui.rows == ["Close a tag with [/]"]
        await ui.press("escape")
        await ui.filter("list[int")
        assert ui.rows == ["Annotate with list[int]"]


async def test_a_note_is_inert_in_every_view_of_it(brain, clock, tmp_path):
    sly = "[@click=app.quit]x[/] \x1b]8;;http://a\x07"
    links = "![logo](http://localhost/a.png) [site](file:///a) <img src=b>"
    text = f"# {sly}\n\n{links}\n\n```[/]\n{sly}\n```\n\n| a | b |\n|-|-|\n| {sly} | c |\n"
    folder = repository(tmp_path / "[b]shop", {"CLAUDE.md": "- One\n"})
    brain.sync.follow(folder)
    async with opened(brain):
        pass
    clock.advance(days=1)
    write_all(folder, {"CLAUDE.md": text, ".claude/memory/[b]a.md": text})
    brain.sync.run()
    async with opened(brain, (160, 50)) as ui:
        for keys in (["2"], ["4"], ["3"], ["4"], ["1", "G"], ["w"], ["j", "j"], ["escape", "2", "e"]):
            await ui.press(*keys)
            assert "[@click=app.quit]x[/]" in ui.screen and "http://localhost/a.png" in ui.screen, keys
            assert not CONTROL.search(ui.screen), keys
            styles = [part.style for strip in ui.strips for part in strip if part.style]
            assert not any(style.link or "@click" in style.meta for style in styles), keys
