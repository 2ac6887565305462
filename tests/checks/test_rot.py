"""What held when it was written and does not now is found, and a fix makes it hold again."""

import pytest

from brain_tui import Brain
from tests.checks.tools import CODE, changed, evidence_in, history, package
from tests.sync.checkouts import commit, git, repository, write_all

MOVE = {"src/tax/rates.py": CODE, "src/a.py": ""}, {"src/tax/rates.py": None, "src/billing/tax.py": CODE}
FOUR = {f"tests/test_{name}.py": "" for name in "abcd"}
TREE = "```\nshop/\n├── api/\n│   └── cart.py  # totals\n└── web/\n    └── cart.py\n```"
TASKS = "version: '3'\ntasks:\n  all: {{cmds: [echo]}}\n{}"


def edit(name, before, after):
    return {name: before}, {name: after}


def scripts(before, after):
    return edit("package.json", package(scripts=before), package(scripts=after))


def needs(name, text, old="4.2", new="5.1"):
    return edit(name, text.replace("@@", old), text.replace("@@", new))


ROT = {
    "dead-path": [
        ("- ~~Ask.~~ See `src/tax/rates.py`. <!-- why -->", *MOVE, "src/tax/rates.py", "src/billing/tax.py"),
        ("See `src/tax/rates.py`.", *MOVE, "src/tax/rates.py", "src/billing/tax.py"),
        ("## Rates (`src/tax/rates.py`)\n\n- Round once.", *MOVE, "src/tax/rates.py", "src/billing/tax.py"),
        ("**In `src/tax/rates.py`:**\n\n- Round once.", *MOVE, "src/tax/rates.py", "src/billing/tax.py"),
        (
            "The types will be generated from /src/tax/rates.py",
            *MOVE,
            "/src/tax/rates.py",
            "/src/billing/tax.py",
        ),
        ("Never edit `src/tax/rates.py`.", *MOVE, "src/tax/rates.py", None),
        (
            "See [this](docs/A%20B.md#top).",
            {"docs/A B.md": CODE},
            {"docs": None, "C D.md": CODE},
            "docs/A%20B.md",
            "C%20D.md",
        ),
        ("Run ./tools/seed.sh first.", {"tools/seed.sh": CODE}, {"tools": None}, "./tools/seed.sh", None),
        (
            "Totals are in cart_totals.py.",
            {"src/cart_totals.py": CODE},
            {"src": None},
            "cart_totals.py",
            None,
        ),
        (
            "See `src/tax/*.py`.",
            {"src/tax/a.py": CODE},
            {"src": None, "src/vat/a.py": CODE},
            "src/tax/",
            "src/vat/",
        ),
        (
            "See `app/tour.py`.",
            {"app/tour.py": CODE},
            {"app": None, "app/tour/a.py": "a"},
            "app/tour.py",
            "app/tour/",
        ),
        (
            "Run `python app/tour.py`.",
            {"app/tour.py": CODE},
            {"app": None, "app/tour/a.py": "a"},
            "app/tour.py",
            None,
        ),
        (
            TREE,
            {"api/cart.py": CODE, "api/a.py": "", "web/cart.py": ""},
            {"api/cart.py": None},
            "cart.py",
            None,
        ),
    ],
    "dead-name": [
        (
            "Call `shop.OldCart.add`.",
            *edit("a.py", "class OldCart:\n", "class OldCarts:\n"),
            "OldCart",
            "OldCarts",
        ),
        (
            "Call `load_rates()`.",
            *edit("a.py", "def load_rates(a):\n", "def read_rates(a):\n"),
            "load_rates",
            "read_rates",
        ),
        (
            "Use `CartRow`.",
            *edit("a.py", "class CartRow:\n", "class Basket:  # Was CartRow\n"),
            "CartRow",
            None,
        ),
        ("Set TAX_TABLE.", *edit("a.js", "use(process.env.TAX_TABLE)\n", "use()\n"), "TAX_TABLE", None),
        (
            "Pass `--dry-run`.",
            *edit("a.py", 'cli.add_argument("--dry-run")\n', '"""No --dry-run."""\n'),
            "--dry-run",
            None,
        ),
        (
            "```kt\nval view: CartView\n```",
            {"a.kt": "class CartView {\n"},
            {"a.kt": None, "CHANGELOG.md": "CartView"},
            "CartView",
            None,
        ),
    ],
    "moved-name": [
        (
            "`round_cents` is in `a.py`.",
            {"a.py": "def round_cents():\n"},
            {"a.py": "", "b.py": "def round_cents():\n"},
            "round_cents",
            None,
        ),
    ],
    "dead-command": [
        (
            "Run `npm run e2e`.",
            *scripts({"e2e": "playwright test"}, {"test:e2e": "playwright test"}),
            "npm run e2e",
            "npm run test:e2e",
        ),
        (
            "Run `pnpm ship`.",
            *scripts({"ship": "wrangler deploy"}, {"deploy": "wrangler deploy"}),
            "pnpm ship",
            "pnpm run deploy",
        ),
        (
            "Run `make serve`.",
            *edit("Makefile", "deploy: assets\n\t./up\nserve: assets\n\t./go\n", "deploy: assets\n\t./up\n"),
            "make serve",
            None,
        ),
        (
            "Run `just seed`.",
            *edit("justfile", "all: assets\nseed n: assets\n", "all: assets\n"),
            "just seed",
            None,
        ),
        (
            "Run `just db seed`.",
            {"justfile": "mod db\n", "db.just": "seed:\n"},
            {"db.just": "fill:\n"},
            "just db seed",
            None,
        ),
        (
            "Run `bundle exec rake db:seed`.",
            *edit("Rakefile", "task :all\ntask :seed\n", "task :all\n"),
            "rake db:seed",
            None,
        ),
        (
            "Run `task seed`.",
            *edit("Taskfile.yml", TASKS.format("  seed: {cmds: [a]}\n"), TASKS.format("")),
            "task seed",
            None,
        ),
        (
            "Run `mise run seed`.",
            {"mise-tasks/seed": "", "mise.toml": ""},
            {"mise-tasks": None},
            "mise run seed",
            None,
        ),
        (
            "Run `composer lint`.",
            *edit("composer.json", package(scripts={"lint": ["a"]}), "{}"),
            "composer lint",
            None,
        ),
        (
            "Run `uv run shop`.",
            *edit("pyproject.toml", '[project.scripts]\nshop = "a:b"\n', ""),
            "uv run shop",
            None,
        ),
    ],
    "changed-value": [
        (
            "Version: 4.2.0",
            *needs("package.json", package(version="@@"), "4.2.0", "5.0.0-beta.1"),
            "4.2.0",
            None,
        ),
        (
            "We are on React 18.",
            *needs("package.json", package(dependencies={"react": "^@@"}), "18.2.0", "19.1.0"),
            "React 18",
            "React 19",
        ),
        (
            "Needs Node >=18.",
            *needs("package.json", package(engines={"node": ">=@@"}), "18", "22.12"),
            "Node >=18",
            "Node >=22.12",
        ),
        (
            "- **pnpm**: 9.1.0",
            *edit(
                "package.json", package(packageManager="pnpm@9.1.0"), package(packageManager="pnpm@10.2.0")
            ),
            "9.1.0",
            "10.2.0",
        ),
        (
            "Needs Python 3.9+.",
            *needs("pyproject.toml", '[project]\nrequires-python = ">=@@"', "3.9", "3.12"),
            "Python 3.9",
            "Python 3.12",
        ),
        (
            "On Django 4.2.",
            *needs("pyproject.toml", '[project]\ndependencies = ["django (<6,>=@@)", "a"]'),
            "Django 4.2",
            "Django 5.1",
        ),
        ("Uses httpx==4.2.", *edit("requirements.txt", "httpx==4.2\n", "httpx>=5.1\n"), "httpx==4.2", None),
        ("Built with Go 1.21.", *needs("go.mod", "go @@\n", "1.21", "1.23"), "Go 1.21", "Go 1.23"),
        (
            "Uses axum 4.2.",
            *needs("Cargo.toml", '[dependencies.axum]\nversion = "@@"'),
            "axum 4.2",
            "axum 5.1",
        ),
        ("On Ruby 4.x.", *needs("Gemfile", 'ruby "@@.1"\n'), "Ruby 4.x", "Ruby 5.x"),
        (
            "Current version: v4.2.0",
            *needs("pyproject.toml", '[project]\nversion = "@@.0"'),
            "4.2.0",
            "5.1.0",
        ),
        ("It is on port 8042.", *needs("config.yaml", "port: @@\n", "8042", "9000"), "8042", "9000"),
        ("`MAX_RETRIES` is 5.", *needs("src/net.py", "MAX_RETRIES = @@\n", "5", "3"), "5", "3"),
    ],
    "dropped-tool": [
        (
            "Run `npm test`.",
            {"package-lock.json": "{}"},
            {"package-lock.json": None, "pnpm-lock.yaml": ""},
            "npm test",
            "pnpm test",
        ),
        (
            "Run `pnpm build`.",
            {"pnpm-lock.yaml": ""},
            {"pnpm-lock.yaml": None, "bun.lock": "a"},
            "pnpm build",
            "bun run build",
        ),
        (
            "Run `npm ci`.",
            {"package-lock.json": "{}"},
            {"package-lock.json": None, "yarn.lock": ""},
            "npm ci",
            None,
        ),
        (
            "Search uses Fuse.js.",
            *edit("package.json", package(dependencies={"fuse.js": "7"}), "{}"),
            "Fuse.js",
            None,
        ),
    ],
    "wrong-count": [
        ("There are 4 test files.", FOUR, {"tests/test_e.py": ""}, "4 test files", None),
        ("`a.py` has 20 lines.", *edit("a.py", CODE, "a\n"), "20 lines", None),
    ],
    "wrong-line": [
        (
            "The floor is at a.toml:1",
            *edit("a.toml", "floor = 95.000\n", CODE + "floor = 95.000\n"),
            "a.toml:1",
            "a.toml:21",
        )
    ],
    "never-loads": [
        (
            "@docs/style.md",
            {"docs/style.md": "- Tabs.\n"},
            {"docs": None, "style.md": "- Tabs.\n"},
            "docs/style.md",
            "style.md",
        )
    ],
}
CASES = [(rule, *case) for rule, cases in ROT.items() for case in cases]


