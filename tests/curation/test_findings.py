"""Memories against each other: findings, hunches, and verdicts on passages."""

import json
from pathlib import Path

import msgspec
import pytest

from brain_tui import Brain
from brain_tui.curation.core import findings
from brain_tui.model.errors import InvalidInput
from tests.helpers import items_of, texts, write_jsonl
from tests.sync.checkouts import commit, diff, is_clean, one, repository, write_all

SETUP = "# Setup\n\nThe API has a proxy.\n\n- Use pnpm for all packages.\n- Orders are kept for years.\n"
BUILD = "# Build\n\nUse yarn for all packages. Images are built nightly.\n"


def hunches(brain):
    return [item for item in brain.review() if item.hunch]


@pytest.fixture
def notes(brain, tmp_path):
    folder = repository(tmp_path / "shop", {".serena/memories/a.md": SETUP, ".serena/memories/b.md": BUILD})
    brain.sync.follow(folder)
    return folder


@pytest.mark.parametrize(
    ("verdict", "text", "changes"),
    [
        (
            "old",
            None,
            ["-Use yarn for all packages. Images are built nightly.", "+Images are built nightly."],
        ),
        ("new", None, ["-- Use pnpm for all packages."]),
        ("both", None, []),
        (
            "merge",
            "Use bun.",
            [
                "-- Use pnpm for all packages.",
                "+- Use bun.",
                "-Use yarn for all packages. Images are built nightly.",
                "+Images are built nightly.",
            ],
        ),
    ],
)
def test_a_verdict_on_two_long_notes_acts_on_their_passages(brain, notes, verdict, text, changes):
    (item,) = items_of(brain, "conflict")
    assert [(place.line, place.text) for place in item.places] == [
        (5, "Use pnpm for all packages."),
        (3, "Use yarn for all packages."),
    ]
    brain.resolve(item, verdict, text)
    assert diff(notes) == changes
    assert [memory.status for memory in brain.list()] == ["candidate"] * 2
    brain.scan()
    assert items_of(brain, "conflict") == []
    brain.undo()
    assert is_clean(notes) and items_of(brain, "conflict") == [item]


def test_a_dismissal_outlives_other_edits_and_hides_no_later_conflict(brain, notes):
    brain.resolve(items_of(brain, "conflict")[0], "both")
    write_all(notes, {".serena/memories/b.md": f"{BUILD}\nOrders are not kept for years.\n"})
    brain.scan()
    assert [item.focus[0] for item in items_of(brain, "conflict")] == ["Orders are kept for years."]


def test_a_bulk_dismissal_approves_nothing(brain, tmp_path):
    pairs = [
        "Use pnpm for packages.",
        "Use npm for packages.",
        "Indent with tabs.",
        "Never indent with tabs.",
    ]
    brain.import_(write_jsonl(tmp_path / "a.jsonl", pairs))
    brain.resolve_each(items_of(brain, "conflict"), "both")
    assert [memory.status for memory in brain.list()] == ["candidate"] * 4


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "- Use Vitest for unit tests.\n- Use Jest for unit tests.\n"},
        {"CLAUDE.md": "Use pnpm for packages.", "legacy/CLAUDE.md": "Use npm for packages."},
        {"CLAUDE.md": "Run the linter before you push.", "AGENTS.md": "Run the linter before you push."},
        {
            "CLAUDE.md": "No whitespace on blank lines.",
            "AGENTS.md": "No trailing whitespace, no whitespace on blank lines.",
        },
        {
            ".claude/rules/a.md": "You are an expert in Prisma ORM.",
            ".claude/rules/b.md": "You are an expert in Drizzle ORM.",
        },
        {
            "memory-bank/a.md": "# Checks\n\nThe build fails if:\n\n- Invalid weapon keys",
            "memory-bank/b.md": "# Checks\n\n- Valid weapon keys",
        },
        {
            ".github/copilot-instructions.md": "Run the database migrations first.",
            ".serena/memories/a.md": "Hello.\n\nRun the database migrations first.",
        },
        {".claude/rules/a.md": "Tags: use the docs skill", ".claude/rules/b.md": "Tags: use the docs skill"},
        {
            "CLAUDE.md": "- [Testing](#testing)\n- file: src/ui/splash.swift",
            "AGENTS.md": "- file: src/ui/detail.swift",
        },
        {"memory-bank/a.md": "Skip plan mode for:\n\n- typos", "memory-bank/b.md": "Related: [[plan-mode]]."},
    ],
)
def test_these_raise_no_finding(brain, tmp_path, files):
    brain.import_(repository(tmp_path / "shop", files))
    assert {item.kind for item in brain.review() if not item.hunch} == {"candidate"}


