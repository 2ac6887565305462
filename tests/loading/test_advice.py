"""Advice on loading less, twins, and taking a rewrite back."""

import re
from pathlib import Path

import pytest

from brain_tui.model.errors import BrainError
from brain_tui.repository import changes
from tests.helpers import TOKEN
from tests.sync.checkouts import commit, diff, git, is_clean, one, repository, write_all

CODE = {f"{part}/f{n}.py": "" for part in ("billing", "cart", "web", "jobs", "mail") for n in range(5)}
BULK = "".join(f"- Prefer plain words in case {n}, whatever a tool may propose.\n" for n in range(140))
FILES = "".join(
    f"- `{name}` holds one more part of the shop, as [its page](docs/a.md) tells\n" for name in CODE
)
STEPS = "".join(f"{n}. Turn the key number {n} and wait for the lamp to light up.\n" for n in range(1, 21))
BILLING = "".join(f"- Keep `billing/f{n % 5}.py` free of floats in case {n} too.\n" for n in range(20))
BAN = "- Never commit a generated file.\n"
HEAVY = f"# Shop\n\n## Style\n\n{BULK}\n## Key files\n\n{FILES}{BAN}"
HEAVY += f"\n## Releasing\n\n{STEPS}\n## Billing\n\n{BILLING}"
RULES = [f"- Rule {word} holds for all of the code.\n" for word in "abcdefghij"]


@pytest.fixture
def shop(brain, tmp_path, monkeypatch):
    def make(files):
        monkeypatch.chdir(top := repository(tmp_path / "shop", CODE | files))
        brain.sync.follow(top)
        return top

    return make


def words(top):
    return {word for path in top.rglob("*.md") for word in re.findall(r"\w+", path.read_text("utf-8-sig"))}


def section_of(brain, words):
    return brain.advice.sections_around(one(brain, words))[0]


def advice(brain, rule, **options):
    (found,) = [one for one in brain.context(**options).advice if one.rule == rule]
    return found


