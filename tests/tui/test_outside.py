"""Editing in a person's own editor."""

import shlex
import sys

import pytest

from brain_tui.model.errors import InvalidInput
from brain_tui.tui import own_editor
from tests.helpers import BRAIN, texts
from tests.stand_in import running
from tests.sync.checkouts import RULES, repository
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio
OLD, NEW = "The API listens on port 8080.", "The API listens on port 9090."


def editor(monkeypatch, code):
    script = f"import sys, pathlib; path = pathlib.Path(sys.argv[1]); text = path.read_text(); {code}"
    monkeypatch.setenv("VISUAL", running(script))


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return shlex.quote(str(path))


def retype(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("name", "line", "words"),
    [
        ("/usr/bin/nvim", 7, ["/usr/bin/nvim", "+7", "FILE"]),
        ("emacs -nw", 7, ["emacs", "-nw", "+7", "FILE"]),
        ("code --wait", 7, ["code", "--wait", "--goto", "FILE:7"]),
        ("hx", 7, ["hx", "FILE:7"]),
        ("ed", 7, ["ed", "FILE"]),
        ("vim", None, ["vim", "FILE"]),
    ],
)
def test_each_editor_is_given_the_line_in_its_own_way(monkeypatch, tmp_path, name, line, words):
    monkeypatch.setenv("VISUAL", " ")
    monkeypatch.setenv("EDITOR", name)
    path = tmp_path / "a {line} $HOME; b.md"
    assert own_editor.command(path, line) == [word.replace("FILE", str(path)) for word in words]


@pytest.mark.skipif(sys.platform == "win32", reason="The editor is a shell script.")
async def test_a_synced_memory_is_edited_in_its_file(brain, monkeypatch, tmp_path):
    file = repository(tmp_path / "my $shop", {"CLAUDE.md": RULES}) / "CLAUDE.md"
    brain.sync.follow(file.parent)
    async with opened(brain) as ui:
        await ui.filter("seven")
        monkeypatch.setenv("VISUAL", script(tmp_path / "vim", '#!/bin/sh\nprintf "%s\\n" "$@" > ~/given'))
        await ui.press("E")
        assert (tmp_path.home() / "given").read_text().splitlines() == ["+3", str(file)]
        assert "Nothing changed in CLAUDE.md" in ui.screen
        editor(
            monkeypatch, "path.write_text(text.replace('years.', 'years at least.') + '\\nShip daily.\\n')"
        )
        await ui.press("E")
        assert "Edited CLAUDE.md" in ui.screen
        assert ui.rows == ["Orders are kept for seven years at least."]
        assert "at least" not in str(brain.review())
        await ui.press("u")
        assert "at least" not in file.read_text() and "Ship daily" not in file.read_text()
    assert not (brain.path / "drafts").exists()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("#!/nonexistent\n", "started:"),
        ("#!/bin/sh\nexit 3", "exited"),
        ("#!/bin/sh\nkill -KILL $$", "killed"),
        ("#!/bin/sh\nkill -INT $PPID $$", "interrupted"),  # As ctrl+c does.
    ],
)
def test_the_ui_comes_back_from_an_editor_that_fails(brain, monkeypatch, tmp_path, text, error):
    pytest.importorskip("pty")
    from benchmarks.terminal import Terminal

    brain.remember(OLD)
    monkeypatch.setenv("VISUAL", script(tmp_path / "editor", text))
    with Terminal([*BRAIN, "--brain", str(brain.path)]) as terminal:
        terminal.shows("8080")
        terminal.answers("E", error)
        terminal.answers("n", "New memory")


async def test_an_editor_with_an_open_quote_is_an_error_line(brain, monkeypatch):
    brain.remember(OLD)
    monkeypatch.setenv("VISUAL", '"vim')
    async with opened(brain) as ui:
        await ui.press("E")
        assert "No closing quotation" in ui.screen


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


async def test_a_draft_left_by_a_failed_editor_does_not_undo_a_later_edit(brain, monkeypatch):
    name = brain.remember(OLD).memory_id
    async with opened(brain) as ui:
        editor(monkeypatch, "sys.exit(1)")
        await ui.press("E")
        brain.edit(name, content=NEW, importance=9)
        editor(monkeypatch, "pass")
        await ui.press("E")
        assert "Nothing to change" in ui.screen
    assert [(memory.content, memory.importance) for memory in brain.list()] == [(NEW, 9)]
    assert list((brain.path / "drafts").iterdir()) == []


def test_an_outdated_draft_with_typing_in_it_is_named_and_kept_until_a_purge(brain):
    memory = brain.show(brain.remember(OLD).memory_id)
    left = brain.open_draft(memory)
    retype(left, "8080.", "8080. Ask first.")
    memory = brain.edit(memory.id, content=NEW)
    brain.open_draft(memory)
    assert str(left) in brain.save_draft(memory).notes[0]
    assert texts(brain.list()) == [NEW] and "Ask first." in left.read_text()
    brain.open_draft(memory)
    left.with_name(f".{left.name}.swp").write_text("Ask first.")
    brain.purge(memory.id)
    assert list(left.parent.iterdir()) == []


def test_a_draft_is_not_saved_over_a_change_to_the_same_field(brain):
    memory = brain.show(brain.remember(OLD).memory_id)
    path = brain.open_draft(memory)
    retype(path, "8080.", "8080. Ask first.")
    brain.edit(memory.id, content=NEW)
    with pytest.raises(InvalidInput, match="changed while you were editing") as refusal:
        brain.save_draft(memory)
    assert str(path) in str(refusal.value) and texts(brain.list()) == [NEW]
    brain.edit(memory.id, content=OLD, importance=9)
    brain.save_draft(memory)
    assert [(one.content, one.importance) for one in brain.list()] == [(f"{OLD} Ask first.", 9)]
