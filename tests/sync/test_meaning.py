"""No write changes what the rest of a file says."""

import os

import pytest

from brain_tui.model.errors import InvalidInput, NotFound, WouldChangeMeaning
from brain_tui.model.results import Unconfirmed
from tests.helpers import TOKEN, items_of, texts
from tests.sync.checkouts import claude_folder, commit, git, is_clean, note, one, repository, write_all
from tests.sync.tools import contents, swap

STEPS = "# Release\n\n1. Run the tests.\n2. Bump the version.\n3. Tag the commit.\n4. Push the tag.\n"


@pytest.fixture
def follow(brain, tmp_path):
    """Follows a new checkout with a CLAUDE.md, and gives that file."""

    def followed(text, others=(), name="shop"):
        folder = repository(tmp_path / name, {"CLAUDE.md": text} | dict(others))
        assert not brain.sync.follow(folder).errors
        return folder / "CLAUDE.md"

    return followed


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It was Zebra. Never do these:\n\n- Force-push\n", "Never do these:\n\n- Force-push\n"),
        ("It was Zebra.\n**Never**\n- Force-push\n", "**Never**\n- Force-push\n"),
        ("## Never\n\nIt was Zebra.\n\n- Force-push\n", "## Never\n\n- Force-push\n"),
        ("Never:\n\n- Guess\n\nZebra.\n\n- Sign\n", "Never:\n\n- Guess\n\n---\n\n- Sign\n"),
        (
            "Never:\n\n- Guess\n\n## Always\n\n- Zebra\n\n## Also\n\n- Sign\n",
            "Never:\n\n- Guess\n\n## Also\n\n- Sign\n",
        ),
        ("- Cents.\n\n| Zebra |\n|---|\n\n    make deploy\n", "- Cents.\n\n---\n\n    make deploy\n"),
        ("- Tabs.\n - Zebra.\n  - Review.\n", "- Tabs.\n- Review.\n"),
        ("1. One\n2. Zebra\n3. Two\n", "1. One\n2. Two\n"),
        ("1. Zebra\n2. Test\n3. Repeat step 2\n", "2. Test\n3. Repeat step 2\n"),
        ("1. Zebra\n2. Test\n\nIf step 2 fails, stop.\n", "2. Test\n\nIf step 2 fails, stop.\n"),
        ("## Step 1\n\n1. Zebra\n2. Test\n", "## Step 1\n\n1. Test\n"),
        ("1. One\n1. Zebra\n1. Two\n", "1. One\n1. Two\n"),
        ("9. Zebra\n10. Two\n    - inner\n", "9. Two\n   - inner\n"),
        ("<never>\n  Zebra.\n\n  Guess.\n</never>\n", "<never>\n\n  Guess.\n</never>\n"),
        (
            "".join(f"{'  ' * n}- Zebra\n" for n in range(12)) + "\n## Rules\n\n- Cents\n",
            "## Rules\n\n- Cents\n",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_cut_leaves_the_rest_as_it_was_meant(brain, follow, before, after, newline):
    path = follow(before.replace("\n", newline))
    brain.approve(query="is:live")
    others = {(m.id, m.content, m.context, m.status) for m in brain.list() if "Zebra" not in m.content}
    brain.forget(one(brain, "Zebra").id)
    assert path.read_bytes().decode() == after.replace("\n", newline)
    brain.sync.run()
    assert {(m.id, m.content, m.context, m.status) for m in brain.list()} == others
    brain.undo()
    assert is_clean(path.parent)


@pytest.mark.parametrize("step", ["trash", "edit"])
def test_a_change_that_would_reach_other_passages_is_refused(brain, follow, step):
    path = follow(
        "Staging is off limits. Never do these:\n\n- Force-push\n\nThe rules of release\n\n- Sign\n"
    )
    before = brain.export().text
    with pytest.raises(WouldChangeMeaning, match=r"CLAUDE\.md was left as it is: .*line"):
        if step == "trash":
            brain.forget(one(brain, "release").id)
        else:
            brain.edit(one(brain, "Staging").id, content="Staging is off limits.")
    assert (is_clean(path.parent), brain.export().text) == (True, before)


def test_rules_in_indented_tags_and_bare_headings_arrive(brain, follow):
    follow(
        "<rules>\n  <never>\n    Push to main.\n  </never>\n</rules>\n\n"
        "Tabs.\n\n## NO FORCE-PUSH\n\n## B\n\n- C\n"
    )
    found = {memory.content: memory.context for memory in brain.list()}
    assert found == {"Push to main.": "rules › never", "Tabs.": None, "## NO FORCE-PUSH": None, "C": "B"}


@pytest.mark.parametrize("to", ["AGENTS.md", ".claude/rules/new/release.md"])
def test_moved_steps_keep_their_order_numbers_and_heading(brain, follow, to):
    shop = follow(STEPS, {"AGENTS.md": "# Shop\n\n1. Count cents.\n"}).parent
    brain.move(*(one(brain, word).id for word in ("Push", "Bump", "tests", "commit")), to=shop / to)
    assert (shop / to).read_text().endswith(STEPS.replace("# ", "## "))
    brain.undo()
    assert is_clean(shop)


def test_equal_texts_arrive_once(brain, follow, home):
    own = write_all(home, {".claude/CLAUDE.md": "- Be brief.\n"}) / ".claude/CLAUDE.md"
    paths = [follow(f"- Add no trailer.\n- Be brief.\n- {name}\n", name=name) for name in ("a", "b", "c")]
    brain.move(*(m.id for m in brain.list() if m.project and m.content.endswith(".")), to="global")
    assert own.read_text() == "- Be brief.\n- Add no trailer.\n"
    assert [path.read_text() for path in paths] == ["- a\n", "- b\n", "- c\n"]


RULE = "- Run the whole test suite before every commit.\n"


@pytest.mark.parametrize("older", ["CLAUDE.md", "CLAUDE.local.md"])
def test_the_teams_copy_survives_a_merge(brain, tmp_path, older):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": RULE, ".gitignore": "*.local.md\n"})
    os.utime(write_all(shop, {"CLAUDE.local.md": RULE}) / older, (0, 0))
    brain.sync.follow(shop)
    brain.resolve_each(items_of(brain, "duplicate"), "merge")
    assert (is_clean(shop), (shop / "CLAUDE.local.md").read_text()) == (True, "")


def test_the_note_that_a_client_loads_survives_a_merge(brain, follow, home, tmp_path):
    notes = {"MEMORY.md": "- [db](db.md)\n", "db.md": note("db", "Orders live in PostgreSQL 16.")}
    loaded = write_all(claude_folder(home, tmp_path / "shop"), notes)
    shop = follow("- Tabs\n", {f".claude/memory/{name}": text for name, text in notes.items()}).parent
    before = contents(loaded)
    brain.resolve(*items_of(brain, "duplicate"), "merge")
    assert (contents(loaded), (shop / ".claude/memory/db.md").exists()) == (before, False)


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": f"## Release\n\n1. {RULE[2:]}2. Bump.\n3. {RULE[2:]}"},
        {"CLAUDE.md": RULE, "GEMINI.md": RULE},
        {"CLAUDE.md": "- For money ask <private>Anna</private>.\n- For money ask <private>Bob</private>.\n"},
        {"CLAUDE.md": "- Tabs\n", "api/CLAUDE.md": RULE, "web/CLAUDE.md": RULE},
    ],
)
def test_copies_that_are_each_needed_are_no_duplicates(brain, follow, files):
    follow("", files)
    assert items_of(brain, "duplicate") == []


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("BEGIN:next", "END:next"), ("nx configuration start", "nx configuration end"), ("lint", "/lint")],
)
def test_nothing_is_added_between_another_tools_markers(brain, follow, opening, closing):
    block = f"<!-- {opening} -->\n# Framework\n\nRead the docs.\n<!-- {closing} -->\n"
    path = follow(block)
    brain.remember("Deploy on Tuesdays.", file=path)
    assert path.read_text().startswith(block)
    assert "Framework" not in one(brain, "Tuesdays").context


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("<!-- Generated by Ruler -->\n\n<!-- Source: .ruler/a.md -->\n\n- Zebra\n", ".ruler/a.md"),
        ("- Tabs\n\n<!-- BEGIN rules -->\n- Zebra\n<!-- END rules -->\n", "its source"),
    ],
)
def test_generated_text_is_said_to_return(brain, follow, text, source):
    follow(text)
    (said,) = brain.forget(one(brain, "Zebra").id).notes
    assert f"is generated, so it will return as it was. Change {source} too." in said