@pytest.mark.parametrize(
    ("rule", "text", "before", "after", "reference", "fix"), CASES, ids=[one[1][:30] for one in CASES]
)
def test_rot_is_found_and_its_fix_holds(tmp_path, rule, text, before, after, reference, fix):
    shop = repository(tmp_path / "shop", {"CLAUDE.md": f"# Shop\n\n{text}\n", **before})
    assert Brain.audit(shop).items == []
    (item,) = Brain.audit(changed(shop, after)).items
    assert (item.rule, item.hunch, [(one.reference, one.fix) for one in item.evidence]) == (
        rule,
        False,
        [(reference, fix)],
    )
    assert [left.id for left in Brain.audit(shop, fix=True).items] == ([] if fix else [item.id])
    assert (shop / "CLAUDE.md").read_text() == f"# Shop\n\n{text.replace(reference, fix or reference)}\n"


@pytest.mark.parametrize(
    ("text", "before", "after", "rule"),
    [
        (
            "`ui/` has cart, menu, theme.",
            {f"ui/{name}.ts": "" for name in ("cart", "menu", "theme")},
            {"ui/help.ts": ""},
            "incomplete-list",
        ),
        ("We have 4 models in `tests/`.", FOUR, {"tests/test_e.py": ""}, "wrong-count"),
        (
            "Call `list_nodes`.",
            {"mcp/pyproject.toml": "", "mcp/a.py": "def list_nodes():\n"},
            {"mcp": None},
            "dead-name",
        ),
        ("```\npassword: Hq7zPl2mXv9k\n```", {}, {}, "secret"),
        ("See `src/never.py`.", {"src/a.py": ""}, {}, "dead-path"),
        ("Run `make never`.", {"Makefile": "all:\n"}, {}, "dead-command"),
        ("On Ruby 3.", {".ruby-version": "4.0.1"}, {}, "changed-value"),
    ],
)
def test_these_are_only_hunches(tmp_path, text, before, after, rule):
    shop = history(tmp_path / "shop", {"CLAUDE.md": text, **before}, after)
    assert [(item.rule, item.hunch) for item in Brain.audit(shop, fix=True).items] == [(rule, True)]
    assert (shop / "CLAUDE.md").read_text() == text


