import pytest

from tests.helpers import DATA, TOKEN, items_of, texts, write_jsonl
from tests.tui.driver import opened

pytestmark = pytest.mark.anyio
OLD, NEW = "Use pnpm for packages.", "Use npm for packages."


@pytest.fixture
def disputed(brain):
    brain.remember(OLD)
    brain.remember(NEW)
    return brain


@pytest.mark.parametrize(("key", "left"), [("<", [OLD]), (">", [NEW]), ("=", [NEW, OLD])])
async def test_one_key_settles_a_conflict_and_undo_returns_to_it(disputed, key, left):
    async with opened(disputed) as ui:
        await ui.press("3", key)
        assert ui.rows == left
        assert "Nothing to review" in ui.screen
        await ui.press("u")
        assert ui.home.panes.item.kind == "conflict"


async def test_a_verdict_key_outside_the_queue_decides_nothing(disputed):
    async with opened(disputed) as ui:
        await ui.press("<")
        assert (ui.home.panes.item.kind, len(ui.rows)) == ("conflict", 2)
        await ui.press("x")
        assert "does not settle this conflict" in ui.screen


async def test_merging_by_editing(disputed):
    async with opened(disputed) as ui:
        await ui.press("3", "m", "ctrl+u", *"But npm in CI.", "ctrl+s")
        assert ui.rows == [f"{OLD}\nBut npm in CI."]


async def test_later_moves_on_and_keeps_the_item(disputed, bot):
    bot.remember("Invoices are numbered per country.")
    async with opened(disputed) as ui:
        await ui.press("1", "g", "3", "z")
        assert ui.home.panes.item.kind == "candidate"
        await ui.press("a")
        assert ui.home.panes.item.kind == "conflict"


async def test_600_copies_are_one_item_and_one_key(brain, tmp_path):
    brain.import_(write_jsonl(tmp_path / "loop.jsonl", ["The user lives on a houseboat."] * 600))
    async with opened(brain) as ui:
        await ui.press("3", "m")
        assert (len(ui.rows), brain.review()) == (1, [])


async def test_the_cleanup_set_takes_one_key_an_item(brain):
    brain.import_(DATA / "cleanup-30.jsonl")
    async with opened(brain) as ui:
        await ui.press("3", *">" * 5, *"m" * 5, *"a" * 10)
    assert (len(brain.list()), brain.review()) == (20, [])


async def test_a_folded_item_opens_as_a_filter(brain, bot, tmp_path):
    bot.remember("Invoices are numbered per country.")
    brain.import_(write_jsonl(tmp_path / "notes.jsonl", [f"Note {n}" for n in range(25)]))
    async with opened(brain) as ui:
        await ui.press("1", "g", "3", "enter")
        assert len(ui.rows) == 25
        await ui.press("*", "r")
    assert texts(brain.list()) == ["Invoices are numbered per country."]


async def test_one_verdict_settles_every_sure_duplicate_and_no_mere_look_alike(brain, tmp_path):
    copies = ["Standup is short.", "The logo needs padding.", "Invoices are numbered."] * 2
    alike = [
        "Commit messages follow the Conventional Commits format.",
        "We write our commit messages in Conventional Commits style.",
    ]
    brain.import_(write_jsonl(tmp_path / "notes.jsonl", [*copies, *alike]))
    async with opened(brain) as ui:
        await ui.press("3")
        await ui.press(*"j" * next(n for n, item in enumerate(ui.home.overview.queue) if item.certain), "*")
        assert "3 marked" in ui.screen
        await ui.press("m")
        assert (len(ui.rows), len(items_of(brain, "duplicate"))) == (5, 1)
        await ui.press("u")
        assert len(ui.rows) == 8


async def test_redacting_asks_first(brain, tmp_path):
    brain.import_(write_jsonl(tmp_path / "leak.jsonl", [f"Deploy token is {TOKEN}"]))
    async with opened(brain) as ui:
        await ui.press("3", "X")
        assert items_of(brain, "secret")
        await ui.press("y")
        assert items_of(brain, "secret") == []
        assert "leak.jsonl is not synced" in " ".join(ui.screen.split())


async def test_health_opens_a_finding_and_applies_the_plan(brain, clock):
    brain.remember("Turns out the cart page is slow.")
    clock.advance(days=15)
    async with opened(brain) as ui:
        await ui.press("H")
        await ui.press("enter")
        assert ui.home.panes.item.kind == "expired"
        await ui.press("H")
        await ui.press("j", "enter")
    assert texts(brain.list("is:archived")) == ["Turns out the cart page is slow."]
