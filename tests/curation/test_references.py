"""Findings against the code in the queue, and the verdicts on them."""

import pytest

from brain_tui import Brain
from brain_tui.curation.core import findings
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.records import Diagnostic
from tests.checks.tools import CODE, changed, evidence_in
from tests.helpers import items_of
from tests.sync.checkouts import claude_folder, commit, diff, git, is_clean, note, repository, write_all

SETUP = "Tax rules are in `src/rates.py`.\n\n- Seed with `tools/seed.sh`\n- Orders are kept for years"


@pytest.fixture
def shop(brain, tmp_path):
    """A followed checkout with a long note, of which one path has moved and one has gone."""
    files = {
        ".serena/memories/setup.md": f"{SETUP}\n",
        "src/rates.py": CODE,
        "tools/seed.sh": "seed",
        "src/cart.py": "cart",
    }
    folder = repository(tmp_path / "shop", files)
    brain.sync.follow(changed(folder, {"src/rates.py": None, "src/tax.py": CODE, "tools/seed.sh": None}))
    return folder


def references(brain):
    return sorted(one.reference for item in items_of(brain, "stale") for one in item.evidence)


def item_on(brain, reference):
    (item,) = (item for item in items_of(brain, "stale") if item.evidence[0].reference == reference)
    return item


def test_the_queue_and_the_audit_show_the_same_items(brain, shop):
    def shown(items):
        return {
            item.id: (item.rule, item.reason, item.fixes, [one.line for one in item.places]) for item in items
        }

    assert shown(items_of(brain, "stale")) == shown(Brain.audit(shop).items)
    item, head = item_on(brain, "src/rates.py"), git(shop, "rev-parse", "HEAD")[:7]
    assert item.reason == f"`src/rates.py` moved to src/tax.py in {head}, on 2025-06-01"
    assert [(place.line, place.text) for place in item.places] == [(1, "Tax rules are in `src/rates.py`.")]
    assert item.verdicts == ("fix", "cut", "merge", "approve", "dismiss")


def test_a_fix_changes_only_the_reference_and_leaves_the_rest_in_the_queue(brain, shop):
    brain.resolve(items_of(brain, "stale")[0], "fix")
    assert diff(shop) == ["-Tax rules are in `src/rates.py`.", "+Tax rules are in `src/tax.py`."]
    assert references(brain) == ["tools/seed.sh"]
    assert [item.id for item in items_of(brain, "stale")] == [
        item.id for item in brain.scan() if item.evidence
    ]
    with pytest.raises(InvalidInput, match="cut, merge"):
        brain.resolve(items_of(brain, "stale")[0], "fix")
    brain.undo()
    assert (is_clean(shop), references(brain)) == (True, ["src/rates.py", "tools/seed.sh"])


def test_a_cut_leaves_the_rest_of_the_note(brain, shop, cli):
    for item in items_of(brain, "stale"):
        assert cli("resolve", item.id, "--cut").out.startswith("Cut 1 passage")
    assert (shop / ".serena/memories/setup.md").read_text() == "- Orders are kept for years\n"


def test_cutting_every_item_of_a_list_takes_its_lead_in(brain, tmp_path):
    files = {
        "CLAUDE.md": "1. **Parts**:\n   - `src/a_b.py`\n   - `src/c_d.py`\n2. Ship it\n",
        "src/a_b.py": "a",
        "src/c_d.py": "c",
    }
    shop = changed(repository(tmp_path / "shop", files), {"src": None})
    brain.sync.follow(shop)
    brain.resolve(items_of(brain, "stale")[0], "cut")
    assert (shop / "CLAUDE.md").read_text() == "1. Ship it\n"


def test_still_true_covers_that_evidence_only_and_approves_no_long_note(brain, shop):
    brain.resolve_each(items_of(brain, "stale"), "approve")
    assert Brain.audit(shop, brain=brain).items == [] != Brain.audit(shop).items
    assert brain.list()[0].status == "candidate"
    commit(shop, {".serena/memories/setup.md": f"{SETUP} in `src/cart.py`\n"})
    brain.scan()
    assert references(brain) == []
    changed(shop, {"src/cart.py": None})
    brain.sync.run()  # HEAD has moved, so this scans.
    assert references(brain) == ["src/cart.py"]