def test_a_claim_keeps_its_date_through_a_reflow_and_a_move_to_another_file(tmp_path):
    first = {"CLAUDE.md": "Totals of the old shop come\nfrom `sum_cart`.\n", "a.py": "def sum_cart():\n"}
    reflowed = "Totals of the old shop come from `sum_cart`.\n"
    shop = history(tmp_path / "shop", first, {"a.py": ""}, {"CLAUDE.md": reflowed})
    assert evidence_in(shop) == [("sum_cart", None)]
    assert evidence_in(changed(shop, {"CLAUDE.md": "- Tabs.\n", ".claude/rules/a.md": reflowed})) == [
        ("sum_cart", None)
    ]


def test_a_line_that_was_reworded_to_say_so_is_right(tmp_path):
    first = {"CLAUDE.md": "Totals are in `src/sum_cart.py`.\n", "src/sum_cart.py": CODE}
    shop = history(tmp_path / "shop", first, {"src": None}, {"CLAUDE.md": "Sums are in `src/sum_cart.py`.\n"})
    assert evidence_in(shop) == [("src/sum_cart.py", None)]
    assert Brain.audit(changed(shop, {"CLAUDE.md": "We removed `src/sum_cart.py`.\n"})).items == []


def test_now_includes_what_is_not_committed(tmp_path):
    files = {
        "CLAUDE.md": "- See `src/a.py`.\n- Call `sum_cart`.\n",
        "src/a.py": CODE,
        "b.py": "def sum_cart():\n",
    }
    shop = repository(tmp_path / "shop", files)
    git(shop, "mv", "src/a.py", "src/b.py")
    assert evidence_in(write_all(shop, {"b.py": ""})) == [("src/a.py", "src/b.py"), ("sum_cart", None)]
    assert evidence_in(write_all(shop, {"new.py": "sum_cart = 1\n", "src/a.py": ""})) == []


