"""Sections, what is new, and a person's own steps."""

import pytest

from brain_tui import InvalidInput, NotAllowed, NotFound
from brain_tui.model.sections import Section
from tests.helpers import texts
from tests.sync.checkouts import (
    RULES,
    commit,
    diff,
    follow_unread,
    is_clean,
    note,
    one,
    repository,
    write_all,
)

DEPLOY = "Tag the release.\n\nHold the canary for an hour.\n\nTell support.\n\nClose the milestone."


@pytest.fixture
def shop(brain, tmp_path):
    files = {"CLAUDE.md": RULES, ".claude/memory/deploy.md": note("Deploy", DEPLOY)}
    files[".claude/memory/MEMORY.md"] = "- [Deploy](deploy.md)\n"
    return follow_unread(brain, repository(tmp_path / "shop", files))


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_sessions_and_files_each_add_up_to_their_project(brain, shop):
    brain.remember("Be brief.")
    session = brain.session_start("shop").session
    brain.remember("Refunds take a week.")
    brain.forget(one(brain, "seven years").id)
    sizes = brain.sections()
    assert sizes[Section("shop", "session", session.id)].memories == 1
    for by in ("project", "session", "file"):
        own = {section: size for section, size in sizes.items() if section.by == by}
        assert sum(size.memories for size in own.values()) == len(brain.list())
        assert all(len(brain.list(within=section)) == size.memories for section, size in own.items())


def test_a_file_is_listed_in_its_order_and_narrows_the_queue(brain, shop):
    replace_in(shop / "CLAUDE.md", "- Commit", "- Push to main\n- Commit")
    brain.sync.run()
    rules = Section("shop", "file", str(shop / "CLAUDE.md"))
    listed = brain.list(order="file", within=rules)
    assert texts(listed)[1:4] == ["Edit files under `gen/`", "Push to main", "Commit `.env`"]
    assert brain.document(listed[2]) == listed
    assert {name for item in brain.review(rules) for name in item.memory_ids} == {m.id for m in listed}


@pytest.mark.parametrize("count", [1, 3, 100])
def test_the_first_rows_are_the_start_of_the_list(brain, shop, clock, count):
    for text, project in (("Be brief.", None), ("Refunds take a week.", "shop"), ("Use tabs.", "web")):
        clock.advance(days=1)
        brain.remember(text, project=project)
    brain.forget(one(brain, "Use tabs").id)
    replace_in(shop / "CLAUDE.md", "- Commit", "- Push to main\n- Commit")
    brain.sync.run()
    assert brain.first(count, "shop") == brain.list(order="file", within=Section("shop"))[:count]
    for project in (None, "web", "unknown"):
        assert brain.first(count, project) == brain.list(order="file")[:count]


def test_news_is_what_others_did_and_nobody_has_judged(brain, shop, clock, tmp_path):
    brain.approve(query="project:shop")
    visit = brain.now()
    clock.advance(days=7)
    replace_in(shop / ".claude/memory/deploy.md", "an hour", "a day")
    replace_in(shop / "CLAUDE.md", "- Commit `.env`\n", "")
    write_all(shop, {".claude/memory/tax.md": note("Tax", "Rates are kept per country.")})
    brain.sync.run()
    brain.remember("Be brief.")
    brain.forget(one(brain, "seven years").id)
    brain.sync.follow(repository(tmp_path / "web", {"AGENTS.md": "- Use tabs\n"}))

    news = brain.news(visit)
    assert news.projects == ["web"]
    assert sorted((event.what, event.memory.title, event.earlier) for event in news.events) == [
        ("changed", "Deploy", DEPLOY),
        ("gone", "Commit .env", None),
        ("new", "Tax", None),
    ]
    brain.approve(one(brain, "canary").id, one(brain, "per country").id)
    assert [event.what for event in brain.news(visit).events] == ["gone"]
    assert brain.news(brain.now()).events == []


def test_a_session_tells_what_it_saved_read_and_had_rejected(brain, bot):
    brain.remember("Refunds take a week.")
    session = bot.session_start().session
    bot.recall("refunds")
    bot.remember("Invoices are numbered per country.")
    brain.reject(bot.remember("The logo is green.").memory_id)
    work = brain.work_of(session.id)
    assert (texts(work.saved), texts(work.read), texts(work.rejected)) == (
        ["Invoices are numbered per country."],
        ["Refunds take a week."],
        ["The logo is green."],
    )


def test_undo_goes_back_to_any_step(brain, shop):
    brain.forget(one(brain, "seven years").id)
    brain.cut(one(brain, "canary").id, 2, 4)
    brain.edit(one(brain, "gen/").id, content="Edit files under `out/`")
    steps = brain.steps()
    assert [step.events[0].what for step in steps[:3]] == ["changed", "changed", "gone"]
    brain.undo_to(steps[1].number)
    assert [line for line in diff(shop) if line != "-"] == ["-Orders are kept for seven years."]
    assert [step.number for step in brain.steps()] == [step.number for step in steps[2:]]
    with pytest.raises(NotFound):
        brain.undo_to(steps[0].number)
    brain.redo()
    assert one(brain, "Tag the").content == "Tag the release.\n\nTell support."


def test_an_agent_sees_neither_news_nor_steps(brain, bot):
    for call in (lambda: bot.news(brain.now()), bot.steps):
        with pytest.raises(NotAllowed):
            call()


def test_passages_of_a_note_move_to_a_document_in_one_step(brain, shop):
    brain.move_passages(one(brain, "canary"), 2, 3, to=shop / "CLAUDE.md")
    assert one(brain, "Tag the").content == "Tag the release.\n\nClose the milestone."
    assert "Hold the canary for an hour." in (shop / "CLAUDE.md").read_text()
    assert "Tell support." in (shop / "CLAUDE.md").read_text()
    brain.undo()
    assert is_clean(shop)


def test_a_chosen_passage_is_split_off_as_a_note(brain, shop):
    brain.split(one(brain, "canary"), 2)
    assert one(brain, "canary").content == "Hold the canary for an hour."
    assert len(list((shop / ".claude/memory").glob("*canary*.md"))) == 1
    brain.undo()
    assert is_clean(shop)


def test_passages_are_not_cut_from_a_text_that_has_changed_or_all_at_once(brain, shop):
    seen = one(brain, "canary")
    with pytest.raises(InvalidInput, match="all the passages"):
        brain.cut(seen, 1, 2, 3, 4)
    brain.cut(seen, 1)
    with pytest.raises(NotFound, match="changed meanwhile"):
        brain.cut(seen, 2)


def test_a_passage_or_a_memory_moves_to_the_end_of_a_note(brain, shop):
    tax = write_all(shop, {".claude/memory/tax.md": note("Tax", "Rates vary.")}) / ".claude/memory/tax.md"
    commit(shop)
    brain.sync.run()
    brain.move_passages(one(brain, "canary"), 3, to=tax)
    brain.move(one(brain, ".env").id, to=tax)
    assert tax.read_text().endswith("Rates vary.\n\nTell support.\n\n## Never\n\n- Commit `.env`\n")
    assert {"-Tell support.", "-- Commit `.env`"} <= set(diff(shop))
    brain.undo_to(brain.steps()[1].number)
    assert is_clean(shop)


def test_a_file_stays_one_item_while_it_is_being_read(brain, shop):
    brain.approve(one(brain, "seven years").id)
    replace_in(shop / "CLAUDE.md", "- Commit", "- Push to main\n- Commit")
    brain.sync.run()
    assert {item.gist for item in brain.review()} == {
        "CLAUDE.md, 5 passages",
        "Never: Push to main",
        "Deploy",
    }
