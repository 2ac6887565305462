"""A fix or a cut is offered only where it is right."""

import pytest

from brain_tui import Brain
from tests.checks.tools import CODE, changed, evidence_in, history, package
from tests.helpers import items_of


def edit(name, before, after):
    return {name: before}, {name: after}


def uses(name, before, after):
    return edit("package.json", package(dependencies={name: before}), package(dependencies={name: after}))


FLAG = edit("cli.py", 'cli.add_argument("--dry-run")\n', "")
STUB = "class {}(Exception):\n    pass\n"
UNFIXED = [
    ("`CACHE_TTL` is 60 seconds.", *edit("a.py", "CACHE_TTL = 60\n", "CACHE_TTL = 5 * 60\n")),
    ("`MAX_BYTES` is 5 MB.", *edit("a.py", "MAX_BYTES = 5 * 1024\n", "MAX_BYTES = 512\n")),
    ("`WAIT_TIME` is 30 (half a minute).", *edit("a.py", "WAIT_TIME = 30\n", "WAIT_TIME = 60\n")),
    ("For tests, set `PAGE_SIZE` to 20.", *edit("a.py", "PAGE_SIZE = 20\n", "PAGE_SIZE = 50\n")),
    ("DynamoDB Local listens on port 8000.", *edit("config.py", "PORT = 8000\n", "PORT = 8080\n")),
    ("Redis 4 runs in compose.", *uses("redis", "4", "5")),
    ("React 18 introduced batching.", *uses("react", "18", "19")),
    ("We are on React 18; React 19 comes later.", *uses("react", "18", "19")),
    ("See [React 18 docs](https://h.test/18).", *uses("react", "18", "19")),
    ("The floor is at a.toml:1–2", *edit("a.toml", "floor = 95.000\n", CODE + "floor = 95.000\n")),
    (
        "See `auth/__init__.py`.",
        {"auth/__init__.py": "", "auth/a.py": CODE},
        {"auth": None, "bill/__init__.py": ""},
    ),
    ("Raise `PaymentError`.", *edit("a.py", STUB.format("PaymentError"), STUB.format("RateLimitError"))),
    ("Always use yarn: `yarn install`.", {"yarn.lock": ""}, {"yarn.lock": None, "pnpm-lock.yaml": "a"}),
]


@pytest.mark.parametrize(("text", "before", "after"), UNFIXED, ids=[one[0] for one in UNFIXED])
def test_no_fix_makes_a_line_untrue(tmp_path, text, before, after):
    shop = history(tmp_path / "shop", {"CLAUDE.md": text, **before}, after)
    Brain.audit(shop, fix=True)
    assert (shop / "CLAUDE.md").read_text() == text


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("Try `git push --dry-run`.", *FLAG),
        ("Run `yarn tsc`.", *edit("package.json", package(scripts={"tsc": "tsc -b"}), "{}")),
        ("Deploys go to Vercel.", *edit("package.json", package(dependencies={"vercel": "1"}), "{}")),
        ("gh needs `GITHUB_TOKEN`.", *edit("a.py", 'os.environ["GITHUB_TOKEN"]\n', "")),
    ],
)
def test_what_another_program_has_is_not_accused(tmp_path, text, before, after):
    assert evidence_in(history(tmp_path / "shop", {"CLAUDE.md": text, **before}, after)) == []


@pytest.mark.parametrize("admin_changes", [True, False])
def test_a_package_is_checked_and_fixed_apart_from_its_sibling(tmp_path, admin_changes):
    def app(name, script, limit):
        return {
            f"apps/{name}/package.json": package(scripts={script: "vite --open"}),
            f"apps/{name}/a.ts": f"const MAX_ITEMS = {limit}\n",
        }

    texts = {
        "CLAUDE.md": "Run `pnpm --filter web dev`.",
        "apps/web/CLAUDE.md": "- Run `pnpm dev`.\n- `MAX_ITEMS` is 10.\n",
    }
    shop = history(
        tmp_path / "shop", texts | app("web", "dev", 10) | app("admin", "dev", 10), app("web", "dev:web", 99)
    )
    assert [
        fix for _, fix in evidence_in(changed(shop, app("admin", "dev:admin", 50) if admin_changes else {}))
    ] == [
        "pnpm --filter web dev:web",
        "pnpm dev:web",
        "99",
    ]


def test_a_name_that_its_callers_took_up_is_a_rename(tmp_path):
    before = {"CLAUDE.md": "Use `CartRow`.", "a.py": "class CartRow:\n", "b.py": "rows = [CartRow()]\n"}
    shop = history(
        tmp_path / "shop", before, {"a.py": "class BasketLine:\n", "b.py": "rows = [BasketLine()]\n"}
    )
    assert evidence_in(shop) == [("CartRow", "BasketLine")]


def test_a_command_is_renamed_in_its_permission_too(tmp_path):
    text = "---\nallowed-tools: Bash(npm run verify:*)\n---\n\nRun `npm run verify`.\n"
    before, after = edit(
        "package.json", package(scripts={"verify": "tsc -b"}), package(scripts={"check": "tsc -b"})
    )
    Brain.audit(
        shop := history(tmp_path / "shop", {".claude/commands/a.md": text, **before}, after), fix=True
    )
    assert (shop / ".claude/commands/a.md").read_text() == text.replace("verify", "check")


@pytest.mark.parametrize("name", ["**src/a.ts**", "`docs/größe.md`", "`docs/My Guide.md`", "`tests/`"])
def test_a_path_is_seen_however_it_is_written(tmp_path, name):
    path = name.strip("*`") + "a" * name.endswith("/`")
    shop = history(tmp_path / "shop", {"CLAUDE.md": f"See {name} first.", path: CODE}, {path: None})
    (shop / "tests").mkdir(exist_ok=True)
    assert evidence_in(shop) == [(name.strip("*`"), None)]


@pytest.mark.parametrize(
    "text",
    [
        "- Always validate input on the server (see `src/a.ts`).\n",
        "- `src/a.ts`: the cart\n  - Round once\n",
        "```sh\nnode src/a.ts \\\n  --prod\n```\n",
        "- Vite for the build, Zustand for state, S3 for files\n",
    ],
)
def test_no_cut_is_offered_that_would_take_or_strand_more(brain, tmp_path, text):
    before = {"CLAUDE.md": text, "src/a.ts": CODE, "package.json": package(dependencies={"zustand": "4"})}
    brain.sync.follow(history(tmp_path / "shop", before, {"src": None, "package.json": "{}"}))
    (item,) = items_of(brain, "stale")
    assert "cut" not in item.verdicts


def test_a_fix_says_that_its_file_is_read_only(tmp_path):
    before, after = edit(
        "package.json", package(scripts={"verify": "tsc -b"}), package(scripts={"check": "tsc -b"})
    )
    shop = history(tmp_path / "shop", {"CLAUDE.md": "Run `npm run verify`.\n", **before}, after)
    (file := shop / "CLAUDE.md").chmod(0o444)
    assert Brain.audit(shop, fix=True).warnings == [f"{file}: It is read-only, so it was left as it is."]
