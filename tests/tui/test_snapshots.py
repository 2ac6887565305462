"""After a change to the looks: pytest tests/tui/test_snapshots.py --snapshot-update, and look at each."""

from functools import partial

import pytest

from brain_tui.tui.app import BrainApp
from scripts.staging import play, staged_app
from tests.sync.checkouts import RULES, note, repository, write_all

FINDING = ["3", *"j" * 4]
DISPROVED, LOST = FINDING[:-1], ["3", "G", "enter"]
LESSON = ["3", *"j" * 10]
SCENES = {
    "memories": [],
    "filtered": ["/", *"port", "enter", "space"],
    "depth_0": ["[", "["],
    "depth_1": ["/", *"webhooks", "enter", "["],
    "enlarged": ["/", *"webhooks", "enter", "4", "+"],
    "no_match": ["/", *"zebra"],
    "session": ["1", "j", "j"],
    "files": ["1", "1"],
    "file": ["1", "1", "j", "j", "j"],
    "proposal": ["3"],
    "conflict": ["3", "j"],
    "finding": FINDING,
    "disproved": DISPROVED,
    "proof_lost": LOST,
    "proven": ["/", *"verified:holds moves", "enter"],
    "proven_passages": ["/", *"verified:holds", "enter", "4"],
    "open_proof": [*DISPROVED, "E"],
    "verify": ["O"],
    "project": ["1"],
    "duplicate": ["3", *"j" * 8],
    "changed": [*LESSON, "j"],
    "lesson": LESSON,
    "lesson_edit": [*LESSON, "e"],
    "lesson_effect": [*LESSON, "a", "/", *"pytest timeout", "enter"],
    "taught_session": ["1", *"j" * 4],
    "unread": ["3", "G", "k"],
    "hunches": ["3", "G"],
    "passages": [*FINDING, "4", "j", "space", "space"],
    "move": [*FINDING, "4", "j", "M"],
    "news": ["w"],
    "steps": ["w", "tab", "j"],
    "new": ["n", *"Never use tabs"],
    "edit": ["e"],
    "discard": ["n", "x", "escape"],
    "merge": ["3", "m"],
    "fields": ["#"],
    "purge": ["X"],
    "links": ["/", *"idempotency", "enter", "L"],
    "versions": ["/", *"middleware", "enter", "V"],
    "session_start": ["s"],
    "session_end": ["S"],
    "identity": ["i"],
    "context": ["b"],
    "context_file": ["b", "j"],
    "briefing": ["b", "j", "j", "j", "enter"],
    "health": ["H"],
    "runs": ["R", "j", "j"],
    "help": ["?"],
    "palette": [":"],
}


@pytest.mark.parametrize("scene", SCENES)
def test_scene(snap_compare, scene):
    with staged_app() as app:
        assert snap_compare(app, terminal_size=(120, 36), run_before=partial(play, keys=SCENES[scene]))


@pytest.mark.parametrize(("width", "height"), [(80, 24), (60, 24), (200, 50)])
@pytest.mark.parametrize("keys", [[], FINDING, DISPROVED], ids=["home", "review", "disproved"])
def test_size(snap_compare, width, height, keys):
    with staged_app() as app:
        assert snap_compare(app, terminal_size=(width, height), run_before=partial(play, keys=keys))


@pytest.mark.parametrize("theme", ["light", "terminal", "high-contrast"])
def test_theme(snap_compare, theme):
    with staged_app(theme) as app:
        assert snap_compare(app, terminal_size=(120, 36), run_before=partial(play, keys=[*FINDING, "j"]))


def test_no_color(snap_compare, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with staged_app() as app:
        assert snap_compare(app, terminal_size=(120, 36), run_before=partial(play, keys=[*FINDING, "j"]))


@pytest.mark.parametrize("keys", ["", "I"], ids=["first_run", "import"])
def test_empty_brain(snap_compare, brain, home, monkeypatch, keys):
    shop = repository(
        home / "code" / "shop-api", {"CLAUDE.md": RULES, ".serena/memories/tax.md": "Tax is 20%."}
    )
    monkeypatch.chdir(shop)
    write_all(shop, {".claude/memory/money.md": note("Money", "Amounts are integer cents.")})
    write_all(home, {".claude/CLAUDE.md": "- Answer briefly.\n"})
    assert snap_compare(BrainApp(brain), terminal_size=(120, 36), run_before=partial(play, keys=keys))