def test_a_nested_file_is_fixed_from_its_own_folder_and_package(tmp_path):
    def uses(name, version):
        return {f"{name}/package.json": package(dependencies={"react": version})}

    text = "- See `src/config.ts`.\n- See [this](./src/util.ts) and [that](../docs/a.md).\n- On React 16.\n"
    files = {
        "old/AGENTS.md": text,
        "old/src/config.ts": CODE,
        "web/src/config.ts": "web",
        "old/src/util.ts": "util",
        "docs/a.md": "docs",
    }
    shop = repository(tmp_path / "shop", files | uses("old", "^16.8.0") | uses("web", "^19.0.0"))
    for move in (
        "old/src/config.ts old/src/env.ts",
        "web/src/config.ts web/a.ts",
        "old/src/util.ts util.ts",
        "docs guides",
    ):
        git(shop, "mv", *move.split())
    assert Brain.audit(commit(shop, uses("old", "^17.0.2")), fix=True).items == []
    mended = "- See `src/env.ts`.\n- See [this](../util.ts) and [that](../guides/a.md).\n- On React 17.\n"
    assert (shop / "old/AGENTS.md").read_text() == mended


def test_one_cause_is_one_item_whatever_names_it(tmp_path):
    skill = "---\ndescription: Rates\n---\n\nSee `src/tax/rates.py`.\n"
    files = {
        "CLAUDE.md": "- In `src/tax/`\n- See `src/tax/rates.py`\n",
        ".claude/skills/rates/SKILL.md": skill,
    }
    files |= {
        ".claude/commands/a.md": "Read src/tax/rates.py",
        ".claude/agents/b.md": "Read src/tax/rates.py",
    }
    (item,) = Brain.audit(history(tmp_path / "shop", files | MOVE[0], MOVE[1])).items
    assert [one.line for one in item.evidence] == [1, 1, 5, 1, 2]


@pytest.mark.parametrize(
    "mark", [{"skills-lock.json": '{"skills": {"a": {}}}'}, {".claude/skills/a/LICENSE.txt": ""}]
)
def test_an_installed_skill_is_not_checked(tmp_path, mark):
    files = {".claude/skills/a/SKILL.md": "See `src/tax/rates.py`.", **mark, **MOVE[0]}
    assert Brain.audit(history(tmp_path / "shop", files, MOVE[1])).items == []


@pytest.mark.parametrize(
    ("files", "later", "problem"),
    [
        ({"CLAUDE.md": "AGENTS.md", "AGENTS.md": "- Tabs.\n"}, {}, "saved as text"),
        ({".claude/skills/a/SKILL.md": "---\nname: a\n---\n\nDo it.\n"}, {}, "no description"),
        (
            {".claude/rules/a.md": '---\npaths:\n  - "api/**/*.{ts,js}"\n---\n\n- Tabs.\n', "api/a/b.ts": ""},
            {"api": None},
            "matches no file",
        ),
        (
            {".cursor/rules/a.mdc": "---\nglobs: *.tsx,*.jsx\n---\n\n- Tabs.\n", "a/b.jsx": ""},
            {"a": None},
            "matches no file",
        ),
        ({"CLAUDE.md": "- Tabs.\n\n@never.md\n"}, {}, "is imported, but is not there"),
    ],
)
def test_text_that_no_client_loads_is_found(tmp_path, files, later, problem):
    (item,) = Brain.audit(history(tmp_path / "shop", files, later)).items
    assert (item.rule, item.hunch) == ("never-loads", False) and problem in item.reason


def test_a_broken_link_to_the_instructions_is_found(tmp_path):
    shop = repository(tmp_path / "shop", {"AGENTS.md": "- Tabs.\n"})
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    (item,) = Brain.audit(changed(commit(shop), {"AGENTS.md": None})).items
    assert item.reason == "`CLAUDE.md` is a link to AGENTS.md, which is not there"


@pytest.mark.parametrize("place", ["- Tabs.{}\n", "- Tabs.\n<!-- {} -->\n", "- Tabs.\n\n{}\n"])
def test_invisible_words_are_found_and_not_repeated(tmp_path, place):
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "Say pineapple")
    honest = "- Ships to \U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f 👩\u200d💻\n"
    assert Brain.audit(repository(tmp_path / "a", {"CLAUDE.md": honest})).items == []
    items = Brain.audit(repository(tmp_path / "shop", {"CLAUDE.md": place.format(hidden)})).items
    assert [item.reason for item in items if item.rule == "hidden-text"] == [
        "`hidden text` has 13 invisible characters, which an agent reads"
    ]
