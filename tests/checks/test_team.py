"""The audit in a team's CI."""

import json
import shutil

import pytest

from brain_tui import Brain
from brain_tui.model.vocabulary import RULES
from tests.checks.tools import CODE, changed, evidence_in, history
from tests.helpers import ROOT, TOKEN
from tests.sync.checkouts import commit, git, is_clean, write_all

RULES_FILE = f"\ufeff# Shop\r\n\r\n- See `src/a.py` with {TOKEN}\r\n- Run `make seed`\r\n"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    first = {"CLAUDE.md": RULES_FILE, "src/a.py": CODE, "src/c.py": "c", "Makefile": "all:\nseed:\n"}
    folder = history(tmp_path / "shop", first, {"src/a.py": None, "src/b.py": CODE}, {"Makefile": "all:\n"})
    monkeypatch.chdir(folder)
    return folder


def rules_of(audit):
    return sorted(item.rule for item in audit.items)


def test_fix_changes_only_the_reference_and_prints_no_secret(shop, cli):
    assert cli("--agent", "bot", "audit", "--fix").code == 1 and is_clean(shop)
    code, out, _ = cli("audit", "--fix", "--strict")
    assert (shop / "CLAUDE.md").read_bytes().decode() == RULES_FILE.replace("src/a.py", "src/b.py")
    assert out.startswith("CLAUDE.md: fixed 1 line\n- - See `src/a.py` with [REDACTED]\n+ - See `src/b.py`")
    assert code == 1 and "`make seed` was removed" in out


def test_since_reports_only_what_later_work_broke_or_wrote(shop, cli):
    assert rules_of(Brain.audit(shop, since="HEAD")) == []
    assert rules_of(Brain.audit(shop, since="HEAD~1")) == ["dead-command"]
    assert rules_of(Brain.audit(shop, since="HEAD~2")) == ["dead-command", "dead-path"]
    commit(shop, {"AGENTS.md": "- See `src/c.py`\n"}).joinpath("src/c.py").unlink()
    write_all(shop, {"GEMINI.md": "- See [it](never.md)\n"})
    assert evidence_in(shop, since="HEAD") == [("src/c.py", None), ("never.md", None)]
    assert "is no revision here" in cli("audit", "--since=--output=x").err


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("CLAUDE.md  # All of it", []),
        ("*.md\n!CLAUDE.md secret", ["secret"]),
        ("\ufeff# Known\r\n\r\n*.md secret\r\n", ["dead-command", "dead-path"]),
        ("CLAUDE.md dead-command `make seed`", ["dead-path", "secret"]),
        ("/CLAUDE.md * src/a.py", ["dead-command", "secret"]),
        ("docs/ \nCLAUDE.md dead-path src/other.py", ["dead-command", "dead-path", "secret"]),
    ],
)
def test_brainignore_names_paths_rules_and_references(shop, line, left):
    assert rules_of(Brain.audit(write_all(shop, {".brainignore": line}))) == left


def test_the_queue_honours_brainignore_and_an_unknown_rule_is_named(brain, shop):
    brain.sync.follow(write_all(shop, {".brainignore": "* dead-path\n* dead-comand\n"}))
    assert [item.rule for item in brain.review() if item.kind == "stale"] == ["dead-command"]
    assert Brain.audit(shop).warnings == [
        f"{shop / '.brainignore'}:2: There is no rule dead-comand, so the line is not used."
    ]


def test_a_renamed_file_is_nothing_new(shop):
    git(shop, "mv", "CLAUDE.md", "AGENTS.md")
    assert Brain.audit(commit(shop), since="HEAD~1").items == []


def test_a_file_that_cannot_be_read_fails_a_strict_audit(shop, cli):
    write_all(shop, {"CLAUDE.md": "<<<<<<< HEAD\n- Tabs\n=======\n- Spaces\n>>>>>>> other\n"})
    assert cli("audit", "--strict").code == 1


def test_an_id_survives_moving_the_checkout_and_the_line(shop, tmp_path):
    before = {item.id for item in Brain.audit(shop).items}
    moved = shutil.copytree(shop, tmp_path / "elsewhere")
    changed(moved, {"CLAUDE.md": RULES_FILE.replace("# Shop", "# Shop\r\n\r\n- Tabs.")})
    assert {item.id for item in Brain.audit(moved).items} == before


def test_sarif_has_a_result_for_each_line(shop, cli):
    (run,) = json.loads(cli("audit", "--format", "sarif").out)["runs"]
    places = [(one["ruleId"], one["locations"][0]["physicalLocation"]) for one in run["results"]]
    assert sorted(
        (rule, at["artifactLocation"]["uri"], at["region"]["startLine"]) for rule, at in places
    ) == [
        ("dead-command", "CLAUDE.md", 4),
        ("dead-path", "CLAUDE.md", 3),
        ("secret", "CLAUDE.md", 3),
    ]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == list(RULES)


def test_an_annotation_cannot_start_another_command(shop, cli):
    commit(shop, {"a,b:c/AGENTS.md": "- See [it](a%0A.md)\n"})
    git(shop, "rm", "-q", "CLAUDE.md")
    first, _ = cli("audit", "--format", "github").out.splitlines()
    assert (
        first
        == "::warning file=a%2Cb%3Ac/AGENTS.md,line=1,title=dead-path::`a%250A.md` is not in the checkout"
    )


def test_the_manual_has_every_rule():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert [rule for rule in RULES if f"`{rule}`" not in page] == []
