"""Loading less, twins and git's part, by keys and as pictures at three sizes."""

import os
from datetime import timedelta
from functools import partial
from random import Random
from threading import Event
from types import SimpleNamespace

import pytest

from brain_tui.tui.app import BrainApp
from brain_tui.tui.intents import Background, Receipt
from brain_tui.tui.preferences import Visit
from scripts.staging import play
from tests.loading.test_advice import CODE, HEAVY, RULES, advice
from tests.sync.checkouts import commit, diff, is_clean, repository, write_all
from tests.tui.driver import opened

SHARED = "".join(RULES)
FILES = {
    "CLAUDE.md": HEAVY,
    "AGENTS.md": f"{SHARED}- The port is 8080 here.\n- Deploys are on Friday.\n",
    "GEMINI.md": f"{SHARED}- The port is 9090 here.\n",
    ".claude/rules/mail.md": "---\npaths: mail/**\n---\n## Now\n\n- Sign each mail. Then send it.\n",
    ".claude/skills/tax/SKILL.md": "---\nname: tax\ndescription: Working out VAT\n---\nRound once.\n",
}
WRITTEN = 1_740_830_400
SCENES = {
    "table": [],
    "advice": ["b", "j"],
    "taken": ["b", "j", "f"],
    "steps": ["b", "j", "f", "escape", "b", "j", "f", "escape", "w", "j"],
    "twins": ["3", "j"],
    "one-side": ["3", "j", "m"],
    "new": ["n", *"Never use tabs"],
    "uncommitted": ["/", *"Friday", "enter", "x", "escape", "1", "j", "j", "j"],
    "split": ["n", *"Use tabs.", "enter", "enter", *"Sort imports.", "ctrl+s", "|"],
    "prohibition": ["/", *"generated", "enter", "M", *"as a page", "enter"],
    "sections": ["b", "M"],
    "move": ["/", *"Sign each", "enter", "M"],
}


@pytest.fixture
def shop(brain, home, monkeypatch):
    monkeypatch.setattr("brain_tui.model.ids.os", SimpleNamespace(urandom=Random(1).randbytes))
    monkeypatch.chdir(top := repository(home / "shop", CODE | FILES))
    os.utime(top / ".claude/skills/tax/SKILL.md", (WRITTEN, WRITTEN))
    brain.sync.follow(top)
    brain.scan()
    return top


@pytest.mark.parametrize(("width", "height"), [(80, 24), (120, 36), (200, 50)])
@pytest.mark.parametrize("scene", SCENES)
def test_view(snap_compare, brain, shop, scene, width, height):
    keys = partial(play, keys=SCENES[scene])
    assert snap_compare(BrainApp(brain), terminal_size=(width, height), run_before=keys)


@pytest.mark.parametrize(("width", "height"), [(80, 24), (120, 36), (200, 50)])
def test_growth(snap_compare, brain, shop, width, height):
    app, size = BrainApp(brain), (width, height)
    stores = {one.key: own.tokens for one, own in brain.sections().items() if one.by == "file"}
    app.preferences.visits[str(brain.path)] = Visit(brain.now(), stores=stores)
    grown = {"README.md": HEAVY.replace("words", "names"), "CLAUDE.md": f"{HEAVY}\n@README.md\n"}
    commit(shop, grown, date=(brain.now() + timedelta(days=1)).isoformat())
    brain.sync.run()
    assert snap_compare(app, terminal_size=size, run_before=partial(play, keys=["w"]))


def bring_back(brain, shop):
    while pieces := brain.context().advice:
        brain.advice.take(pieces[0])
    commit(commit(shop), {"CLAUDE.md": HEAVY})
    os.utime(shop / "CLAUDE.md", (WRITTEN, WRITTEN))
    brain.scan()


@pytest.mark.parametrize(("width", "height"), [(80, 24), (120, 36), (200, 50)])
def test_returned(snap_compare, brain, shop, width, height):
    bring_back(brain, shop)
    assert snap_compare(BrainApp(brain), terminal_size=(width, height), run_before=partial(play, keys=["3"]))


@pytest.mark.parametrize(("width", "height"), [(80, 24), (120, 36), (200, 50)])
def test_which_section(snap_compare, brain, shop, width, height):
    write_all(shop, {"CLAUDE.md": "# Shop\n\nHi.\n\n## Mail\n\n### Post\n\n- Stamp it.\n"})
    os.utime(shop / "CLAUDE.md", (WRITTEN, WRITTEN))
    brain.sync.run()
    keys = partial(play, keys=["/", *"Stamp", "enter", "M", *"as a page", "enter"])
    assert snap_compare(BrainApp(brain), terminal_size=(width, height), run_before=keys)


@pytest.mark.anyio
async def test_one_key_takes_advice_and_one_takes_it_back(brain, shop):
    before = brain.context().tokens
    async with opened(brain) as ui:
        await ui.press("b", "j", "f")
        assert brain.context().tokens < before and not is_clean(shop)
        await ui.press("u")
        assert is_clean(shop)


