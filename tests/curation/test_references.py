"""Memories against their checkout."""

import json
from pathlib import Path

import pytest

from brain_tui import Brain
from brain_tui.model.errors import InvalidInput
from tests.helpers import items_of
from tests.sync.checkouts import claude_folder, commit, diff, git, is_clean, note, repository, write_all

LATER = "2025-06-01T12:00:00Z"
CODE = "".join(f"step_{n} = {n}\n" for n in range(20))


def changed(folder, files, **options):
    """A later commit, in which None deletes a file."""
    for name in [name for name, text in files.items() if text is None]:
        git(folder, "rm", "-rq", name)
    return commit(
        folder, {name: text for name, text in files.items() if text is not None}, **{"date": LATER} | options
    )


def package(**parts):
    return json.dumps(parts, indent=2)


def evidence_in(folder, *, sure=True):
    items = [item for item in Brain.audit(folder).items if item.hunch != sure]
    return [(one.reference, one.fix) for item in items for one in item.evidence]


ROT = {
    "a moved file": (
        "See `src/tax/rates.py`.",
        {"src/tax/rates.py": CODE},
        {"src/tax/rates.py": None, "src/billing/tax.py": CODE},
        ("src/tax/rates.py", "src/billing/tax.py"),
    ),
    "a deleted file": (
        "Run ./tools/seed.sh first.",
        {"tools/seed.sh": CODE},
        {"tools/seed.sh": None},
        ("./tools/seed.sh", None),
    ),
    "a bare name": (
        "Totals are in cart_totals.py.",
        {"src/cart_totals.py": CODE},
        {"src/cart_totals.py": None},
        ("cart_totals.py", None),
    ),
    "a moved folder": (
        "See `src/tax/`.",
        {"src/tax/a.py": CODE},
        {"src/tax": None, "src/vat/a.py": CODE},
        ("src/tax/", "src/vat/"),
    ),
    "a module that was split": (
        "See `app/tour.py`.",
        {"app/tour.py": CODE},
        {"app/tour.py": None, "app/tour/a.py": "a"},
        ("app/tour.py", "app/tour/"),
    ),
    "a drawn tree": (
        "```\nsrc/\n└── top.rs\n```",
        {"src/top.rs": CODE, "src/a.rs": ""},
        {"src/top.rs": None},
        ("top.rs", None),
    ),
    "a renamed symbol": (
        "Call `load_rates()`.",
        {"a.py": "def load_rates(year):\n"},
        {"a.py": "def read_rates(year):\n"},
        ("load_rates", "read_rates"),
    ),
    "a variable": (
        "Set TAX_TABLE.",
        {"a.js": "use(process.env.TAX_TABLE)\n"},
        {"a.js": "use()\n"},
        ("TAX_TABLE", None),
    ),
    "a renamed script": (
        "Run `npm run e2e`.",
        {"package.json": package(scripts={"e2e": "playwright test"})},
        {"package.json": package(scripts={"test:e2e": "playwright test"})},
        ("npm run e2e", "npm run test:e2e"),
    ),
    "a make target": (
        "Run `make seed`.",
        {"Makefile": "all:\nseed: all\n"},
        {"Makefile": "all:\n"},
        ("make seed", None),
    ),
    "a just recipe": (
        "Run `just seed`.",
        {"justfile": "all:\nseed n:\n"},
        {"justfile": "all:\n"},
        ("just seed", None),
    ),
    "a rake task": (
        "Run `rake seed`.",
        {"Rakefile": "task :all\ntask :seed\n"},
        {"Rakefile": "task :all\n"},
        ("rake seed", None),
    ),
    "a package manager": (
        "Run `npm test`.",
        {"package-lock.json": "{}"},
        {"package-lock.json": None, "pnpm-lock.yaml": ""},
        ("npm test", "pnpm test"),
    ),
    "JavaScript": (
        "We are on React 18.",
        {"package.json": package(dependencies={"react": "^18.2.0"})},
        {"package.json": package(dependencies={"react": "^19.1.0"})},
        ("React 18", "React 19"),
    ),
    "Python": (
        "Needs Python 3.9+.",
        {"pyproject.toml": 'requires-python = ">=3.9"\n'},
        {"pyproject.toml": 'requires-python = ">=3.12"\n'},
        ("Python 3.9", "Python 3.12"),
    ),
    "a pin that became a floor": (
        "Uses httpx==0.24.",
        {"requirements.txt": "httpx==0.24\n"},
        {"requirements.txt": "httpx>=0.27\n"},
        ("httpx==0.24", "httpx>=0.27"),
    ),
    "Go": ("Built with Go 1.21.", {"go.mod": "go 1.21\n"}, {"go.mod": "go 1.23\n"}, ("Go 1.21", "Go 1.23")),
    "Rust": (
        "Uses axum 0.6.",
        {"Cargo.toml": 'axum = "0.6"\n'},
        {"Cargo.toml": 'axum = { version = "0.8" }\n'},
        ("axum 0.6", "axum 0.8"),
    ),
    "Ruby": (
        "A Rails 7.0 app.",
        {"Gemfile": 'gem "rails", "~> 7.0"\n'},
        {"Gemfile": 'gem "rails", "~> 8.1"\n'},
        ("Rails 7.0", "Rails 8.1"),
    ),
}