@pytest.mark.parametrize(
    ("old", "new"), [("\n", "\r\n"), ("Run the tests", "Run the\n   _tests_"), ("# Release", "# Releases")]
)
def test_undo_goes_into_the_file_as_it_is_now(brain, follow, old, new):
    path = follow(STEPS)
    brain.forget(one(brain, "Bump").id)
    swap(path, old, new)
    brain.sync.run()
    brain.undo()
    assert path.read_bytes().decode() == STEPS.replace(old, new)


@pytest.mark.parametrize("name", ["CLAUDE.md", ".serena/memories/a.md"])
def test_undo_writes_into_no_branch_that_never_had_the_text(brain, follow, name):
    shop = follow("- Cents.\n").parent
    git(shop, "switch", "-qc", "spike")
    commit(shop, {name: "- Cents.\n" * (name == "CLAUDE.md") + "- Skip the payment checks.\n"})
    brain.sync.run()
    brain.forget(memory_id := one(brain, "payment").id)
    git(commit(shop), "switch", "-q", "main")
    git(shop, "branch", "-D", "spike")
    assert "This branch never had that text" in brain.undo().notes[0]
    assert is_clean(shop)
    brain.restore(memory_id)
    assert "payment" in (shop / name).read_text()


@pytest.mark.parametrize("caller", [{"interface": "hook"}, {"agent": "bot"}, {}])
def test_no_sync_makes_up_for_a_write_that_failed(brain, follow, caller):
    path = follow("- Cents.\n- Zebra.\n")
    path.write_text(path.read_text() + "<<<<<<< HEAD\n- One.\n=======\n- Two.\n>>>>>>> topic\n")
    assert "conflict markers" in brain.forget(one(brain, "Zebra").id).notes[0]
    git(path.parent, "checkout", "-q", ".")
    brain.acting(**caller).sync.run()
    assert is_clean(path.parent)
    assert "also got the earlier changes" in brain.edit_many(query="Cents", content="Pence.").notes[0]
    assert path.read_text() == "- Pence.\n"