def test_a_dismissal_of_an_earlier_release_carries_over_and_covers_no_other_file(brain, shop):
    (note_,), core = brain.list(), brain._core
    old = findings.make("stale", [note_], "", brain.now(), evidence=(Diagnostic("src/rates.py", "moved"),))
    with core.operation("resolve"):
        findings.dismiss(core, old)
    brain.resolve(item_on(brain, "tools/seed.sh"), "dismiss")
    brain.scan()
    assert references(brain) == []
    commit(shop, {"CLAUDE.md": "Run `tools/seed.sh`\n"})
    brain.scan()
    assert references(brain) == ["tools/seed.sh"]


def test_a_finding_leaves_when_the_code_returns(brain, shop):
    git(shop, "revert", "--no-edit", "HEAD")
    brain.sync.run()
    assert references(brain) == []


def test_what_a_hook_brings_in_is_checked_at_the_next_sync(brain, shop):
    write_all(shop, {"CLAUDE.md": "Rates: `src/rates.py`\n"})
    brain.acting(interface="hook").sync.run()
    assert len(references(brain)) == 2
    brain.sync.run()
    assert len(references(brain)) == 3


def test_a_rescan_asks_git_again_only_when_the_code_has_changed(brain, shop):
    stages = []
    brain.scan(lambda stage, done, total: stages.append(stage))
    assert "Checking the code" not in stages
    write_all(shop, {"src/cart.py": "changed"})
    brain.scan(lambda stage, done, total: stages.append(stage))
    assert "Checking the code" in stages
    assert references(brain) == ["src/rates.py", "tools/seed.sh"]


def test_a_journal_is_one_item_that_offers_to_archive_it(brain, tmp_path):
    days = {f"memory-bank/journal/2025-01-0{day}.md": f"Worked on `src/part_{day}.py`." for day in (1, 2, 3)}
    shop = repository(tmp_path / "shop", days | {"src/part_1.py": CODE, "src/part_2.py": "a"})
    brain.import_(changed(shop, {"src": None}))
    (item,) = items_of(brain, "stale")
    assert (
        item.reason
        == "3 dated notes in journal: a record of past work, naming 2 things that the code no longer has"
    )
    brain.resolve(item, item.offers[0].verdict)
    assert brain.list() == []


def test_the_plan_of_past_work_is_one_item(tmp_path):
    files = {
        ".serena/memories/cart_refactoring_plan.md": "Split `CartView` up.",
        "a.kt": "class CartView {\n",
    }
    shop = changed(repository(tmp_path / "shop", files), {"a.kt": None})
    assert [item.rule for item in Brain.audit(shop).items] == ["old-record"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (
            "| File | Job |\n|---|---|\n| `a_b.py` | Tax |\n| `c.py` | Cart |\n",
            "| File | Job |\n|---|---|\n| `c.py` | Cart |\n",
        ),
        ("```\n./\n├── a_b.py\n└── c.py\n```\n", "```\n./\n└── c.py\n```\n"),
        ("- Parts\n  - `a_b.py`\n  - `c.py`\n", "- Parts\n  - `c.py`\n"),
        ("- See `a_b.py` and `c.py`\n", None),
        ("- See `a_b.py`. Round once.\n", None),
    ],
)
def test_a_cut_takes_the_smallest_part_and_nothing_true(brain, tmp_path, text, left):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": text, "a_b.py": CODE, "c.py": ""})
    brain.sync.follow(changed(shop, {"a_b.py": None}))
    (item,) = items_of(brain, "stale")
    assert ("cut" in item.verdicts, "merge" in item.verdicts) == (left is not None, True)
    if left:
        brain.resolve(item, "cut")
        assert (shop / "CLAUDE.md").read_text() == left


