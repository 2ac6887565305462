import pytest
from textual import events

from brain_tui.tui.screens.form import Field, Form
from tests.helpers import texts
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio
LONG = "\n".join(f"Line {number} of the note." for number in range(200))


async def editing(ui, text, row=None):
    """The editor of a form with one text."""
    form = Form("Edit", [Field("text", "Text", text, multiline=True, row=row)], lambda values: None)
    ui.app.later(lambda: ui.app.ask(form))
    await ui.until(lambda: form.ready.is_set())
    return form.focused


def style_of(ui, word):
    strips = ui.app.screen._compositor.render_strips()
    return next(part.style for strip in strips for part in strip if word in part.text)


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


async def test_editing_a_text_keeps_its_control_characters_and_shows_none(brain):
    text = "Red \x1b[31m\tand\x0cmore\nOne\u2028line \x85 \u202e \U000f0000 ␛\nThe \x07 end"
    brain.remember(text)
    async with opened(brain) as ui:
        await ui.press("e", "!")
        assert "One␤line" in ui.screen and "Red ␛[31m" in ui.screen
        await ui.press("ctrl+s")
    assert texts(brain.list()) == [text + "!"]


@pytest.mark.parametrize(("size", "lines"), [((120, 36), 24), ((80, 24), 11), ((200, 50), 38)])
async def test_the_text_fills_the_screen_and_stays_put_under_a_preview(brain, size, lines):
    brain.remember("Always rebase feature branches.")
    async with opened(brain, size) as ui:
        await ui.press("n")
        region = ui.app.focused.region
        await ui.press(*"Never rebase feature branches.")
        await ui.until(lambda: "conflicts  Always rebase" in ui.screen)
        assert ui.app.focused.region == region and region.height >= lines
        assert all(label in ui.screen for label in ("Importance", "Tags", "ctrl+s"))


async def test_two_texts_share_the_height(brain):
    async with opened(brain) as ui:
        await ui.press("i", *"Be brief", "tab", *"Likes tea")
        assert [editor.size.height for editor in ui.app.screen.query("Editor")] == [14, 14]
        assert "The AI" in ui.screen
        await ui.press("ctrl+s")
    assert brain.identity() == {"ai": "Be brief", "user": "Likes tea"}


@pytest.mark.parametrize(
    ("text", "row", "cursor"),
    [("One\nTwo", None, (1, 3)), (LONG, None, (0, 0)), (LONG, 100, (100, 21)), ("One\nTwo", 9, (1, 3))],
    ids=["short", "long", "at a row", "past the end"],
)
async def test_where_the_editor_opens(brain, text, row, cursor):
    async with opened(brain) as ui:
        editor = await editing(ui, text, row)
        assert editor.cursor_location == cursor
        assert 0 <= cursor[0] - editor.scroll_y < editor.size.height / 3


@pytest.mark.parametrize("theme", ["dark", "light", "terminal"])
async def test_markdown_is_highlighted_and_follows_a_fence_as_it_opens(configured, theme):
    with configured(f'[ui]\ntheme = "{theme}"') as brain:
        async with opened(brain) as ui:
            await editing(ui, "``\n# Title\n1. **strong** `code` [link](target) plain", row=0)
            assert style_of(ui, "Title").bold and style_of(ui, "strong").bold
            assert style_of(ui, "link").underline
            code, marker, plain = (style_of(ui, word).color for word in ("code", "1.", "plain"))
            assert len({code, marker, plain}) == 3
            await ui.press("`")
            assert style_of(ui, "Title").color == code and not style_of(ui, "Title").bold
            await ui.press("ctrl+z")
            assert style_of(ui, "Title").bold


async def test_typed_words_parse_nothing_and_a_new_line_moves_the_fence(brain, monkeypatch):
    async with opened(brain) as ui:
        await editing(ui, "Run\n> ```\n> make\n> ```\n\nplain", row=0)
        code, parsed = style_of(ui, "make").color, []
        assert code != style_of(ui, "plain").color
        with monkeypatch.context() as patch:
            patch.setattr("brain_tui.tui.widgets.editor.fences_in", lambda text: parsed.append(text) or ())
            await ui.press(*" this", "backspace")
        assert parsed == []
        await ui.press("enter")
        assert style_of(ui, "make").color == code


@pytest.mark.parametrize("size", [(120, 36), (20, 4)])
async def test_a_paste_that_is_typed_ahead_lands_at_the_cursor(brain, size):
    brain.remember("Ship daily.")
    async with opened(brain, size) as ui:
        ui.send("e")
        ui.app.post_message(events.Paste(" Ask first."))
        await ui.press("ctrl+s")
    assert texts(brain.list()) == ["Ship daily. Ask first."]


async def test_the_largest_note_takes_keys(brain):
    text = "\n".join([LONG] * 55)
    async with opened(brain) as ui:
        editor = await editing(ui, text, row=5_000)
        await ui.press("enter", *"New")
        assert "New" in ui.screen
        assert editor.value.replace("\nNew", "") == text