@pytest.mark.anyio
async def test_twins_are_settled_a_passage_at_a_time(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3", "j")
        assert "AGENTS.md:11" in ui.screen and "GEMINI.md:11" in ui.screen
        await ui.press("<")
        assert diff(shop) == ["-- The port is 9090 here.", "+- The port is 8080 here."]


@pytest.mark.anyio
async def test_a_new_memory_goes_to_a_file_that_loads(brain, shop):
    write_all(shop, {"CLAUDE.md": "# Shop\n"})
    async with opened(brain) as ui:
        await ui.press("n", *"Never use tabs", "ctrl+s")
        assert "Never use tabs" in (shop / "CLAUDE.md").read_text()


@pytest.mark.anyio
async def test_one_side_settles_every_difference(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3", "j", "m", "enter")
        assert (shop / "GEMINI.md").read_text() == FILES["AGENTS.md"]


@pytest.mark.anyio
async def test_the_news_tells_of_a_project_that_has_grown(brain, shop):
    async with opened(brain):
        pass
    write_all(shop, {"README.md": HEAVY.replace("words", "names"), "CLAUDE.md": f"{HEAVY}\n@README.md\n"})
    commit(shop, date=(brain.now() + timedelta(days=1)).isoformat())
    async with opened(brain) as ui:
        await ui.press("w")
        assert "shop has grown by 3," in ui.screen
        await ui.until(lambda: "README.md" in ui.screen and "imported since" in ui.screen)
        await ui.press("enter")
        assert "starts with in shop" in ui.screen
        await ui.press("escape")
        write_all(shop, {"CLAUDE.md": HEAVY})
        brain.sync.run()
        await ui.until(lambda: not ui.home.overview.grown)


@pytest.mark.anyio
async def test_a_key_typed_ahead_takes_no_advice_unseen(brain, shop):
    steps = len(brain.steps())
    async with opened(brain) as ui:
        await ui.press("b", "j")
        await ui.press("f", "f")
        assert len(brain.steps()) == steps + 1 and "before this advice was shown" in ui.screen
        await ui.press("f")
        assert len(brain.steps()) == steps + 2


@pytest.mark.anyio
async def test_opening_an_item_keeps_to_its_project(brain, shop):
    async with opened(brain) as ui:
        await ui.press("3", "j", "enter")
        assert ui.app.screen.panes.section.project == "shop" and "9090" in ui.screen


@pytest.mark.anyio
async def test_the_news_takes_back_one_piece_of_advice(brain, shop):
    for rule in ("make-skill", "move-reference"):
        brain.advice.take(advice(brain, rule))
    async with opened(brain) as ui:
        await ui.press("w", "j", "x")
        assert "## Releasing" in (shop / "CLAUDE.md").read_text() and (shop / "agent-docs").exists()


@pytest.mark.anyio
async def test_moving_a_section_by_hand_warns_of_its_prohibitions(brain, shop):
    async with opened(brain) as ui:
        await ui.filter("generated")
        await ui.press("M", *"as a page", "enter")
        assert "It has 1 prohibition" in ui.screen


@pytest.mark.anyio
async def test_a_project_is_followed_after_the_job_that_is_running(brain, shop, home):
    blog, may_end = repository(home / "blog", {"CLAUDE.md": "- Spell out numbers.\n"}), Event()
    async with opened(brain) as ui:
        await ui.home._start(
            Background(lambda progress: may_end.wait(30) and Receipt("Done"), is_write=False)
        )
        await ui.home._start(Background(lambda progress: brain.sync.follow(blog) and Receipt("Followed")))
        may_end.set()
        await ui.until(lambda: "Followed" in ui.screen)
        assert "blog" in brain.sync.followed()


@pytest.mark.anyio
async def test_a_person_chooses_which_of_the_sections_around_a_passage_moves(brain, shop):
    write_all(
        shop, {"CLAUDE.md": "# Shop\n\nHi.\n\n## Mail\n\n### Post\n\n- Stamp it.\n\n### Van\n\n- Load it.\n"}
    )
    async with opened(brain) as ui:
        await ui.filter("Stamp")
        await ui.press("M", *"as a page", "enter", "j", "enter", "y")
        assert (shop / "agent-docs/mail.md").read_text().count("\n## ") == 2


@pytest.mark.anyio
async def test_a_section_is_moved_from_the_list_of_what_loads(brain, shop):
    async with opened(brain) as ui:
        await ui.press("b", *"jjjj", "M", "enter", "enter", "y")
        assert (shop / "agent-docs/style.md").read_text().count("Prefer plain words") == 140
        await ui.press("u")
        assert is_clean(shop)


@pytest.mark.anyio
async def test_returned_text_is_moved_out_once_its_changes_are_seen(brain, shop):
    bring_back(brain, shop)
    async with opened(brain) as ui:
        await ui.press("3", "f")
        assert is_clean(shop)
        await ui.press("y")
        assert "Turn the key" not in (shop / "CLAUDE.md").read_text()


@pytest.mark.anyio
async def test_what_loads_is_shown_for_another_project_without_closing(brain, shop, home):
    brain.sync.follow(repository(home / "blog", {"CLAUDE.md": "- Write plainly.\n"}))
    async with opened(brain) as ui:
        await ui.press("b", "1", "j", "enter")
        assert "starts with in blog" in ui.screen


@pytest.mark.anyio
async def test_a_checkout_beside_a_project_is_offered_if_it_has_instructions(brain, shop, home):
    repository(home / "blog", {"CLAUDE.md": "- Write plainly.\n"})
    repository(home / "bare", {"main.py": ""})
    assert brain.checkouts_beside([]) == [home / "blog"]
    async with opened(brain) as ui:
        await ui.press("I", "enter")
        assert "blog" in brain.sync.followed()