@pytest.mark.parametrize(("text", "before", "after", "found"), ROT.values(), ids=ROT)
def test_what_the_code_left_behind_is_found_with_its_fix(tmp_path, text, before, after, found):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": f"# Shop\n\n{text}\n", **before})
    assert evidence_in(shop) == []
    assert evidence_in(changed(shop, after)) == [found]


@pytest.mark.parametrize(
    "text",
    [
        "`src/old.py` was removed.",
        "Use the service instead of `src/old.py`.",
        "## Planned\n\n- `src/old.py`",
        "The route /src/old.py and https://example.com/src/old.py",
        "Outputs land in `out/report.json`.",
        "The draft is in `src/next.py`.",
        "See `kept.py`.",
        "Call `still_used()`.",
    ],
)
def test_these_are_no_claim_or_still_hold(tmp_path, text):
    files = {
        "src/old.py": "def still_used():\n",
        "out/report.json": "{}",
        "a/kept.py": "a",
        "b/kept.py": "still_used()",
    }
    shop = repository(tmp_path / "shop", {"CLAUDE.md": text, "src/next.py": "a", **files})
    changed(
        shop,
        dict.fromkeys(["src/old.py", "out/report.json", "a/kept.py", "src/next.py"]) | {".gitignore": "out/"},
    )
    git(shop, "checkout", "-qb", "draft")
    commit(shop, {"src/next.py": "b"})
    git(shop, "checkout", "-q", "main")
    assert Brain.audit(shop).items == []


def test_archives_and_empty_folders_raise_no_finding(tmp_path):
    files = {"docs/_archive/AGENTS.md": "See `src/a_b.py`.", "CLAUDE.md": "Widgets go in `src/ui/own/`."}
    shop = repository(tmp_path / "shop", files | {"src/a_b.py": CODE, "src/ui/own/.gitkeep": ""})
    assert evidence_in(changed(shop, {"src": None})) == []


def test_a_name_that_many_files_had_is_a_convention(tmp_path):
    files = {"CLAUDE.md": "Tick off `tasks.md`.", "work/a/tasks.md": "a", "work/b/tasks.md": "b"}
    assert evidence_in(changed(repository(tmp_path / "shop", files), {"work": None})) == []


def test_a_name_that_no_file_could_have_stops_nothing(tmp_path):
    name = "a" * 400
    files = {
        "CLAUDE.md": f"See {name}/b.py and src/{name}.py",
        ".claude/memory/MEMORY.md": f"- [A]({name}.md)\n- [B](b%00.md)",
    }
    assert len(evidence_in(repository(tmp_path / "shop", files))) == 2


def test_what_git_never_had_is_a_hunch(tmp_path):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": "See `src/never.py`.", "src/a.py": ""})
    assert (evidence_in(shop), evidence_in(shop, sure=False)) == ([], [("src/never.py", None)])


