"""Faults that users have reported of other memory tools."""

import os
from datetime import UTC, datetime

import pytest

from tests.helpers import TOKEN, files_holding, items_of, run_brain, texts, write_jsonl

PORT = "The billing API listens on port {} in staging."


@pytest.fixture
def notes(tmp_path):
    """Writes files into a Claude Code memory folder, and gives the folder."""
    folder = tmp_path / "projects/-work-shop/memory"
    folder.mkdir(parents=True)

    def write(**files):
        for name, text in ({"MEMORY": "# Index\n"} | files).items():
            (folder / f"{name}.md").write_bytes(text.encode())
        return folder

    return write


def test_a_changed_value_is_never_skipped(brain, bot, tmp_path):
    name = brain.remember(PORT.format(8080), project="workspace").memory_id
    assert brain.remember(PORT.format(9090), project="workspace").action == "patched"
    assert texts(brain.history(name)) == [PORT.format(8080), PORT.format(9090)]
    assert bot.remember(PORT.format(7070)).action == "conflict"
    brain.import_(write_jsonl(tmp_path / "m.jsonl", [PORT.format(8080), PORT.format(9090)]), project="other")
    assert len(items_of(brain, "conflict")) == 2


def test_opposing_facts_are_queued_and_recalled_as_disputed(brain, bot):
    for word in ("Always", "Never"):
        bot.remember(f"{word} run migrations before deploying.")
    assert [item.kind for item in brain.review()] == ["conflict"]
    assert [hit.disputed for hit in bot.recall("migrations")] == [True, True]


def test_a_second_fact_about_a_subject_retires_nothing(brain):
    brain.remember("The core team owns payments.")
    brain.remember("The core team owns the on-call rota.")
    assert (len(brain.list()), items_of(brain, "conflict")) == (2, [])


def test_look_alikes_raise_nothing(brain):
    for text in (
        "I prefer short commits.",
        "I prefer green tea.",
        "port 8080 in staging",
        "port 443 in production",
    ):
        assert brain.remember(text).action == "new"
    assert brain.scan() == []


def test_one_event_in_other_words_is_offered_for_merging(brain, bot):
    bot.remember("Q: which cache? A: Redis", tags="db, DB, db")
    bot.remember("Summary: picked Redis for caching", tags="db")
    (item,) = items_of(brain, "duplicate")
    brain.resolve(item.id, "merge")
    assert [memory.tags for memory in brain.list()] == [("db",)]


def test_every_earlier_text_can_be_seen_and_restored(brain):
    said = ["Auth: cookies", "Auth: JWT", "Auth: passkeys"]
    name = brain.remember(said[0]).memory_id
    for text in said[1:]:
        brain.edit(name, content=text)
    assert texts(brain.history(name)) == said
    assert [brain.restore_version(name, number).content for number in (1, 2, 3)] == said


@pytest.mark.parametrize("format", ["json", "jsonl", "markdown"])
def test_importing_again_adds_no_copies_and_says_what_was_deleted(brain, tmp_path, format):
    ids = [brain.remember(PORT.format(80), project=project).memory_id for project in "abcd"]
    brain.export(tmp_path / "out", format=format)
    brain.forget(ids[0])
    for _ in range(2):
        report = brain.import_(tmp_path / "out")
        assert (report.imported, report.unchanged, len(brain.list("is:any"))) == (0, 3, 4)
        assert f"brain restore {ids[0]}" in report.skipped[0]["reason"]


def test_junk_is_held_and_echoes_add_nothing(brain, bot):
    bot.session_start()
    bot.remember("ok thanks, continue")
    bot.remember(PORT.format(8080))
    assert len(items_of(brain, "junk")) == 1 and bot.recall("thanks") == []
    before, briefing = brain.list("is:any"), bot.session_start().briefing.text
    assert {bot.remember(briefing).action for _ in range(50)} == {"skipped"}
    assert brain.list("is:any") == before


def test_a_bulk_delete_is_one_undo_step(brain, tmp_path):
    brain.import_(write_jsonl(tmp_path / "m.jsonl", [f"kw{n}a kw{n}b" for n in range(300)]), project="spike")
    brain.remember(PORT.format(8080))
    assert (len(brain.forget(query="project:spike").changed), len(brain.list())) == (300, 1)
    brain.undo()
    assert len(brain.list()) == 301


@pytest.mark.parametrize(
    ("verdict", "left"),
    [("old", ["Use pnpm"]), ("new", ["Use npm"]), ("both", ["Use npm", "Use pnpm"]), ("merge", ["Use yarn"])],
)
def test_a_person_settles_a_conflict_between_sessions(brain, bot, verdict, left):
    for session, text in (("a", "Use pnpm"), ("b", "Use npm")):
        bot.session_start(id=session)
        bot.remember(text)
    (item,) = brain.review()
    assert [brain.show(name).session for name in item.memory_ids] == ["a", "b"]
    brain.resolve(item.id, verdict, "Use yarn" if verdict == "merge" else None)
    assert (texts(brain.list()), len(brain.list("is:superseded")), brain.scan()) == (left, 2 - len(left), [])


