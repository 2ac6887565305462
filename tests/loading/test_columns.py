"""Type, tier and loads of real files, what is their starting point, and what git says of them."""

import os

import pytest

from brain_tui.text import junk, structure
from brain_tui.text.structure import of_passage
from tests.sync.checkouts import claude_folder, commit, git, is_clean, note, one, repository, write_all

SKILL = "---\nname: ship\ndescription: Ship a release\n---\n\nTag it, then push the tag.\n"


@pytest.mark.parametrize(
    ("under", "text", "kind", "tier"),
    [
        ("Modules", "`src/cart.py` - sums the basket", "topology", "semantic"),
        ("Layout", "```\nsrc/\n├── cart.py\n└── tax.py\n```", "topology", "semantic"),
        ("Testing", "Run the slow tests before a release", "pattern", "semantic"),
        ("Build", "```sh\nmake all\n```", "pattern", "semantic"),
        ("Conventions", "Two spaces of indent", "pattern", "semantic"),
        ("Known issues", "The cache keeps old prices", "gotcha", "semantic"),
        ("Style", "Never log a card number", "correction", "semantic"),
        ("Bootstrap", "Prices always come from the feed", "fact", "semantic"),
        ("Current focus", "Refunds in two currencies", "fact", "working"),
        ("Work log › 2025-03-01", "The importer was rewritten", "fact", "episodic"),
        ("Release checklist", "[ ] Update the changelog", "pattern", "semantic"),
    ],
)
def test_structure_tells_type_and_tier(under, text, kind, tier):
    assert structure.of_passage(text, f"Shop › {under}") == (kind, tier)


def test_a_notes_label_is_weak_and_a_guess_is_never_written(brain, home, tmp_path):
    top = repository(tmp_path / "shop", {})
    file = (
        write_all(claude_folder(home, top), {"status.md": note("Status", "Refunds are half done.")})
        / "status.md"
    )
    brain.sync.follow(top)
    memory = one(brain, "Refunds")
    assert (memory.type, memory.tier, memory.expires) == ("fact", "working", None)
    brain.edit(memory.id, content="Refunds are done.")
    assert file.read_text() == note("Status", "Refunds are done.")
    brain.edit(memory.id, type="gotcha")
    assert "brain_type: gotcha" in file.read_text()


@pytest.mark.parametrize(
    ("name", "header", "loads"),
    [
        (".claude/rules/a.md", "", "always"),
        (".claude/rules/a.md", "paths: [src/**]", "paths"),
        (".claude/rules/a.md", "paths: **/*.ts", "paths"),
        (".claude/rules/a.md", "paths:\n  - **/*.ts", "always"),
        (".claude/rules/a.md", 'paths:\n  - "logs/\\*"', "always"),
        (".claude/rules/left-out.md", "", "never"),
        ("src/CLAUDE.md", "", "paths"),
        ("AGENTS.local.md", "", "never"),
        (".cursor/rules/a.mdc", "alwaysApply: true", "always"),
        (".cursor/rules/a.mdc", "globs: '*.ts'\nalwaysApply: false", "paths"),
        (".cursor/rules/a.mdc", "description: Types", "demand"),
        (".cursor/rules/a.md", "", "never"),
        (".github/instructions/a.instructions.md", "applyTo: '**'", "always"),
        (".devin/rules/a.md", "trigger: manual", "demand"),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: '*.ts'", "paths"),
        (".roo/rules/a.md", "", "always"),
        (".serena/memories/a.md", "", "demand"),
        (".claude/skills/a/SKILL.md", "description: Prices", "demand"),
        (".claude/commands/a.md", "", "demand"),
    ],
)
def test_loads_follows_the_file_and_the_settings(brain, tmp_path, name, header, loads):
    text = f"---\n{header}\n---\n" * bool(header) + "- Prices are in cents.\n"
    settings = '{"claudeMdExcludes": ["**/left-out.md"]}'
    brain.sync.follow(repository(tmp_path / "shop", {name: text, ".claude/settings.json": settings}))
    assert [memory.loads for memory in brain.list(f"loads:{loads}")] == [loads]


def test_loads_is_for_the_client_in_view_and_follows_a_change(brain, tmp_path):
    brain.sync.follow(top := repository(tmp_path / "shop", {"AGENTS.md": "- Prices are in cents.\n"}))
    assert [brain.list(client=name)[0].loads for name in ("claude-code", "gemini")] == ["always", "never"]
    write_all(top, {"CLAUDE.md": "- Hello there.\n"})
    brain.sync.run()
    assert brain.list("cents", client="claude-code")[0].loads == "never"