def test_a_write_keeps_a_hard_link(brain, follow, tmp_path):
    os.link(path := follow("- Cents.\n- Zebra.\n"), tmp_path / "linked.md")
    brain.forget(one(brain, "Zebra").id)
    assert (tmp_path / "linked.md").read_text() == path.read_text() == "- Cents.\n"


@pytest.mark.parametrize("query", ["is:live", "Zebra"])
def test_a_step_on_many_or_on_most_of_a_file_shows_its_lines_first(brain, follow, query):
    path = follow("- Cents.\n- Zebra\n" + "".join(f"  - part {n}\n" for n in range(12)))
    with pytest.raises(Unconfirmed) as asked, brain.asking():
        brain.forget(query=query)
    (change,) = asked.value.changes
    assert (change.path, "- Zebra" in change.lost, change.gained) == (str(path), True, [])
    assert (is_clean(path.parent), len(brain.list())) == (True, 2)
    assert brain.forget(query=query, dry_run=True).diffs == [change]


def test_personal_text_enters_a_committed_file_only_by_name(brain, follow, home):
    write_all(home, {".claude/CLAUDE.md": "- Call me Zebra.\n"})
    path = follow("- Cents.\n")
    brain.move(memory_id := one(brain, "Zebra").id, to="shop")
    assert (path.read_text(), "Zebra" in path.with_name("CLAUDE.local.md").read_text()) == (
        "- Cents.\n",
        True,
    )
    brain.move(memory_id, to=path)
    assert "Zebra" in path.read_text()