def test_a_credential_is_redacted_and_a_variable_name_is_not(brain, bot):
    bot.remember(f"Deploy token is {TOKEN}")
    bot.remember("Read the token from GH_TOKEN")
    assert texts(brain.list()) == ["Read the token from GH_TOKEN", "Deploy token is [REDACTED]"]
    assert files_holding(brain.path, "FAKEFAKE") == []


def test_an_old_note_about_friday_shows_its_age(brain, tmp_path):
    brain.import_(
        write_jsonl(tmp_path / "m.jsonl", [{"content": "Freeze lasts until Friday", "created": "2026-09-26"}])
    )
    (item,) = brain.review()
    assert item.kind == "stale" and "3mo" in item.reason and {"approve", "archive"} <= set(item.verdicts)


def test_sessions_in_two_folders_keep_their_own_memories(brain, bot, home):
    one, other = bot.acting(folder=home / "a"), bot.acting(folder=home / "b")
    one.session_start(id="a")
    other.session_start(id="b")
    one.remember("The cache is Redis")
    other.remember("Dana owns billing")
    one.session_end()
    assert [(s.id, s.created, s.ended is None) for s in brain.sessions()] == [("b", 1, True), ("a", 1, False)]
    assert texts(brain.list("session:b")) == ["Dana owns billing"]


@pytest.mark.parametrize("text", ["see [/var/log]", "list[int]", "range [a to z"])
def test_brackets_are_plain_text(cli, text):
    name = cli("remember", text, "--title", text, "--tags", text, "--json").json["memory_id"]
    assert cli("show", name).out.count(text) == 3
    assert text in cli("list", text).out and text in cli("recall", text).out


def test_cjk_is_found_by_two_characters(brain):
    name = brain.remember("本番環境は東京リージョンにデプロイする。").memory_id
    assert [m.id for m in brain.list("東京")] == [hit.memory.id for hit in brain.recall("東京")] == [name]
    assert brain.list("京都") == []


def test_a_colon_in_frontmatter_imports_with_a_warning(brain, notes):
    report = brain.import_(
        notes(deploy="---\nname: d\ndescription: Deploy: use blue-green\n---\nSwitch at the proxy\n")
    )
    assert report.imported == 1 and "Deploy: use blue-green" in str(brain.list()[0])
    assert any("deploy.md" in warning and "MEMORY.md" not in warning for warning in report.warnings)


def test_a_second_frontmatter_block_loses_no_field(brain, notes):
    text = "\ufeff---\nid: 1\n---\n\n---\nname: Real\nowner: dana\n---\nSwitch at the proxy\n".replace(
        "\n", "\r\n"
    )
    folder = notes(deploy=text)
    brain.import_(folder)
    (memory,) = brain.list("meta.owner:dana meta.id:1")
    assert (memory.content, memory.title) == ("Switch at the proxy", "Real")
    assert (folder / "deploy.md").read_bytes() == text.encode()


def test_dates_and_numbers_in_frontmatter_stay_as_typed(brain, notes):
    brain.import_(notes(day="---\nname: 2031-02-03\ntags: [no, 1.10]\n---\nSwitch at the proxy\n"))
    assert [(memory.title, memory.tags) for memory in brain.list()] == [("2031-02-03", ("no", "1.10"))]


@pytest.mark.skipif(os.name != "posix", reason="needs TZ")
def test_times_are_stored_in_utc_and_shown_in_local_time(brain, tmp_path):
    rows = [{"content": "Dated", "created": "2031-03-01T23:30:00-08:00", "ttl_days": 1}]
    brain.import_(
        write_jsonl(tmp_path / "m.jsonl", [*rows, {"content": "Bare", "created": "2031-03-01 10:00"}])
    )
    dated, bare = brain.list()
    assert (dated.expires, bare.created.hour) == (datetime(2031, 3, 3, 7, 30, tzinfo=UTC), 10)
    shown = run_brain("--brain", brain.path, "show", dated.id, env=os.environ | {"TZ": "JST-9"}).stdout
    assert "2031-03-02 16:30" in shown and "2031-03-03 16:30" in shown


def test_an_overlong_index_a_dead_link_and_an_unlisted_file_are_flagged(brain, notes):
    index = "".join(f"- kw{n}a kw{n}b\n" for n in range(214)) + "- [Gone](gone.md) — lost\n"
    report = brain.import_(notes(MEMORY=index, unlisted="---\nname: Unlisted\n---\nSwitch at the proxy\n"))
    assert len(brain.list("kw213a")) == len(brain.list("proxy")) == 1 and report.imported >= 215
    assert all(part in " ".join(report.warnings) for part in ("200", "gone.md", "unlisted.md"))
