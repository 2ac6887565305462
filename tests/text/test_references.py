import pytest

from brain_tui.text.references import references_in


def named(text, kind):
    return list(dict.fromkeys(one.name for one in references_in(text) if one.kind == kind))


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("Flags live in config/flags.yaml.", ["config/flags.yaml"]),
        ("See `./run.sh`, src/a.py:12 and src/a.py", ["run.sh", "src/a.py"]),
        (
            "Never edit .github/workflows/ci.yml or ops/Dockerfile",
            [".github/workflows/ci.yml", "ops/Dockerfile"],
        ),
        ("Auth moved from src/a.ts to src/b.ts", ["src/b.ts"]),
        ("src/a.ts was renamed to src/b.ts", ["src/b.ts"]),
        ("Use lib/new.py instead of lib/old.py", ["lib/new.py"]),
        ("Don't create src/utils.py or src/helpers.py", []),
        ("We removed `scripts/x.sh`; docs/a.md no longer exists", []),
        ("https://example.com/a/b.js example.com/a.js /etc/a.conf ~/x/a.toml ../b/a.py $HOME/a.py", []),
        ("GET /api/users or src/**/*.ts or src/*/lib/a.ts on Node.js with Vue/Next.js", []),
    ],
)
def test_paths(text, files):
    assert named(text, "path") == files


@pytest.mark.parametrize(
    ("text", "kind", "names"),
    [
        ("```\nsrc/\n├── cart.py  # totals\n└── tax/\n```", "path", ["src", "cart.py", "tax"]),
        ("````\n```\nmake lint\n```\n````\nmake sure", "command", ["lint"]),
        ("- ```sh\n  make lint\n  ```\n\nmake sure", "command", ["lint"]),
        ("## Removed\n\n- `src/a.py`\n\n## Now\n\n- `src/b.py`", "path", ["src/b.py"]),
        ("- [ ] Write `src/plan.py`", "path", []),
        ("Keep outputs public (e.g. `PlayerTransform`)", "symbol", []),
        (
            "Call `load_rates()` with TAX_TABLE set, as the plain words say",
            "symbol",
            ["load_rates", "TAX_TABLE"],
        ),
        ("Create `x.js` with `exports = { runTests }`", "symbol", ["runTests"]),
        ("Run `npm run e2e && make lint`; make sure it passes", "command", ["e2e", "lint"]),
        ("Example: `Player.InitSpeed(a)`", "symbol", []),
        ("**Done (2031-02-03)**:\n- `old_name`\n\nNow `new_name`", "symbol", ["new_name"]),
        ("`run_check` → `run_stage`", "symbol", ["run_stage"]),
        ("命令改名、services/check/、run_check", "symbol", []),
        ("Name them `CartDto`, with that suffix", "symbol", []),
        ("## Last task\n\n- Added `CartIcon`", "symbol", []),
        ("React 18 and Node >= 20", "version", ["react", "node"]),
        ("See [[billing notes|this]], not `[[x = 1]]`", "link", ["billing notes"]),
    ],
)
def test_other_kinds(text, kind, names):
    assert named(text, kind) == names