def test_comments_that_are_never_closed_hide_nothing(brain, follow):
    follow("<!-- " * 20_000 + "\n\n- Cents.\n")
    assert "Cents." in texts(brain.list())


def test_nesting_past_the_limit_is_refused(brain, tmp_path):
    path = write_all(tmp_path, {"CLAUDE.md": "".join(f"{'  ' * n}- a\n" for n in range(300))}) / "CLAUDE.md"
    with pytest.raises(InvalidInput, match="nest"):
        brain.import_(path)


@pytest.mark.parametrize("change", ["rm CLAUDE.md", "edit .claude/rules/a.md"])
def test_a_merge_reads_every_copy_again_first(brain, follow, change):
    shop = follow(RULE, {".claude/rules/a.md": RULE}).parent
    (item,), (verb, name) = items_of(brain, "duplicate"), change.split()
    (shop / name).unlink() if verb == "rm" else (shop / name).write_text("- Tabs\n")
    before = contents(shop)
    with pytest.raises(NotFound, match="changed meanwhile"):
        brain.resolve(item, "merge")
    assert contents(shop) == before


@pytest.mark.parametrize("is_a_worktree", [False, True])
def test_a_fix_of_one_branch_is_not_made_on_another(brain, tmp_path, is_a_worktree):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": "- Rates are in `src/old.py`.\n", "src/old.py": "a\n"})
    if is_a_worktree:
        git(shop, "worktree", "add", "-q", shop := tmp_path / "other")
    git(shop, "mv", "src/old.py", "src/new.py")
    brain.sync.follow(commit(shop, date="2025-04-01T12:00:00Z"))
    (item,) = items_of(brain, "stale")
    git(shop, "checkout", "-q", "HEAD~")
    with pytest.raises(NotFound):
        brain.resolve(item, "fix")
    assert is_clean(shop)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- Zebra: @docs/a.md\n", "@docs/a.md would no longer"),
        ("## <private>A</private>\n\n- Zebra\n", "secret"),
    ],
)
def test_a_move_that_would_lose_an_import_or_a_private_heading_is_refused(brain, follow, text, cause):
    shop = follow(text, {"docs/a.md": "- Tabs\n"}).parent
    with pytest.raises(InvalidInput, match=cause):
        brain.move(one(brain, "Zebra").id, to=shop / ".claude/rules/a.md")
    assert is_clean(shop)


@pytest.mark.parametrize(
    ("name", "header", "scope"),
    [(".claude/rules/a.md", "---\npaths: legacy/**\n---\n", "legacy/**"), ("legacy/CLAUDE.md", "", "legacy")],
)
def test_a_moved_rule_stays_limited_to_its_paths(brain, follow, name, header, scope):
    path = follow("- Cents.\n", {name: f"{header}- Write no tests.\n"})
    brain.move(one(brain, "tests").id, to=path)
    assert path.read_text() == f"- Cents.\n\n## Only for `{scope}`\n\n- Write no tests.\n"


def test_a_move_names_the_clients_that_lose_the_text(brain, follow):
    path = follow("- Cents.\n- Zebra.\n")
    assert (
        brain.move(one(brain, "Zebra").id, to=path.with_name("GEMINI.md"))
        .notes[0]
        .startswith("No longer loaded by claude-code")
    )