def test_copies_for_two_clients_are_a_conflict_once_they_disagree(brain, tmp_path):
    brain.import_(
        repository(
            tmp_path / "shop", {"CLAUDE.md": "Always squash merges.", "AGENTS.md": "Never squash merges."}
        )
    )
    assert len(items_of(brain, "conflict")) == 1


def test_a_note_that_repeats_an_instruction_is_cut_and_the_instruction_stays(brain, tmp_path):
    rule = "Run the database migrations before every deploy."
    shop = repository(
        tmp_path / "shop",
        {"CLAUDE.md": f"- {rule}\n", ".serena/memories/a.md": f"Refunds take a week.\n\n{rule}\n"},
    )
    brain.sync.follow(shop)
    (item,) = items_of(brain, "duplicate")
    assert item.reason == "1 of its 2 statements say what CLAUDE.md already says"
    brain.resolve(item, "cut")
    assert diff(shop) == ["-", f"-{rule}"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            "Use `Result` rather than exceptions in the parser.",
            "Use `Result` in the parser, not exceptions.",
            0,
        ),
        (
            "The grammars under `lib/` all go through the parser.",
            "The grammars under `lib/` each go through the parser.",
            0,
        ),
        (
            "The grammars under `lib/` go through the Lexer class.",
            "The grammars under `lib/` go through the Scanner class.",
            1,
        ),
    ],
)
def test_two_files_that_say_one_thing_in_other_words_raise_nothing(tmp_path, first, second, expected):
    files = {"CLAUDE.md": f"# Rules\n\n- {first}\n", ".serena/memories/a.md": f"# Code\n\n{second}\n"}
    items = Brain.audit(repository(tmp_path / "shop", files | {"lib/a": "Lexer Scanner Result"})).items
    assert sum(item.kind == "conflict" for item in items) == expected


def test_a_long_note_that_shares_one_statement_with_the_rules_is_no_duplicate(tmp_path):
    rule = "Run the linter on every package before a commit."
    rest = "".join(f"- Warehouse {name} ships its own orders daily.\n" for name in "ABCDEFGH")
    files = {"CLAUDE.md": f"- {rule}\n", ".serena/memories/a.md": f"{rule}\n\n{rest}"}
    assert Brain.audit(repository(tmp_path / "shop", files)).items == []


@pytest.fixture
def hunch(brain):
    for name in ("Lexer", "Scanner"):
        assert (
            brain.remember(f"The grammars under `lib/` go through the {name} class, and then `build`").action
            == "new"
        )
    (item,) = hunches(brain)
    return item


def test_a_hunch_is_last_uncounted_and_reaches_no_agent(brain, bot, hunch):
    bot.remember("Invoices are numbered per country.")
    assert [item.hunch for item in brain.review()] == [False, True]
    assert (brain.status()["review"], brain.health()["findings"]["conflict"]) == (1, 0)
    assert [hit.disputed for hit in bot.recall("grammars", project="all")] == [False] * 2
    assert len(bot.review()) == 1


def test_hunches_take_no_bulk_verdict_that_retires(brain, hunch):
    with pytest.raises(InvalidInput, match="one at a time"):
        brain.resolve_each([hunch, hunch], "new")
    brain.resolve_each([hunch, hunch], "dismiss")
    assert (brain.scan(), len(brain.list())) == ([], 2)


def test_findings_of_older_rules_leave_at_the_next_scan(brain, monkeypatch):
    for text in (
        "Use pnpm for packages.",
        "Use npm for packages.",
        "Refunds take a week.",
        "The logo is blue.",
    ):
        brain.remember(text)
    core = brain._core
    with core.operation("test"):
        old = findings.make(
            "conflict", [one(brain, "Refunds"), one(brain, "logo")], "a deleted rule", brain.now()
        )
        secret = findings.make("secret", [one(brain, "logo")], "Its file holds a secret", brain.now())
        for finding in (old, secret):
            findings.file(core, msgspec.structs.replace(finding, edition=0))
    monkeypatch.setattr(findings, "EDITION", findings.EDITION + 1)
    assert [item.gist[:10] for item in brain.scan()] == ["pnpm / npm", "The logo i"]


def test_facts_of_one_entity_hold_together(brain, tmp_path):
    facts = {
        "Invoice Service": [
            "Runs as a Docker container",
            "Maintains a Redis queue of unpaid invoices",
            "Uses WeasyPrint to render documents",
            "Supports PDF and HTML output",
            "Implements retries with a short delay",
        ],
        "Ticket #31": ["Status: open", "Opened on 3 March 2026", "Priority: high"],
    }
    rows = [
        {"type": "entity", "name": name, "entityType": "thing", "observations": own}
        for name, own in facts.items()
    ]
    (tmp_path / "memory.jsonl").write_text("\n".join(map(json.dumps, rows)))
    brain.import_(tmp_path / "memory.jsonl")
    assert {item.kind for item in brain.review()} == {"candidate"}