@pytest.mark.parametrize(
    ("folder", "written"), [("Pods/Kit", "2025-03-01T12:00:00Z"), ("src", "2026-03-01T12:00:00Z")]
)
def test_the_name_of_a_library_is_not_accused(tmp_path, folder, written):
    shop = repository(tmp_path / "shop", {f"{folder}/a.swift": "class TextField {\n"})
    changed(shop, {folder: None})
    assert evidence_in(commit(shop, {"CLAUDE.md": "Use a `TextField`."}, date=written)) == []


def test_a_file_called_old_is_dead_only_if_it_was_there_when_that_was_written(tmp_path):
    line = "The old importer is `src/legacy_import.py`."
    shop = repository(tmp_path / "shop", {"CLAUDE.md": line, "src/legacy_import.py": CODE})
    changed(shop, {"src/legacy_import.py": None, "AGENTS.md": line})
    assert [Path(item.places[0].path).name for item in Brain.audit(shop).items] == ["CLAUDE.md"]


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
    return [one.reference for item in items_of(brain, "stale") for one in item.evidence]


def test_one_item_holds_all_the_evidence_against_a_note(brain, shop):
    (item,) = items_of(brain, "stale")
    head = git(shop, "rev-parse", "--short", "HEAD").strip()
    assert item.reason == f"`src/rates.py` moved to src/tax.py in {head}, on 2025-06-01 (and 1 more)"
    assert [(place.line, place.text) for place in item.places] == [
        (1, "Tax rules are in `src/rates.py`."),
        (3, "- Seed with `tools/seed.sh`"),
    ]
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
    assert cli("resolve", items_of(brain, "stale")[0].id, "--cut").out.startswith("Cut 2 passages")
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
    brain.resolve(items_of(brain, "stale")[0], "approve")
    assert brain.list()[0].status == "candidate"
    commit(shop, {".serena/memories/setup.md": f"{SETUP} in `src/cart.py`\n"})
    brain.scan()
    assert references(brain) == []
    changed(shop, {"src/cart.py": None})
    brain.sync.run()  # HEAD has moved, so this scans.
    assert references(brain) == ["src/cart.py"]


def test_a_finding_leaves_when_the_code_returns(brain, shop):
    git(shop, "revert", "--no-edit", "HEAD")
    brain.sync.run()
    assert references(brain) == []


def test_what_a_hook_brings_in_is_checked_at_the_next_sync(brain, shop):
    write_all(shop, {"CLAUDE.md": "Rates: `src/rates.py`\n"})
    brain.acting(interface="hook").sync.run()
    assert len(items_of(brain, "stale")) == 1
    brain.sync.run()
    assert len(items_of(brain, "stale")) == 2


def test_a_rescan_reads_only_the_new_commits(brain, shop):
    totals = []
    changed(shop, {"README": "a"})
    for _ in range(2):
        brain.scan(lambda stage, done, total: totals.append(total) if stage == "Reading history" else None)
    assert set(totals) == {1}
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


def test_the_plan_of_past_work_is_one_item_and_a_code_sample_is_a_hunch(tmp_path):
    files = {
        ".serena/memories/cart_refactoring_plan.md": "Split `CartView` up.",
        "CLAUDE.md": "```kt\nval view: CartView\n```",
    }
    shop = changed(repository(tmp_path / "shop", files | {"a.kt": "class CartView {\n"}), {"a.kt": None})
    assert [(item.variant, item.hunch) for item in Brain.audit(shop).items] == [
        ("log", False),
        ("left behind", True),
    ]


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
    assert cli("audit", "--strict") == (0, "No findings in 1 file of about 5 tokens.\n", "")
    changed(shop, {"src/a_b.py": None, "src/c.py": CODE})
    before = sorted([*home.rglob("*"), *tmp_path.rglob("*")])
    code, out, _ = cli("audit", "--strict")
    first, *_, last = out.splitlines()
    assert (code, cli("audit").code) == (1, 0)
    assert first.startswith("CLAUDE.md:4: stale: `src/a_b.py` moved to src/c.py in ") and first.endswith(
        "write `src/c.py`"
    )
    assert "run `brain` here" in last
    assert cli("audit", "--json").json["items"][0]["fixes"] == ["See `src/c.py`"]
    assert sorted([*home.rglob("*"), *tmp_path.rglob("*")]) == before
    assert "is not a folder" in cli("audit", "nowhere").err
