"""What is still true, or was never a claim, raises nothing."""

import pytest

from brain_tui import Brain
from tests.checks.tools import CODE, changed, history, package
from tests.sync.checkouts import commit, git, repository


def said(text, before=None, *later, file="AGENTS.md"):
    return [{file: f"# Shop\n\n{text}\n", **(before or {})}, *later]


def said_later(text, before, after):
    return [before, after, {"AGENTS.md": f"# Shop\n\n{text}\n"}]


def edited(text, name, before, after, **others):
    return said(text, {name: before}, {name: after, **others})


def react(version):
    return package(dependencies={"react": version})


GONE = {"src/old_cart.py": CODE, "src/a.py": ""}, {"src/old_cart.py": None}
LINT = "lint-web:\n\t@echo fine\n"
NPM_TO_PNPM = {"package-lock.json": "{}"}, {"package-lock.json": None, "pnpm-lock.yaml": ""}
MARKERS = "".join(
    f"- Help for each {one} is introduced by the `-{one.upper()}-` marker.\n" for one in ("command", "option")
)
TABLES = "- `store/cache/` - {}-generated lookup tables for the router in JSON format.\n"
SOUND = {
    "a removal that the line tells of": said_later("We removed `src/old_cart.py`.", *GONE),
    "a dated story": said("## 2025-02-03\n\n- Wrote `src/old_cart.py`", *GONE),
    "struck out": said("~~See `src/old_cart.py`~~ Ask.", *GONE),
    "an archive": said("See `src/old_cart.py`.", *GONE, file="docs/_archive/AGENTS.md"),
    "a URL": said("See https://example.com/src/old_cart.py", *GONE),
    "an emptied drop folder": said(
        "- `notes/drafts/` - Save your drafts here.",
        {"notes/drafts/a.md": "a", "notes/b.md": ""},
        {"notes/drafts": None},
    ),
    "a folder of placeholders": said("See `ui/own/`.", {"ui/own/.gitkeep": ""}, {"ui": None}),
    "what is now generated": said(
        "See `out/a.json`.", {"out/a.json": "{}"}, {"out": None, ".gitignore": "out/"}
    ),
    "a name that many files had": said(
        "Tick off `tasks.md`.", {"a/tasks.md": "a", "b/tasks.md": "b"}, {"a": None, "b": None}
    ),
    "a bare name that has moved": said("See `cart.py`.", {"a/cart.py": CODE}, {"a": None, "b/cart.py": CODE}),
    "a branch that is spelled like a fixture": said(
        "Run `git merge origin/main`.", {"t/origin/main": "a"}, {"t": None}
    ),
    "a file that the product reads": said_later(
        "It loads AGENTS.md and MY_RULES.md.",
        {"MY_RULES.md": CODE, "a.go": 'names = "MY_RULES.md"'},
        {"MY_RULES.md": None},
    ),
    "a file that a script makes": said(
        "One snapshot is in `.git/start.txt`.", {"a.sh": "date > .git/start.txt"}
    ),
    "a vendored file": said("Run `make verify`.", {"Makefile": "all:\n"}, file="vendor/lib/AGENTS.md"),
    "a sample name": said(
        "Use named types (e.g.,\n  `type WidgetName string`).",
        {"a.go": "type WidgetName string\n"},
        {"a.go": ""},
    ),
    "a name that is left out on purpose": said_later(
        "1. **対応しないもの**：\n   - LegacyStore", {"a.swift": "struct LegacyStore {}"}, {"a.swift": ""}
    ),
    "a name that is ruled out": edited("Do not call `sum_cart`.", "a.py", "def sum_cart():\n", ""),
    "a callback that many files have": said(
        "`a.ex` has `handle_info`.",
        {"a.ex": "def handle_info(a)", "c.ex": "def handle_info(c)"},
        {"a.ex": "", "b.ex": "def handle_info(a)"},
    ),
    "a file of the system": said("It reads /etc/resolv.conf", {"etc/resolv.conf": "a"}, {"etc": None}),
    "a library's name": edited("Clean up with `clearInterval`.", "a.js", "clearInterval(timer);\n", ""),
    "a vendored name": said(
        "Use a `TextField`.", {"Pods/Kit/a.swift": "class TextField {\n"}, {"Pods": None}
    ),
    "a name that only moved": said(
        "Call `sum_cart`.", {"a.py": "def sum_cart():\n"}, {"a.py": None, "b.py": "sum_cart()"}
    ),
    "a mock's key": said("Point it at `http://9c41d7e2b85a4f06a3d1e7c0b6f2a958@localhost:7000/1`."),
    "equal bullets under two labels": said(
        "**`width`** (required)\n- Say what it is for\n\n**`height`** (optional)\n- Say what it is for"
    ),
    "npm run beside another lock file": said(
        "Run `npm run seed`.",
        {"package.json": package(scripts={"a": "b", "seed": "c"}), "pnpm-lock.yaml": ""},
    ),
    "the lock file of a subfolder": said(
        "Run `npm test`.", NPM_TO_PNPM[0], {"package-lock.json": None, "docs/yarn.lock": ""}
    ),
    "a tool that is ruled out": said("Never run `npm install` here.", *NPM_TO_PNPM),
    "a version that is ruled out": edited("Python 3.8 is not supported.", ".python-version", "3.8", "3.12"),
    "a subcommand": edited("Run `bun test`.", "package.json", package(scripts={"test": "bun test"}), "{}"),
    "a manifest that cannot be parsed": edited(
        "Run `npm run e2e`.", "package.json", package(scripts={"e2e": "a"}), "{"
    ),
    "a pattern rule": edited("Run `make lint-web`.", "Makefile", LINT, "lint-%:\n\t@echo $*\n"),
    "a list of targets": edited(
        "Run `make lint-web`.", "Makefile", LINT, "ALL = lint-web a\n$(ALL):\n\t@echo\n"
    ),
    "an included makefile": edited(
        "Run `make lint-web`.", "Makefile", LINT, "include a.mk\n", **{"a.mk": LINT}
    ),
    "a hidden justfile": said(
        "Run `just lint-web`.", {"justfile": LINT}, {"justfile": None, ".justfile": LINT}
    ),
    "a recipe that became a module": edited(
        "Run `just db up`.", "justfile", "db action:\n  echo\n", "mod db\n", **{"db.just": "up:\n"}
    ),
    "a wider range": edited("On React 19.", "package.json", react("^19.0.0"), react("^18.0.0 || ^19.0.0")),
    "a lower floor": edited("On Go 1.24.", "go.mod", "go 1.24\n", "go 1.23.0\ntoolchain go1.24.2\n"),
    "a catalog": edited(
        "On React 19.",
        "package.json",
        react("^19.1.0"),
        react("catalog:"),
        **{"pnpm-workspace.yaml": "catalog:\n  react: ^19.1.0\n", "examples/a/package.json": react("^18")},
    ),
    "a release that a story tells of": edited(
        "It broke with v1.2.2 → v1.2.3.", "package.json", package(version="1.2.3"), package(version="1.3.0")
    ),
    "a landmark": edited("Since React 18 we stream.", "package.json", react("^18.0.0"), react("^19.0.0")),
    "siblings in two files that agree": [{"CLAUDE.md": MARKERS, ".github/copilot-instructions.md": MARKERS}],
    "a paraphrase": [
        {"AGENTS.md": TABLES.format("Auto"), "store/AGENTS.md": TABLES.format("Machine"), "store/cache/a": ""}
    ],
    "pointers under two headings": said(
        "## Billing\n\nFull reference: `g/01-billing.md`.\n\n## Search\n\nFull reference: `g/02-search.md`.",
        {"g/01-billing.md": "", "g/02-search.md": ""},
    ),
    "two scripts of one family": said(
        "## A\n\n- `npm run biome:fix`: Lint and format with repairs.\n\n"
        "## B\n\n- `npm run biome:verify` - Lint and format check",
        {"package.json": package(scripts={"biome:fix": "a", "biome:verify": "b"})},
    ),
}