def test_claude_code_gets_any_import_and_linked_rules_but_no_comment(brain, home, tmp_path, monkeypatch):
    files = {
        "CLAUDE.md": "See @package.json and @~/.netrc, @sam.\n<!-- " + "x " * 500 + "-->\n",
        "package.json": "{}",
    }
    monkeypatch.chdir(top := repository(tmp_path / "shop", files))
    write_all(
        home, {"team/style.md": "- Tabs.\n", ".netrc": "machine a", ".claude/rules/own.md": "- Mine.\n"}
    )
    (home / ".claude/rules/team").symlink_to(home / "team")
    (home / "team/again").symlink_to(home / "team")
    found = {file.path.rpartition("/")[2]: file.tokens for file in brain.context().files}
    assert found.keys() == {"CLAUDE.md", "package.json", "style.md", "own.md"} and found["CLAUDE.md"] < 20
    brain.sync.follow(top)
    sizes = {section.key: size.tokens for section, size in brain.sections().items()}
    assert sizes[str(top / "CLAUDE.md")] == found["CLAUDE.md"] and one(brain, "Tabs.").loads == "always"


def test_a_skill_costs_its_description_and_is_no_memory_for_agents(brain, bot, tmp_path, monkeypatch):
    monkeypatch.chdir(top := repository(tmp_path / "shop", {".claude/skills/ship/SKILL.md": SKILL}))
    os.utime(top / ".claude/skills/ship/SKILL.md", (10**9, 10**9))
    brain.sync.follow(top)
    context, skill = brain.context(), one(brain, "Tag it")
    assert (context.tokens, context.files[0].when, skill.title) == (5, "demand", "ship: Ship a release")
    assert brain.review() == [] == bot.recall("tag", project="shop")
    brain.edit(skill.id, content="Tag it.")
    assert (top / ".claude/skills/ship/SKILL.md").read_text() == SKILL.replace(", then push the tag", "")
    brain.forget(skill.id)
    brain.undo_to(brain.steps()[1].number)
    assert is_clean(top)


def test_only_what_was_not_committed_waits_and_git_says_who_changed_it(brain, clock, tmp_path):
    top = repository(tmp_path / "shop", {"CLAUDE.md": "- Prices are in cents.\n"})
    write_all(top, {"CLAUDE.md": "- Prices are in cents.\n- Lamps ship in pairs.\n"})
    brain.sync.follow(top)
    assert [item.gist for item in brain.review()] == ["Lamps ship in pairs."]
    assert brain.sync.list()[0].is_uncommitted
    assert brain.sync.uncommitted(top / "CLAUDE.md").gained == ["- Lamps ship in pairs."]
    since = brain.now()
    clock.advance(minutes=1)
    write_all(top, {"CLAUDE.md": "- Lamps ship in pairs.\n- Refunds take a week.\n"})
    brain.sync.run()
    events = brain.news(since).events
    assert {brain.credit(event, since) for event in events} == {"not committed"}
    commit(top, date=brain.now().isoformat())
    brain.sync.run()
    commit_id = git(top, "log", "-1", "--format=%h").strip()
    assert {brain.credit(event, since) for event in events} == {f"{commit_id} by t: change"}
    assert not brain.sync.list()[0].is_uncommitted


def test_a_receipt_says_when_no_agent_will_get_a_text(cli, tmp_path):
    assert "No agent gets it" in cli("remember", "Prices are in cents.").out
    assert "No agent gets it" in cli("identity", "set", "user", "A tester").out
    assert "No agent" not in cli("remember", "Lamps ship in pairs.", "--file", tmp_path / "CLAUDE.md").out


@pytest.mark.parametrize(
    ("text", "is_junk"),
    [
        ("Phase 2 done. Next: wire up the mailer.", True),
        ("Cron job nightly-backup completed successfully at 03:00. No errors.", True),
        ("User: is it up?\nAssistant: Yes, it is back.", True),
        ("Next: wire up the mailer.", False),
        ("The nightly job runs at 03:00.", False),
        ("User: which port?\nAssistant: Always 8080, because the proxy needs it.", False),
    ],
)
def test_leftovers_are_junk(text, is_junk):
    assert bool(junk.chatter(text) or junk.passing_state(text)) == is_junk


@pytest.mark.parametrize(
    ("context", "text", "tier"),
    [
        ("Shop › TODOs › Mail › In the sender:", "Links never expire.", "working"),
        ("Shop › Features › Phase 2 (Complete)", "Gift cards", "episodic"),
        ("Shop › Features › Phase 3", "Refunds", "working"),
        ("Shop › Workflow › Phase 1: Research", "Read the ticket.", "semantic"),
        ("Shop › Changelog", "Add a line for each fix.", "semantic"),
        ("Shop › Plans", "The free plan has three seats.", "semantic"),
        ("Shop › Overview", "**Current version:** 2.1", "working"),
    ],
)
def test_any_heading_above_a_passage_may_date_it(context, text, tier):
    assert of_passage(text, context).tier == tier