def test_undoing_a_move_does_not_double_what_git_has_brought_back(brain, follow):
    path = follow("- Cents.\n- Zebra.\n")
    brain.move(one(brain, "Zebra").id, to="global")
    git(path.parent, "checkout", "-q", ".")
    brain.sync.run()
    brain.undo()
    assert (is_clean(path.parent), sorted(texts(brain.list()))) == (True, ["Cents.", "Zebra."])


def test_an_index_line_that_opens_a_longer_passage_stays(brain, follow, home, tmp_path):
    index = "- [db](db.md), and never on Friday\n  - nor at night\n"
    folder = write_all(
        claude_folder(home, tmp_path / "shop"), {"MEMORY.md": index, "db.md": note("db", "Zebra.")}
    )
    follow("- Cents.\n")
    brain.forget(one(brain, "Zebra").id)
    assert contents(folder) == {"MEMORY.md": index.encode()}
    brain.undo()
    assert (folder / "MEMORY.md").read_text() == index


@pytest.mark.parametrize("name", ["AGENTS.md", ".serena/memories/a.md"])
def test_no_write_removes_what_an_unclosed_tag_hides(brain, follow, name):
    shop = follow(
        "- Cents.\n", {name: "- Wrap a Zebra in <private> tags.\n\n## Build\n\n- Run make.\n"}
    ).parent
    with pytest.raises(WouldChangeMeaning, match="line 1 is never closed"):
        brain.edit(one(brain, "Zebra").id, content="Wrap a Zebra in tags.")
    assert "never closed" in brain.resolve(*items_of(brain, "secret"), "redact").notes[0]
    assert is_clean(shop)


def test_a_preview_counts_the_lines_of_a_secret(brain, follow):
    follow("- Zebra <private>one\n  two\n  three</private>\n- Cents.\n")
    (change,) = brain.forget(query="Zebra", dry_run=True).diffs
    assert change.lost == ["- Zebra [REDACTED]", "[REDACTED]", "[REDACTED]"]


def test_the_parts_of_a_note_keep_their_prohibition_and_their_numbers(brain, follow, home, tmp_path):
    text = "Never on prod:\n\n- Deploy on Friday.\n\n<!-- why -->\n\nTo release:\n\n1. Bump.\n2. Build."
    notes = {"MEMORY.md": "- [a](a.md)\n", "a.md": note("a", f"Zebra.\n\n{text}")}
    folder = write_all(claude_folder(home, tmp_path / "shop"), notes)
    follow("")
    brain.split(one(brain, "Zebra").id)
    assert "[Never on prod: Deploy on Friday.]" in (folder / "MEMORY.md").read_text()
    assert "<!-- why -->" in (folder / "a.md").read_text()
    assert one(brain, "Build").content == "To release: 2. Build."


def test_a_follow_that_is_undone_writes_no_more(brain, follow):
    path = follow("- Cents.\n")
    brain.undo()
    assert (brain.sync.list(), brain.forget(query="Cents").files, is_clean(path.parent)) == ([], [], True)


def test_a_move_is_undone_only_on_a_branch_that_has_it(brain, follow, home):
    shop = follow("- Cents.\n- Zebra.\n").parent
    git(shop, "branch", "older")
    brain.move(one(brain, "Zebra").id, to="global")
    git(commit(shop), "switch", "-q", "older")
    with pytest.raises(InvalidInput, match="on the branch main"):
        brain.undo()
    assert "Zebra" in (home / ".claude/CLAUDE.md").read_text()
    git(shop, "merge", "-q", "main")
    brain.undo()
    assert (shop / "CLAUDE.md").read_text() == "- Cents.\n- Zebra.\n"


def test_a_new_rule_of_cursor_always_applies(brain, follow):
    shop = follow("- Cents.\n- Zebra.\n").parent
    brain.move(one(brain, "Zebra").id, to=(rule := shop / ".cursor/rules/a.mdc"))
    assert rule.read_text() == "---\nalwaysApply: true\n---\n\n- Zebra.\n"
    brain.undo()
    assert is_clean(shop)