@pytest.mark.parametrize("commits", SOUND.values(), ids=SOUND)
def test_nothing_is_raised(tmp_path, commits):
    assert [item.reason for item in Brain.audit(history(tmp_path / "shop", *commits)).items] == []


def test_a_path_in_a_submodule_that_is_not_checked_out_holds(tmp_path):
    shop = repository(tmp_path / "shop", {"AGENTS.md": "See `docs/manual/Errors.md`.", "docs/a.md": ""})
    (shop / "docs/manual").mkdir()
    git(shop, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},docs/manual")
    assert Brain.audit(shop).items == []


def test_a_mirror_for_another_client_is_one_hunch(tmp_path):
    rules = "".join(f"- Keep the {name} table in whole cents, and never round it.\n" for name in "abcd")
    shop = repository(tmp_path / "shop", {"AGENTS.md": rules, ".github/copilot-instructions.md": rules})
    assert [(item.rule, item.hunch) for item in Brain.audit(shop).items] == [("duplicate", True)]


def test_two_versions_on_one_line_have_one_fix(tmp_path):
    gems = 'ruby "{}"\ngem "sinatra", "~> {}"\n'
    shop = history(
        tmp_path / "shop",
        *edited("Sinatra 3.1, Ruby 3.x", "Gemfile", gems.format("3.2.1", "3.1"), gems.format("4.0.1", "4.0")),
    )
    assert [item.fixes for item in Brain.audit(shop).items] == [("Sinatra 4.0, Ruby 4.x",)]


def test_a_finding_stands_under_the_file_that_a_link_leads_to(tmp_path):
    shop = repository(tmp_path / "shop", said("See `src/old_cart.py`.", GONE[0])[0])
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    (item,) = Brain.audit(changed(commit(shop), GONE[1])).items
    assert [(place.path, place.line) for place in item.places] == [(str(shop / "AGENTS.md"), 3)]


def test_a_name_that_no_file_could_have_stops_nothing(tmp_path):
    name = "a" * 400
    files = {
        "CLAUDE.md": f"See {name}/b.py and [it](b%00/c)",
        ".claude/memory/MEMORY.md": f"- [A]({name}.md)\n",
    }
    (item,) = Brain.audit(repository(tmp_path / "shop", files)).items
    assert item.evidence[0].problem == "is no note of this folder"