@pytest.mark.parametrize("spell", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_all_the_advice_loses_no_word_and_undoes_to_the_same_bytes(brain, shop, cli, spell):
    top = shop({"CLAUDE.md": spell(HEAVY), "docs/a.md": "A page.\n"})
    before, said, waiting = cli("context", "--json").json, words(top), len(brain.review())
    assert {one["rule"] for one in before["advice"]} == {"scope-rule", "make-skill", "move-reference"}
    for piece in before["advice"]:
        assert cli("resolve", piece["id"], "--fix").code == 0
    spared = sum(piece["tokens"] for piece in before["advice"])
    assert abs(before["tokens"] - spared - brain.context().tokens) < 30 and words(top) >= said
    assert (
        BAN in (top / "CLAUDE.md").read_text()
        and "(../docs/a.md)" in (top / "agent-docs/key-files.md").read_text()
    )
    assert (one(brain, "case 19 too").loads, one(brain, "case 19 too").scope) == ("paths", "billing/**")
    assert brain.list("source:skills")[0].loads == "demand" and len(brain.review()) <= waiting
    brain.undo_to(brain.steps()[2].number)
    assert is_clean(top) and one(brain, "case 19 too").loads == "always"
    brain.redo()
    assert not is_clean(top)


def test_a_small_project_and_a_personal_file_get_no_advice(brain, shop):
    shop({"CLAUDE.md": f"## Releasing\n\n{STEPS}"})
    assert brain.context().advice == []
    write_all(brain.path.parent / "shop", {"CLAUDE.md": "Hello.\n", "CLAUDE.local.md": HEAVY})
    assert brain.context().advice == []


@pytest.mark.parametrize(
    "mark", ["<!-- Generated from x.md; do not edit -->\n", "token = ghp_" + "Zx9Qk3Lm7Vb2" * 3]
)
def test_generated_text_and_secrets_stay(brain, shop, mark):
    shop({"CLAUDE.md": f"## Releasing\n\n{mark}\n\n{STEPS}\n## Style\n\n{BULK}"})
    assert brain.context().advice == []


@pytest.mark.parametrize(
    ("name", "header", "client", "line"),
    [
        (".claude/rules/billing.md", "", "claude-code", '+  - "billing/**"'),
        (".claude/rules/python-style.md", "", "claude-code", '+  - "**/*.py"'),
        (".cursor/rules/billing.mdc", "---\nalwaysApply: true\n---\n", "cursor", "+alwaysApply: false"),
    ],
)
def test_a_whole_rule_gets_its_paths(brain, shop, name, header, client, line):
    top = shop({name: header + BILLING, "CLAUDE.md": BULK})
    brain.advice.take(advice(brain, "scope-rule", client=client))
    assert line in diff(top) and one(brain, "case 19 too").loads == "paths"


def test_what_codex_loads_stays_within_its_reach(brain, shop):
    top = shop({"AGENTS.md": HEAVY, "CLAUDE.md": "@AGENTS.md\n"})
    brain.advice.take(advice(brain, "scope-rule"))
    brain.advice.take(advice(brain, "make-skill"), "Use it: for a release")
    assert (top / "billing/CLAUDE.md").read_text() == "@AGENTS.md\n" and BILLING in (
        top / "billing/AGENTS.md"
    ).read_text()
    assert '"Use it: for a release"' in (top / ".agents/skills/releasing/SKILL.md").read_text()
    assert all(
        name in (top / "AGENTS.md").read_text() for name in ("billing/AGENTS.md", "releasing/SKILL.md")
    )


def test_an_undo_keeps_later_edits_or_changes_nothing(brain, shop):
    top = shop({"CLAUDE.md": HEAVY})
    brain.advice.take(advice(brain, "make-skill"))
    (top / "CLAUDE.md").write_text((top / "CLAUDE.md").read_text().replace("# Shop", "# Store"))
    brain.undo()
    assert diff(top) == ["-# Shop", "+# Store"] and not (top / ".claude/skills/releasing").exists()
    brain.advice.take(advice(brain, "make-skill"))
    (skill := top / ".claude/skills/releasing/SKILL.md").write_text("Mine now.\n")
    assert "has changed since" in brain.undo().notes[0] and skill.read_text() == "Mine now.\n"


def test_stale_advice_is_refused_and_a_purge_reaches_what_undo_keeps(brain, bot, shop):
    top = shop({"CLAUDE.md": HEAVY})
    old = advice(brain, "make-skill")
    write_all(top, {"CLAUDE.md": HEAVY.replace("number 3 ", "number three ")})
    with pytest.raises(BrainError, match="has changed since"):
        brain.advice.take(old)
    with pytest.raises(BrainError):
        bot.advice.take(old)
    assert not (top / ".claude").exists() and bot.context().advice == []
    brain.advice.take(advice(brain, "scope-rule"))
    brain.purge(one(brain, "case 19 too").id)
    assert list(brain.path.glob("kept/*.rewrite")) == []


def test_a_section_is_moved_by_hand_or_a_passage_under_a_heading(brain, shop):
    top = shop(
        {
            "CLAUDE.md": "# Shop\n\n## Mail\n\n- Sign it.\n\n## Tax\n\n- Round once.\n",
            "GEMINI.md": "- Add VAT.\n",
        }
    )
    brain.advice.take(brain.advice.for_section(section_of(brain, "Sign it"), "scope-rule", "mail/**"))
    brain.move(one(brain, "VAT").id, to=top / "CLAUDE.md", under="Shop › Tax")
    assert (top / "CLAUDE.md").read_text() == "# Shop\n\n## Tax\n\n- Round once.\n- Add VAT.\n"
    assert one(brain, "Sign it").scope == "mail/**"


def test_twins_are_settled_passage_by_passage_and_then_joined(brain, shop):
    shared = "".join(RULES)
    left = f"# A\n\nThis guides Codex.\n\n{shared}- The port is 8080 here.\n- Deploys are on Friday.\n"
    right = f"# C\n\nThis guides Claude Code.\n\n{shared}- The port is 9090 here.\n- Lamps ship in pairs.\n"
    top = shop({"AGENTS.md": left, "CLAUDE.md": right})

    def settle(verdict, differing):
        (item,) = [item for item in brain.scan() if item.kind == "conflict"]
        assert len(item.places) == 2 * differing and not item.hunch
        brain.resolve(item, verdict)

    assert brain.context().advice == []
    settle("new", 3)
    settle("old", 2)
    settle("both", 1)
    assert diff(top) == [
        "-- The port is 8080 here.",
        "+- The port is 9090 here.",
        "+- Deploys are on Friday.",
    ]
    assert not any(item.rule == "twin-drift" for item in brain.scan())
    kept = (top / "AGENTS.md").read_text()
    brain.advice.take(advice(brain, "twins"))
    assert (
        top / "CLAUDE.md"
    ).read_text() == "@AGENTS.md\n\n# C\n\nThis guides Claude Code.\n\n- Lamps ship in pairs.\n"
    assert (top / "AGENTS.md").read_text() == kept


def twins_of(brain):
    return next((item for item in brain.scan() if item.rule == "twin-drift"), None)


FULL = (
    f"# CLAUDE.md\n\n## Rules\n\n{''.join(RULES)}\n### Lint\n\nRun the linter first.\n\n**Do NOT:**\n"
    "- skip a hook\n\n## Release\n\n1. Tag it.\n2. Build it.\n3. Ship it.\n\n"
    "## Last\n\nThe port is 8080 here.\n"
)
THIN = f"# GEMINI.md\n\n## Rules\n\n{''.join(RULES)}\n## Release\n\n1. Tag it.\n2. Ship it.\n\n## Last\n\n"
THIN += "The port is 9090 here.\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("is_for_all", [True, False])
@pytest.mark.parametrize("verdict", ["old", "new"])
def test_a_side_arrives_in_its_place_and_as_it_was_written(brain, shop, verdict, is_for_all, newline):
    top = shop({"CLAUDE.md": FULL, "GEMINI.md": THIN.replace("\n", newline)})
    steps = 0
    while item := twins_of(brain):
        brain.advice.take(brain.advice.for_item(item, verdict, is_for_all=is_for_all))
        steps += 1
    assert steps == (1 if is_for_all else 3)
    wanted = (FULL if verdict == "old" else THIN).partition("\n")[2]
    assert (top / "CLAUDE.md").read_bytes().decode() == f"# CLAUDE.md\n{wanted}"
    assert (top / "GEMINI.md").read_bytes().decode() == f"# GEMINI.md\n{wanted}".replace("\n", newline)
    assert brain.review() == []
    for _ in range(steps):
        brain.undo()
    assert is_clean(top) and len(twins_of(brain).places) == 6


def test_a_heading_that_forbids_in_one_twin_is_a_difference(brain, shop):
    text = f"## Rules\n\n{''.join(RULES)}\n## Never\n\n- Commit `.env`\n"
    top = shop({"CLAUDE.md": text, "GEMINI.md": text.replace("Never", "Always")})
    brain.resolve(twins_of(brain), "old")
    assert (top / "GEMINI.md").read_text() == text and not twins_of(brain)


def test_a_secret_does_not_spread_to_a_twin(brain, shop):
    top = shop({"CLAUDE.md": FULL.replace("Run the linter first.", f"Use {TOKEN}."), "GEMINI.md": THIN})
    item = twins_of(brain)
    with pytest.raises(BrainError, match="holds a secret"):
        brain.resolve(item, "old")
    assert is_clean(top) and TOKEN not in repr(item)


def test_text_that_is_moved_to_a_page_is_still_checked(brain, shop):
    top = shop({"CLAUDE.md": HEAVY})
    git(top, "rm", "-q", "web/f1.py")
    commit(top)
    brain.advice.take(advice(brain, "move-reference"))
    for items in (brain.scan(), brain.audit(top).items):
        places = [place for item in items if "web/f1.py" in item.reason for place in item.places]
        assert [Path(place.path).name for place in places] == ["key-files.md"]
    assert [memory.loads for memory in brain.list("content:web/f1.py")] == ["demand"]
    brain.undo()
    assert is_clean(top) and not brain.sync.run().errors
    assert [memory.loads for memory in brain.list("content:web/f1.py")] == ["always"]


def test_a_section_that_has_come_back_goes_to_its_page_again(brain, shop):
    top = shop({"CLAUDE.md": HEAVY})
    brain.advice.take(advice(brain, "make-skill"))
    commit(top, {"CLAUDE.md": HEAVY.replace("number 20", "number 21")})
    brain.advice.take(advice(brain, "make-skill"))
    (skill,) = top.glob(".claude/skills/*/SKILL.md")
    assert "number 21" in skill.read_text() and "number 20" not in skill.read_text()
    brain.undo()
    assert is_clean(top)


def test_commands_are_not_scoped_to_the_files_that_they_name(brain, shop):
    commands = "".join(f"python billing/f{n % 5}.py --month {n} --with-all-accounts\n" for n in range(30))
    shop({"CLAUDE.md": f"# Shop\n\n## Style\n\n{BULK}\n## Billing\n\n```sh\n{commands}```\n"})
    assert "scope-rule" not in [one.rule for one in brain.context().advice]


def test_a_list_of_links_moves_whole(brain, shop):
    verbs = ["Update", "Run", *["Tables"] * 40]
    links = "".join(f"- [{verb} {n}](https://example.com/docs/{n})\n" for n, verb in enumerate(verbs))
    top = shop({"CLAUDE.md": f"# Shop\n\n## Style\n\n{BULK}\n## Reference\n\n{links}"})
    brain.advice.take(advice(brain, "move-reference"))
    assert (top / "agent-docs/reference.md").read_text() == f"# Reference\n\n{links}"


def test_a_rule_of_three_projects_goes_global_and_only_ones_own_copies_go(brain, home, tmp_path):
    rule = "- Never use emoji in commit messages.\n"
    tops = [repository(tmp_path / name, {"CLAUDE.md": f"- Build {name} daily.\n{rule}"}) for name in "abc"]
    for top in tops[:2]:
        git(top, "config", "user.email", "t@example.com")
    brain.sync.follow(*tops[:2])
    assert brain.context("a").advice == []
    brain.sync.follow(commit(tops[2]))
    brain.advice.take(advice(brain, "make-global", project="a"))
    assert (home / ".claude/CLAUDE.md").read_text() == rule and all(map(is_clean, tops))
    brain.advice.take(advice(brain, "make-global", project="a"))
    assert [diff(top) for top in tops] == [[f"-{rule.strip()}"]] * 2 + [[]]


TREE = (
    "```\n"
    + "".join(f"├── {name}  # one more part of the shop, with all that it needs\n" for name in CODE)
    + "```\n"
)


def moved_by(brain, shop, section, files=None):
    """What is left of a section once the advice on it is taken. None if there is none."""
    top = shop({"CLAUDE.md": f"# Shop\n\n## Style\n\n{BULK}\n{section}"} | (files or {}))
    if not (found := brain.context().advice):
        return None
    brain.advice.take(found[0])
    return (top / "CLAUDE.md").read_text().partition(BULK)[2]


@pytest.mark.parametrize(
    "staying",
    [
        "### Key patterns\n\n- **Mail**: sent after the commit.\n- **Cart**: kept in the session.\n",
        "### Layers\n\n- Controllers never touch a table.\n- Entities are the model.\n",
        "### Carriers\n\nTwo:\n\n#### Post\n\n- Run `post up` first.\n\n#### Van\n\n- `van.py` is it\n",
    ],
)
def test_only_the_map_leaves_a_section_with_rules(brain, shop, staying):
    left = moved_by(brain, shop, f"## Architecture\n\n{TREE}\n{staying}")
    assert staying in left and "├──" not in left and "agent-docs/architecture.md" in left


def test_a_sample_stays_with_the_rule_that_it_shows(brain, shop):
    sample = "".join(f"total_{n} = round_once(price_{n} * rate_{n})  # and not twice\n" for n in range(40))
    assert moved_by(brain, shop, f"## Money\n\nNever round twice.\n\n```python\n{sample}```\n") is None


def test_a_section_stays_that_a_script_looks_for(brain, shop):
    script = {"check.py": 'assert "## Layout" in open("CLAUDE.md").read()\n'}
    assert moved_by(brain, shop, f"## Layout\n\n{TREE}", script) is None


def test_a_managed_file_gets_no_advice(brain, shop):
    shop({"CLAUDE.md": f"> **Managed by a tool: do not edit `CLAUDE.md` directly.**\n\n{HEAVY}"})
    assert brain.context().advice == []


def test_a_scope_covers_what_is_named_for_the_subject_and_what_the_rule_names(brain, shop):
    rule = f"{BILLING}- `TaxTable` has the rates, and `jobs/f1.py` sends the bills.\n"
    more = {"data/billing_store.py": "", "data/tax_table.py": "", "data/cart_store.py": ""}
    shop({".claude/rules/billing.md": rule, "CLAUDE.md": BULK} | more)
    brain.advice.take(advice(brain, "scope-rule"))
    globs = ["**/*bill*", "billing/**", "data/tax_table.py", "jobs/f1.py"]
    assert re.findall(r"[\w*/.]+", one(brain, "case 19 too").scope) == globs


def test_a_section_is_not_scoped_to_paths_that_it_happens_to_name(brain, shop):
    assert moved_by(brain, shop, f"## Numbers\n\n{BILLING}") is None


def test_a_language_section_of_a_rule_is_scoped(brain, shop):
    top = shop({".claude/rules/testing.md": f"# Testing\n\n## All\n\n{BULK}\n## Python\n\n{BILLING}"})
    brain.advice.take(advice(brain, "scope-rule"))
    assert '"**/*.py"' in (top / ".claude/rules/testing-python.md").read_text()


def test_a_step_names_its_section_and_project(brain, shop):
    shop({"CLAUDE.md": HEAVY})
    brain.advice.take(advice(brain, "make-skill"))
    assert brain.steps()[0].label == "make a skill of releasing from CLAUDE.md (shop)"


def test_a_step_joins_a_procedure_that_counts_from_zero(brain, shop):
    top = shop({"CLAUDE.md": "## Setup\n\n0. Clone it.\n", "GEMINI.md": "## Setup\n\n1. Build it.\n"})
    brain.move(one(brain, "Build it").id, to=top / "CLAUDE.md")
    assert (top / "CLAUDE.md").read_text() == "## Setup\n\n0. Clone it.\n1. Build it.\n"


def test_a_part_that_has_come_back_joins_its_page(brain, shop):
    top = shop({"CLAUDE.md": HEAVY})
    brain.advice.take(advice(brain, "move-reference"))
    page, newer = (
        top / "agent-docs/key-files.md",
        FILES.replace("mail/f4.py` holds one", "mail/f4.py` holds no"),
    )
    before, (_, rest) = page.read_text(), newer.split("\n", 1)
    commit(top, {"CLAUDE.md": (top / "CLAUDE.md").read_text().replace(BAN, rest + BAN)})
    brain.advice.take(advice(brain, "move-reference"))
    assert page.read_text() == before.replace("mail/f4.py` holds one", "mail/f4.py` holds no")
    assert (top / "CLAUDE.md").read_text().count("key-files") == 1 and list(page.parent.iterdir()) == [page]


@pytest.mark.parametrize("rule", ["scope-rule", "make-skill", "move-reference"])
def test_a_section_that_a_person_chose_moves_whole(brain, shop, rule):
    body = "Always lint before you commit. The rules:\n\n- Sort imports.\n- Wrap lines.\n"
    top = shop({"CLAUDE.md": f"# Shop\n\nHello.\n\n## Lint\n\n{body}"})
    chosen = brain.advice.for_section(section_of(brain, "Sort imports"), rule, "**/*.py")
    brain.advice.take(chosen)
    assert body in Path(chosen.files[1]).read_text() and "commit" not in (top / "CLAUDE.md").read_text()


def test_an_earlier_piece_is_taken_back_alone(brain, shop):
    top = shop({"CLAUDE.md": HEAVY})
    brain.advice.take(advice(brain, "make-skill"))
    brain.advice.take(advice(brain, "move-reference"))
    both = (top / "CLAUDE.md").read_text()
    brain.advice.take_back(brain.steps()[1])
    text = (top / "CLAUDE.md").read_text()
    assert STEPS in text and FILES not in text and not (top / ".claude/skills/releasing").exists()
    brain.undo()
    assert (top / "CLAUDE.md").read_text() == both


def test_a_lost_name_is_still_found_on_a_page_that_is_not_committed(brain, shop):
    top = shop(
        {
            "CLAUDE.md": HEAVY.replace(FILES, FILES + "- `TaxTable` has the rates\n"),
            "web/f1.py": "class TaxTable:\n    pass\n",
        }
    )
    commit(top, {"web/f1.py": ""}, date="2025-03-02T12:00:00Z")
    brain.advice.take(advice(brain, "move-reference"))
    assert "dead-name" in [item.rule for item in brain.audit(top).items]


def test_an_edit_checks_only_its_own_project_against_the_code(brain, tmp_path):
    files = {
        "CLAUDE.md": "- Tax is in `src/tax.py`.\n- Carts are in `src/cart.py`.\n",
        "src/tax.py": "1",
        "src/cart.py": "2",
    }
    tops = [repository(tmp_path / name, files | {f"src/{name}.py": name}) for name in ("shop", "blog")]
    for top in tops:
        (top / "src/tax.py").unlink()
    brain.sync.follow(*tops)
    for top in tops:
        (top / "src/cart.py").unlink()
    write_all(tops[0], {"CLAUDE.md": files["CLAUDE.md"] + "- Round once.\n"})
    brain.sync.run()
    assert sorted(item.project for item in brain.review() if item.kind == "stale") == ["blog", "shop", "shop"]
    assert sum(item.kind == "stale" for item in brain.scan()) == 4


def test_a_line_that_a_merge_dropped_is_credited_to_the_merge(brain, shop):
    top, later = shop({"CLAUDE.md": "- The port is 8080.\n"}), "2040-01-01T00:00:00Z"
    git(top, "switch", "-qc", "theirs")
    commit(top, {"CLAUDE.md": "- The port is 8080.\n- Sign each mail.\n"})
    git(top, "switch", "-q", "main")
    commit(top, {"CLAUDE.md": "- The port is 8080.\n- Round prices once.\n"})
    since = brain.now()
    git(top, "merge", "-q", "-X", "theirs", "-m", "Join", "theirs", date=later)
    found = changes.credit(top / "CLAUDE.md", "Round prices once.", since, is_gone=True)
    assert found.endswith("by t: Join")
    assert changes.credit(top / "CLAUDE.md", "Sign each mail.", since, is_gone=False) != found


def test_a_section_stays_from_which_a_script_reads_a_value(brain, shop):
    script = {"check.py": 're.search(r"(\\d+) parts of the shop", open("CLAUDE.md").read())\n'}
    assert moved_by(brain, shop, f"## Layout\n\nThese are 12 parts of the shop.\n\n{TREE}", script) is None


def test_no_text_moves_to_a_file_that_git_ignores(brain, shop):
    shop({"CLAUDE.md": HEAVY, ".gitignore": ".claude/\n"})
    assert {piece.rule for piece in brain.context().advice} == {"move-reference"}
    with pytest.raises(BrainError, match=r"Git ignores \.claude/skills/releasing/SKILL\.md"):
        brain.advice.for_section(section_of(brain, "key number 3 "), "make-skill")


@pytest.mark.parametrize(
    ("title", "code", "globs"),
    [
        ("Billing", "from shop.billing import f1\n", ["billing/**", "web/f0.py"]),
        ("Billing", "import { pay } from '../billing/f1'\n", ["billing/**", "web/f0.py"]),
        ("Billing", "# Nothing about billing.\n", ["billing/**"]),
        ("Billing (applies to `jobs/**`)", "", ["jobs/**"]),
    ],
)
def test_a_scope_covers_callers_or_is_the_one_that_a_title_states(brain, shop, title, code, globs):
    rule = {".claude/rules/billing.md": f"# {title}\n\n{BILLING}"}
    top = shop(rule | {"CLAUDE.md": BULK, "web/f0.py": code})
    brain.advice.take(advice(brain, "scope-rule"))
    assert [line.strip('+ -"') for line in diff(top) if line.startswith("+  -")] == globs


def test_an_opening_paragraph_stays_with_the_subsections_that_do(brain, shop):
    section = f"## Architecture\n\nThe shop has five parts.\n\n### Layout\n\n{TREE}\n### Rules\n\n{BAN}"
    left = moved_by(brain, shop, section)
    assert "five parts" in left and "├──" not in left


def test_a_title_that_states_more_than_paths_gets_no_scope(brain, shop):
    shop({".claude/rules/billing.md": f"# Billing (`jobs/**` and any SQL)\n\n{BILLING}", "CLAUDE.md": BULK})
    assert brain.context().advice == []


def test_a_page_does_not_open_with_a_ruler(brain, shop):
    section = (
        f"## Architecture\n\nThe shop has five parts.\n\n---\n\n### Layout\n\n{TREE}\n### Files\n\n{FILES}"
    )
    moved_by(brain, shop, f"{section}\n### Rules\n\n{BAN}")
    assert Path("agent-docs/architecture.md").read_text().startswith("# Architecture\n\n## Layout")


def test_growth_that_is_not_committed_is_not_credited_to_a_commit_alone(brain, shop):
    top, since = shop({"CLAUDE.md": BAN}), brain.now()
    write_all(top, {"CLAUDE.md": HEAVY})
    assert brain.credit_for_growth(str(top / "CLAUDE.md"), since) == "changes that are not committed"