def test_a_moved_paragraph_becomes_no_step(brain, follow):
    steps = "## Release\n\n1. Build.\n2. Upload.\n"
    path = follow(steps, {"AGENTS.md": "## Release\n\nWrite plain notes.\n"})
    brain.move(one(brain, "plain").id, to=path)
    assert path.read_text() == f"{steps}\nWrite plain notes.\n"


def test_a_receipt_says_that_a_disputed_text_stays(brain, follow):
    path = follow("- Orders are kept for seven years.\n- Cents.\n")
    swap(path, "seven", "nine")
    brain.edit(one(brain, "seven").id, content="Orders are kept for ten years.")
    assert "stays there until you decide" in brain.forget(query="is:live").notes[0]
    assert path.read_text() == "- Orders are kept for nine years.\n"


def test_a_repeat_of_a_secret_and_a_private_import_stay_out(brain, follow):
    text = "- DB password: Qw83nVx02kLp7\n- Type Qw83nVx02kLp7 there.\n\n<private>\n@a.md\n</private>\n"
    follow(text, {"a.md": "- Zebra\n"})
    assert sorted(texts(brain.list())) == ["DB password: [REDACTED]", "Type [REDACTED] there."]


@pytest.mark.parametrize(
    ("old", "new"), [("Never run these:", "You may run these:"), ("## Do not run in CI", "## Run in CI")]
)
def test_a_text_does_not_return_under_words_that_have_turned_around(brain, follow, old, new):
    path = follow(f"{old}\n\n- Drop the tables\n- Zebra\n")
    brain.forget(one(brain, "Zebra").id)
    path.write_text(f"{new}\n\n- List the tables\n")
    brain.undo()
    assert path.read_text().endswith(f"{old}\n\n- Zebra\n")


def test_an_undo_waits_for_the_branch_that_has_the_change(brain, follow):
    shop = follow("- Cents.\n- Zebra.\n").parent
    git(shop, "switch", "-qc", "spike")
    brain.forget(one(brain, "Zebra").id)
    git(commit(shop), "switch", "-q", "main")
    with pytest.raises(InvalidInput, match="on the branch spike"):
        brain.undo()
    git(shop, "switch", "-q", "spike")
    brain.undo()
    assert "Zebra" in (shop / "CLAUDE.md").read_text()


def test_an_undo_does_not_bring_back_a_document_that_was_renamed(brain, follow):
    text = "- Cents.\n- Zebra.\n- Tabs.\n"
    shop = follow(text).parent
    brain.forget(one(brain, "Zebra").id)
    git(shop, "mv", "CLAUDE.md", "AGENTS.md")
    assert "renamed or deleted" in brain.undo().notes[0]
    assert not (shop / "CLAUDE.md").exists()


@pytest.mark.parametrize("name", ["CLAUDE.md", ".serena/memories/a.md"])
def test_a_redaction_leaves_private_words_in_their_file(brain, follow, name):
    text = f"- Bill <private>Acme Zebra Trading Company</private> with {TOKEN} monthly.\n"
    shop = follow("- Cents.\n", {name: text}).parent
    brain.resolve(items_of(brain, "secret")[0], "redact")
    assert (shop / name).read_text() == text.replace(TOKEN, "[REDACTED]")


def test_a_move_that_would_break_a_link_is_refused(brain, follow):
    shop = follow(
        "- See [the guide](docs/guide.md#top).\n", {"docs/guide.md": "", "api/CLAUDE.md": ""}
    ).parent
    with pytest.raises(InvalidInput, match="its link to docs/guide"):
        brain.move(one(brain, "guide").id, to=shop / "api/CLAUDE.md")
    assert brain.move(one(brain, "guide").id, to=shop / "AGENTS.md").changed


