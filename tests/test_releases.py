"""What a release stored must open, whole, in every later one. Never regenerate a folder here; add one."""

import json
import shutil
from datetime import datetime
from types import SimpleNamespace

import pytest

from brain_tui import Brain
from brain_tui.curation.core import steps
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.ids import digest
from brain_tui.store.snapshot import FORMAT
from brain_tui.store.table import doc_id_of
from tests.helpers import DATA, TOKEN, files_holding, posix_only, texts
from tests.sync.checkouts import claude_folder, diff, is_clean, one, repository, write_all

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


@posix_only
def test_following_adopts_what_a_release_imported_and_synced(old, tmp_path):
    def verdicts():
        return {memory.id: (memory.content, memory.status, memory.state) for memory in old.list("is:any")}

    before, shop = verdicts(), tmp_path / "shop"
    assert old.doctor().ok
    assert not old.sync.follow(shop).errors
    assert is_clean(shop)
    assert [new for new in verdicts().values() if new not in before.values()] == [
        ("Orders are kept for seven years.", "reviewed", "active")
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


MADE_AT = "/home/dev"


def moved_here(release, home):
    """Its tables with the paths of this home, and so with other document ids and other digests to undo by."""

    def here(value):
        text = json.dumps(value).replace("-home-dev-shop", claude_folder(home, home / "shop").parent.name)
        return json.loads(text.replace(MADE_AT, home.as_posix()))

    tables = here(release["tables"])
    digests = {
        steps.digest_of(name, row): steps.digest_of(name, here(row))
        for name, rows in release["tables"].items()
        for row in rows.values()
    }
    for change in (change for step in tables["steps"].values() for change in step["changes"]):
        change[2] = digests.get(change[2], change[2])
    del tables["meta"]["1"]["checksum"]
    for name in ("folders", "files", "followed"):
        rows = tables[name].values()
        tables[name] = {
            doc_id_of(row.get("id") or f"{row['memory_id']} {row['folder']}"): row for row in rows
        }
    names = {digest(row["id"]): digest(here(row["id"])) for row in release["tables"]["folders"].values()}
    kept = {f"kept/{names[name[:16]]}.json": text for name, text in release["kept"].items()}
    brain = {"snapshot.json": json.dumps(tables), "journal.log": release["journal"], **kept}
    return here(release["files"]), here(release["files_before_three_cuts"]), brain


@pytest.fixture
def following(home):
    """A brain of release 73a8a3c with a followed project, synced folders, a dismissal, cuts and a session."""
    release = json.loads((DATA / "format-1-followed.json").read_text(encoding="utf-8"))
    files, before_the_cuts, stored = moved_here(release, home)
    repository(write_all(home, files) / "shop", {})
    now = datetime.fromisoformat(release["now"])
    with Brain.open(write_all(home / "brain", stored), clock=lambda: now) as brain:
        yield SimpleNamespace(
            brain=brain, files=files, before_the_cuts=before_the_cuts, queue=release["queue"]
        )


def on_disk(home, names):
    return {name: (home / name).read_text(encoding="utf-8") for name in names}


def test_a_brain_that_follows_a_project_opens_whole(following, home):
    brain = following.brain
    assert brain.doctor().ok
    assert sorted(item.kind for item in brain.review()) == following.queue
    assert [session.summary for session in brain.sessions()] == ["Pruned the rules."]
    ids = {memory.id for memory in brain.list("is:any")}
    assert not brain.sync.run().errors
    assert (brain.sync.followed(), len(brain.sync.list())) == (["global", "shop"], 4)
    assert {memory.id for memory in brain.list("is:any")} == ids
    assert one(brain, "seven").status == "approved"
    assert "duplicate" not in [item.kind for item in brain.scan()]
    assert on_disk(home, following.files) == following.files


@posix_only
def test_the_cuts_of_a_release_are_undone_to_the_same_bytes(following, home):
    for _ in range(3):
        assert not following.brain.undo().skipped
    assert on_disk(home, following.before_the_cuts) == following.before_the_cuts


def test_a_question_that_a_release_left_open_can_be_settled(following, home):
    following.brain.sync.run()
    (item,) = [item for item in following.brain.review() if item.proposal]
    following.brain.resolve(item, "old")
    assert "nightly" in (home / "blog-notes/feed.md").read_text()


def test_a_secret_that_a_release_kept_in_a_context_leaves_every_file(home):
    release = json.loads((DATA / "format-1-followed.json").read_text(encoding="utf-8"))
    for row in release["tables"]["memories"].values():
        row |= {"context": f"Log in with {TOKEN}:"} if row.get("context") else {}
    files, _, stored = moved_here(release, home)
    repository(write_all(home, files) / "shop", {})
    write_all(home / "brain", stored | {"backups/snapshot.json": stored["snapshot.json"]})
    with Brain.open(home / "brain") as brain:
        assert one(brain, "seven").context == "Log in with [REDACTED]:"
        brain.remember("The first write saves the migration.")
    assert files_holding(home / "brain", TOKEN) == []
