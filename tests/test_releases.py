"""What a release stored must open, whole, in every later one. Never regenerate a folder here; add one."""

import json
import shutil
from datetime import datetime

import pytest

from brain_tui import Brain
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.store.snapshot import FORMAT
from brain_tui.store.table import doc_id_of
from tests.helpers import DATA, texts
from tests.sync.checkouts import diff, is_clean, one, repository, write_all

RELEASES = sorted((DATA / "releases").iterdir())


def assert_holds(found, expected):
    """Later releases may add fields."""
    if isinstance(expected, dict):
        for key in expected:
            assert_holds(found[key], expected[key])
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == expected


def test_the_current_format_has_a_fixture():
    assert f"format-{FORMAT}" in [release.name for release in RELEASES]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_brain_opens_whole(release, tmp_path):
    expected = json.loads((release / "expected.json").read_text(encoding="utf-8"))
    now = datetime.fromisoformat(expected["now"])
    with Brain.open(shutil.copytree(release / "brain", tmp_path / "old"), clock=lambda: now) as brain:
        assert brain.doctor().ok
        assert_holds(json.loads(brain.export().text), expected["export"])
        assert sorted(item.kind for item in brain.review()) == expected["queue"]
        assert [folder.files for folder in brain.sync.list()] == expected["synced_files"]
        assert brain.recall("東京")[0].memory.content == "本番環境は東京リージョンにデプロイする。"
        assert brain.acting(agent="bot").remember(expected["purged"]).action == "skipped"
        brain.undo()
        assert expected["trashed_last"] in texts(brain.list())


@pytest.fixture
def old(tmp_path):
    """A brain that format 1's release made, with an imported CLAUDE.md and a synced folder, moved here."""
    text = (DATA / "format-1-with-checkout.json").read_text().replace("$ROOT", tmp_path.as_posix())
    files, tables, journal = json.loads(text).values()
    repository(tmp_path / "shop", files)
    del tables["meta"]["1"]["checksum"]
    for name in ("folders", "files"):
        tables[name] = {
            doc_id_of(row.get("id") or SyncedFile(**row).id): row for row in tables[name].values()
        }
    write_all(tmp_path / "old", {"snapshot.json": json.dumps(tables), "journal.log": journal})
    with Brain.open(tmp_path / "old") as brain:
        yield brain


def test_following_adopts_what_a_release_imported_and_synced(old, tmp_path):
    def verdicts():
        return {memory.id: (memory.content, memory.status, memory.state) for memory in old.list("is:any")}

    before, shop = verdicts(), tmp_path / "shop"
    assert old.doctor().ok
    assert not old.sync.follow(shop).errors
    assert is_clean(shop)
    assert [new for new in verdicts().values() if new not in before.values()] == [
        ("Orders are kept for seven years.", "candidate", "active")
    ]
    assert verdicts().items() >= before.items()
    assert one(old, ".env").context == "Shop › Never"
    asked = {name for item in old.review() if item.kind == "conflict" for name in item.memory_ids}
    assert asked == {one(old, "Fridays").id, one(old, "gen/").id}

    old.forget(*(one(old, words).id for words in (".env", "Invoices", "Fonts")))
    assert sorted(line for line in diff(shop) if line.startswith("-- ")) == [
        "-- Commit `.env`",
        "-- Invoices are numbered by year.",
        "-- [fonts](fonts.md) — fonts",
    ]
    old.undo()
    assert is_clean(shop)