def test_one_fix_reaches_passages_headings_and_skills_and_one_undo_takes_it_back(brain, tmp_path):
    rules = "## Tax (`src/a.py`)\r\n\r\n- Round once.\r\n- See `src/a.py`\r\n"
    skill = "---\ndescription: Tax\n---\n\nRead src/a.py\n"
    files = {"CLAUDE.md": rules, ".claude/skills/tax/SKILL.md": skill}
    shop = changed(repository(tmp_path / "shop", files | {"src/a.py": CODE}), {"src": None, "b.py": CODE})
    brain.sync.follow(shop)
    assert len(brain.resolve(*items_of(brain, "stale"), "fix").files) == 2
    assert {name: (shop / name).read_bytes().decode() for name in files} == {
        name: text.replace("src/a.py", "b.py") for name, text in files.items()
    }
    brain.scan()
    assert references(brain) == []
    brain.undo()
    assert (is_clean(shop), len(references(brain))) == (True, 3)


def test_a_fix_for_a_line_that_has_changed_is_refused(brain, tmp_path):
    files = {".claude/commands/tax.md": "Read src/a.py\n", "src/a.py": CODE}
    shop = changed(repository(tmp_path / "shop", files), {"src": None, "b.py": CODE})
    brain.sync.follow(shop)
    (item,) = [item for item in brain.scan() if item.fixes]
    write_all(shop, {".claude/commands/tax.md": "We once had src/a.py\n"})
    with pytest.raises(NotFound, match="changed meanwhile"):
        brain.resolve(item, "fix")
    assert diff(shop)[1] == "+We once had src/a.py"


def test_a_backup_keeps_the_dismissal_of_a_line_in_a_skill(brain, tmp_path):
    files = {".claude/commands/tax.md": "Read src/a.py\n", "src/a.py": CODE, "CLAUDE.md": "- Tabs.\n"}
    brain.sync.follow(shop := changed(repository(tmp_path / "shop", files), {"src": None}))
    brain.resolve(*items_of(brain, "stale"), "dismiss")
    brain.export(tmp_path / "backup.json")
    with Brain.open(tmp_path / "other") as other:
        other.import_(tmp_path / "backup.json")
        assert Brain.audit(shop, brain=other).items == []


def test_two_checkouts_with_one_fault_are_settled_apart(brain, shop, tmp_path):
    git(tmp_path, "clone", "-q", shop, "second")
    brain.sync.follow(tmp_path / "second")
    assert references(brain) == ["src/rates.py"] * 2 + ["tools/seed.sh"] * 2
    brain.resolve(next(item for item in brain.scan() if item.fixes), "fix")
    assert is_clean(shop) != is_clean(tmp_path / "second")


def test_a_file_that_mirrors_another_is_one_item(brain, tmp_path):
    rules = "".join(
        f"- Keep the {name} table in whole cents, and never round it.\n" for name in ("cart", "tax", "fee")
    )
    shop = repository(tmp_path / "shop", {"CLAUDE.md": f"{rules}- Tabs.\n", ".claude/rules/money.md": rules})
    brain.sync.follow(shop)
    (item,) = items_of(brain, "duplicate")
    assert item.reason == "CLAUDE.md repeats 3 passages of money.md"
    brain.resolve(item, "merge")
    assert ((shop / "CLAUDE.md").read_text(), items_of(brain, "duplicate")) == ("- Tabs.\n", [])


def test_a_folder_kept_for_a_checkout_is_checked_without_a_session(brain, home, tmp_path):
    shop = changed(repository(tmp_path / "shop", {"src/tax/rates.py": CODE}), {"src": None})
    files = {
        "MEMORY.md": "- [Tax](tax.md) — tax\n",
        "tax.md": note("tax", "Tax rules are in `src/tax/rates.py`."),
    }
    brain.sync.add(write_all(claude_folder(home, shop), files))
    brain.scan()
    assert references(brain) == ["src/tax/rates.py"]
    assert items_of(brain, "stale")[0].places[0].line == 7