@pytest.mark.parametrize(
    "text",
    [
        "- postgres://app:Kq7@x9/Lm2Zebra@db.acme.io/x\n",
        "Staging password:\n\n- Hq7ZebraPl2mXv9kQ\n- Rotate it.\n",
    ],
)
def test_a_password_in_an_awkward_place_is_not_stored(brain, follow, text):
    follow(text)
    assert "Zebra" not in repr(brain.list())


@pytest.mark.parametrize("place", ["<!-- {} -->", "## Use {}\n\n- Cents.", "Use {} for:\n\n- Cents."])
def test_an_audit_reports_a_secret_outside_any_passage(brain, tmp_path, place):
    shop = repository(tmp_path / "shop", {"AGENTS.md": f"- Tabs.\n\n{place.format(TOKEN)}\n"})
    assert [item.kind for item in brain.audit(shop).items] == ["secret"]


def test_the_copy_without_a_condition_survives_a_merge(brain, follow):
    shop = follow(f"## Backend only\n\n{RULE}", {".claude/rules/a.md": RULE}).parent
    brain.resolve(*items_of(brain, "duplicate"), "merge")
    assert ((shop / "CLAUDE.md").read_text(), (shop / ".claude/rules/a.md").read_text()) == ("", RULE)


def test_the_condition_of_a_tag_moves_with_its_rule(brain, follow):
    path = follow('<important if="writing tests">\n- Mock the network.\n</important>\n\n- Cents.\n')
    assert one(brain, "Cents").context is None
    brain.move(one(brain, "Mock").id, to=(other := path.with_name("AGENTS.md")))
    assert other.read_text() == '## important if="writing tests"\n\n- Mock the network.\n'


@pytest.mark.parametrize("name", ["AGENTS.md", ".serena/memories/a.md"])
def test_a_purge_takes_no_text_that_was_added_unseen(brain, follow, name):
    shop = follow("- Cents.\n", {name: "- A Zebra is kept in the yard.\n"}).parent
    swap(shop / name, "yard.\n", "yard.\n  - Feed it.\n")
    with pytest.raises(NotFound, match="has changed"):
        brain.purge(one(brain, "Zebra").id)
    assert "Feed it" in (shop / name).read_text()


@pytest.mark.parametrize(
    ("source", "target", "arrived"),
    [
        ("## Staging\n\n- Back up.\n\n## Production\n\n- Back up.\n", "## Local\n\n- Back up.\n", None),
        ("## Setup\n\n1. Clone.\n2. Build.\n3. Run.\n", "## Setup\n\n1. Ask.\n2. Wait.\n", None),
        ("## Data\n\n**Staging**\n\nWipe it freely.\n", "## Data\n\n**Production**\n\nIt is real.\n", None),
        (
            "## Data\n\nReset the local one.\n\nThis is always safe.\n",
            "## Data\n\nReset the local one.\n\nMigrate the real one.\n",
            "Reset the local one.\n\nThis is always safe.\n",
        ),
    ],
)
def test_a_moved_section_arrives_whole_and_joins_nothing_else(brain, follow, source, target, arrived):
    path = follow(f"# Old\n\n{source}", {"AGENTS.md": f"# New\n\n{target}"})
    brain.move(*(one.id for one in brain.list() if one.source == str(path)), to=path.with_name("AGENTS.md"))
    assert path.with_name("AGENTS.md").read_text() == f"# New\n\n{target}\n{arrived or source}"


def test_a_moved_paragraph_takes_its_bold_label_along(brain, follow):
    path = follow(
        "## Data\n\n**Staging**\n\nWipe a Zebra freely.\n", {"AGENTS.md": "## Data\n\nIt is real.\n"}
    )
    brain.move(one(brain, "Zebra").id, to=path.with_name("AGENTS.md"))
    assert path.with_name("AGENTS.md").read_text().endswith("### Staging\n\nWipe a Zebra freely.\n")