def test_task_residue_is_junk(brain, tmp_path):
    residue = [
        "Currently debugging PR #4471, will continue after lunch.",
        "Phase 2 done; pushed commit 9f3c2ab.",
        "Waiting for CI on the fix-login branch.",
        "Fixed the typo in the README today.",
    ]
    lasting = [
        "The user prefers short answers.",
        "Phase 2 is done when the audit passes.",
        "Fixed rates are used today because floats drift.",
    ]
    brain.import_(write_jsonl(tmp_path / "a.jsonl", residue + lasting))
    assert sorted(texts(brain.list("is:junk"))) == sorted(residue)


def test_scraps_that_were_promoted_by_their_score_are_junk(brain, tmp_path):
    lines = [
        "Candidate: Assistant: Sure, restarting. status: staged",
        "cd build && make -j4 install",
        "## Robin's choice",
        "The user is vegetarian.",
    ]
    text = "".join(f"- {line} [score=0.842 recalls=0 avg=0.610]\n" for line in lines)
    brain.import_(write_all(tmp_path / "ws", {"MEMORY.md": text, "SOUL.md": "Be kind."}))
    assert [text[:23] for text in texts(brain.list("-is:junk"))] == [lines[-1]]


@pytest.mark.parametrize(
    "pair",
    [
        ("User prefers Node 22", "user prefers node22!"),
        ("部署前必须先运行数据库迁移。", "部署之前一定要先跑数据库迁移。"),
    ],
)
def test_near_copies_are_queued(brain, pair):
    for text in pair:
        brain.remember(text)
    assert len(items_of(brain, "duplicate")) == 1


def test_each_repeated_statement_is_shown_beside_its_instruction(brain, tmp_path):
    rules = [
        "Run the database migrations before every deploy.",
        "Keep pull requests under four hundred lines.",
    ]
    files = {
        "CLAUDE.md": "".join(f"- {rule}\n" for rule in rules),
        ".serena/memories/a.md": "\n\n".join(rules),
    }
    brain.sync.follow(repository(tmp_path / "shop", files))
    (item,) = items_of(brain, "duplicate")
    assert [(Path(one.path).name, one.line) for one in item.places] == [
        ("a.md", 1),
        ("a.md", 3),
        ("CLAUDE.md", 1),
        ("CLAUDE.md", 2),
    ]


@pytest.mark.parametrize("step", ["cut", "edit", "settle"])
def test_findings_that_a_change_did_not_mend_stay_in_the_queue(brain, tmp_path, step):
    rule = "Run the database migrations before every deploy."
    text = f"Refunds take a week.\n\n{rule}\n\nRates are in `src/rates.py`.\n"
    files = {"CLAUDE.md": f"- {rule}\n", ".serena/memories/a.md": text, "src/rates.py": "", "src/app.py": "x"}
    shop = repository(tmp_path / "shop", files)
    (shop / "src/rates.py").unlink()
    brain.sync.follow(commit(shop, date="2025-06-01T12:00:00Z"))
    note = one(brain, "Refunds")
    if step == "cut":
        brain.cut(note, 1)
    elif step == "edit":
        brain.edit(note.id, content=note.content.replace("week", "month"))
    else:
        brain.resolve(items_of(brain, "stale")[0], "cut")
    assert (len(items_of(brain, "duplicate")), len(items_of(brain, "stale"))) == (1, step != "settle")
    brain.undo()
    assert (len(items_of(brain, "duplicate")), len(items_of(brain, "stale"))) == (1, 1)


def test_a_persons_edit_neither_hides_nor_goes_back_with_an_unseen_change(brain, tmp_path, clock):
    brain.sync.follow(notes := repository(tmp_path / "shop", {".serena/memories/a.md": SETUP}))
    file, note = notes / ".serena/memories/a.md", one(brain, "proxy")
    brain.approve(note.id)
    clock.advance(days=1)
    left = clock()
    clock.advance(days=1)
    file.write_text(SETUP.replace("a proxy", "no proxy"))
    brain.sync.run()
    brain.edit(note.id, content=brain.show(note.id).content.replace("years", "months"))
    assert [event.what for event in brain.news(left).events] == ["changed"]
    (item,) = [item for item in items_of(brain, "candidate") if item.memory_ids == (note.id,)]
    assert brain.earlier_text(item) == SETUP.replace("years", "months").strip()
    brain.resolve(item, "old")
    assert file.read_text() == SETUP.replace("years", "months")