def test_dead_commands_links_and_index_lines(brain, home, tmp_path):
    shop = repository(tmp_path / "shop", {"package.json": '{"scripts":{"test":"vitest"}}'})
    files = {
        "MEMORY.md": "- [E2E](e2e.md) — e2e\n- [Gone](gone.md) — lost\n- [Refunds](refunds.md) — refunds\n",
        "e2e.md": note("e2e", "Run `npm run e2e` before a release, see [[refunds]]."),
        "refunds.md": note("refunds", "See [[billing-notes]] for the refund flow."),
    }
    folder = write_all(claude_folder(home, shop), files)
    brain.sync.follow(shop)
    found = {item.evidence[0].reference: item for item in brain.scan() if item.evidence}
    assert {name: item.hunch for name, item in found.items()} == {
        "[[billing-notes]]": False,
        "gone.md": False,
        "npm run e2e": True,
    }
    brain.resolve(found["gone.md"], "cut")
    assert (folder / "MEMORY.md").read_text() == files["MEMORY.md"].replace("- [Gone](gone.md) — lost\n", "")
    brain.undo()
    assert (folder / "MEMORY.md").read_text() == files["MEMORY.md"]


def test_a_note_that_its_index_does_not_list_is_found(brain, home, tmp_path):
    shop = repository(tmp_path / "shop", {"a": ""})
    files = {
        "MEMORY.md": "- [Tax](tax.md) — tax\n",
        "tax.md": note("tax", "Rates change yearly."),
        "lost.md": note("lost", "Refunds take a week."),
    }
    folder = write_all(claude_folder(home, shop), files)
    brain.sync.follow(shop)
    (item,) = items_of(brain, "stale")
    assert item.reason == "lost.md is not listed in MEMORY.md, so agents do not know of it"
    write_all(folder, {"MEMORY.md": files["MEMORY.md"] + "- [Lost](lost.md)\n"})
    assert [item for item in brain.scan() if item.kind == "stale"] == []


@pytest.mark.parametrize(
    "index", ["- [Tax](tax.md) — tax", "# Notes\r\n- [Tax](tax.md)\r\n\r\nBe brief.\r\n"]
)
def test_the_fix_for_an_unlisted_note_adds_its_line_and_undo_takes_it_away(brain, home, tmp_path, index):
    shop = repository(tmp_path / "shop", {"a": ""})
    files = {"tax.md": note("tax", "Rates change yearly."), "lost.md": note("lost", "Refunds take a week.")}
    folder = write_all(claude_folder(home, shop), files)
    (file := folder / "MEMORY.md").write_bytes(index.encode())
    brain.sync.follow(shop)
    (item,) = items_of(brain, "stale")
    assert "MEMORY.md" in brain.resolve(item, "fix").message
    listed = file.read_bytes()
    lines = listed.decode().splitlines()
    assert lines[lines.index(item.fixes[0]) - 1].startswith("- [Tax]") and "(lost.md)" in item.fixes[0]
    assert [item for item in brain.scan() if item.kind == "stale"] == []
    assert (folder / "lost.md").read_text() == files["lost.md"]
    brain.undo()
    assert (file.read_bytes(), items_of(brain, "stale")) == (index.encode(), [item])
    brain.redo()
    assert file.read_bytes() == listed


def test_a_note_that_wins_its_line_in_a_conflict_is_no_longer_called_unlisted(brain, home, tmp_path):
    shop = repository(tmp_path / "shop", {"a": ""})
    folder = write_all(
        claude_folder(home, shop),
        {"MEMORY.md": "- [Port](a.md)\n", "a.md": note("a", "The API listens on port 7010.")},
    )
    brain.sync.follow(shop)
    (folder / "newer.md").write_text(note("newer", "The API listens on port 7020."))
    (conflict,) = (item for item in brain.scan() if item.kind == "conflict")
    assert items_of(brain, "stale")
    brain.resolve(conflict, "new")
    assert "newer.md" in (folder / "MEMORY.md").read_text() and not items_of(brain, "stale")


def test_a_conflict_says_which_side_the_checkout_bears_out(brain, tmp_path):
    files = {
        "pnpm-lock.yaml": "",
        "CLAUDE.md": "Use pnpm for packages.",
        "AGENTS.md": "Use yarn for packages.",
    }
    brain.import_(repository(tmp_path / "shop", files))
    brain.scan()
    (item,) = items_of(brain, "conflict")
    assert item.reason.endswith("are rival choices (the checkout uses pnpm)")


def test_nothing_that_a_note_or_a_repository_names_is_run(brain, tmp_path):
    ran, hook = tmp_path / "ran", tmp_path / "hook.sh"
    hook.write_text(f"#!/bin/sh\ntouch {ran}\ncat\n")
    hook.chmod(0o755)
    names = [
        "--output=x",
        "src/--output=x.py",
        "src/*.py",
        ":(glob)**",
        f"$(touch {ran})",
        f"a.py; touch {ran}",
        "load_rates",
        "src/rates.py",
    ]
    files = {
        "CLAUDE.md": "".join(f"- See `{name}`\n" for name in names),
        ".gitattributes": "* diff=own filter=own\n",
    }
    shop = repository(tmp_path / "shop", files | {"src/rates.py": "def load_rates(a):\n", "--output=x": "a"})
    changed(shop, {"src/rates.py": None, "./--output=x": None, "src/b.py": "def read_rates(a):\n"})
    for setting in (
        "diff.own.command",
        "diff.own.textconv",
        "diff.external",
        "filter.own.clean",
        "filter.own.smudge",
        "core.fsmonitor",
        "core.pager",
        "gpg.program",
    ):
        git(shop, "config", setting, str(hook))
    git(shop, "config", "log.showSignature", "true")
    write_all(shop, {"src/b.py": "def read_rates(b):\n"})

    def everything():
        return {
            path: (path.stat().st_mtime_ns, path.read_bytes()) for path in shop.rglob("*") if path.is_file()
        }

    before = everything()
    assert [name for name, _ in evidence_in(shop)] == ["load_rates", "src/rates.py"]
    brain.sync.follow(shop)
    assert len(references(brain)) == 2
    assert (ran.exists(), everything()) == (False, before)


def test_without_history_one_line_says_why(tmp_path, shop, monkeypatch):
    git(tmp_path, "clone", "-q", "--depth=1", shop.as_uri(), "shallow")
    assert "is a shallow clone" in Brain.audit(tmp_path / "shallow").warnings[0]
    monkeypatch.setenv("PATH", "")
    (warning,) = Brain.audit(shop).warnings
    assert warning.startswith("git gives no history")


def test_audit_prints_file_and_line_and_writes_nothing(cli, home, tmp_path, monkeypatch):
    shop = repository(
        tmp_path / "shop", {"CLAUDE.md": "# Shop\n\n- One\n- See `src/a_b.py`\n", "src/a_b.py": CODE}
    )
    monkeypatch.chdir(shop)
    assert cli("audit", "--strict") == (0, "No findings: 1 claim in 1 file holds.\n", "")
    changed(shop, {"src/a_b.py": None, "src/c.py": CODE})
    before = sorted([*home.rglob("*"), *tmp_path.rglob("*")])
    code, out, _ = cli("audit", "--strict")
    first, *_, last = out.splitlines()
    assert (code, cli("audit").code) == (1, 0)
    assert first.startswith("CLAUDE.md:4: stale: `src/a_b.py` moved to src/c.py in ") and first.endswith(
        "write `src/c.py` [dead-path]"
    )
    assert "run `brain` here" in last
    assert cli("audit", "--json").json["items"][0]["fixes"] == ["See `src/c.py`"]
    assert sorted([*home.rglob("*"), *tmp_path.rglob("*")]) == before
    assert "is not a folder" in cli("audit", "nowhere").err
