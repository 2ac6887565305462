"""Text that was moved out of a session's start, and that a merge has brought back."""

import pytest

from tests.loading.test_advice import BAN, FILES, HEAVY, advice, shop  # noqa: F401
from tests.sync.checkouts import commit, diff, git, is_clean

PAGE = "agent-docs/key-files.md"
LINE = "- `web/f1.py` serves both sites with `ShopServer` (extends Lantern 3.0.1) and shares one login.\n"
BEFORE = HEAVY.replace(FILES, FILES + LINE)


@pytest.fixture
def tidied(brain, shop):  # noqa: F811
    top = shop({"CLAUDE.md": BEFORE, "docs/a.md": "A page.\n"})
    while pieces := brain.context().advice:
        brain.advice.take(pieces[0])
    commit(top, {})
    git(top, "tag", "tidied")
    return top


def between_passages(brain):
    return [item for item in brain.scan() if item.kind in ("duplicate", "conflict")]


def test_moving_text_out_raises_no_item(brain, tidied):
    assert between_passages(brain) == []


def test_all_that_a_merge_brings_back_is_one_item_whose_fix_moves_it_out_again(brain, tidied):
    commit(tidied, {"CLAUDE.md": BEFORE})
    (item,) = between_passages(brain)
    assert (item.rule, item.gist) == ("returned-text", "3 sections in CLAUDE.md")
    assert [other.id for other in brain.review() if other.kind != "candidate"] == [item.id]
    brain.resolve(item.id, "fix")
    assert not git(tidied, "diff", "tidied") and item.id not in {other.id for other in brain.review()}
    brain.undo()
    assert is_clean(tidied) and [other.id for other in between_passages(brain)] == [item.id]


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_changed_value_goes_to_the_page(brain, tidied, is_whole):
    newer, short = LINE.replace("3.0.1", "3.2.4"), (tidied / "CLAUDE.md").read_text()
    commit(
        tidied, {"CLAUDE.md": BEFORE.replace(LINE, newer) if is_whole else short.replace(BAN, newer + BAN)}
    )
    brain.resolve(*between_passages(brain), "fix")
    page = (tidied / PAGE).read_text()
    assert (tidied / "CLAUDE.md").read_text() == short and newer in page and LINE not in page


def test_an_old_wording_does_not_replace_what_the_page_has_said_since(brain, tidied):
    newer = (tidied / PAGE).read_text().replace("3.0.1", "3.2.4")
    commit(tidied, {PAGE: newer, "CLAUDE.md": BEFORE})
    brain.resolve(*between_passages(brain), "fix")
    assert (tidied / PAGE).read_text() == newer and "Lantern" not in (tidied / "CLAUDE.md").read_text()


def test_an_edit_that_git_lacks_is_not_replaced(brain, tidied):
    commit(tidied, {"CLAUDE.md": BEFORE.replace("3.0.1", "3.2.4")})
    (tidied / PAGE).write_text((tidied / PAGE).read_text().replace("3.0.1", "3.1.0"))
    brain.resolve(*between_passages(brain), "fix")
    assert all(version in (tidied / PAGE).read_text() for version in ("3.1.0", "3.2.4"))


def test_a_new_rule_in_a_returned_section_stays_in_view(brain, tidied):
    rule = "- Never push to the main branch.\n"
    commit(tidied, {"CLAUDE.md": BEFORE.replace(BAN, BAN + rule)})
    brain.resolve(*between_passages(brain), "fix")
    assert BAN + rule in (tidied / "CLAUDE.md").read_text() and "Lantern" not in "".join(
        line for line in diff(tidied) if line.startswith("+")
    )


def test_a_page_that_no_line_points_at_never_loads(brain, tidied):
    commit(tidied, {"CLAUDE.md": BEFORE})
    (item,) = between_passages(brain)
    assert {memory.loads for memory in brain.list("source:key-files.md")} == {"never"}
    brain.resolve(item, "fix")
    assert [memory.loads for memory in brain.list("Lantern")] == ["demand"]


def test_keeping_both_changes_no_file_and_is_not_asked_again(brain, tidied):
    commit(tidied, {"CLAUDE.md": BEFORE})
    brain.resolve(*between_passages(brain), "both")
    assert is_clean(tidied) and between_passages(brain) == []


def test_a_line_that_a_written_rule_repeats_has_not_returned(brain, shop):  # noqa: F811
    line, others = "- Round each price once, at the end.\n", "- Keep cents.\n- Name the currency.\n"
    rule = f"---\npaths: ['billing/**']\n---\n# Billing\n\n{line}{others}"
    shop({"CLAUDE.md": f"# Shop\n\n## Billing\n\n{line}", ".claude/rules/billing.md": rule})
    assert "returned-text" not in {item.rule for item in brain.scan()}


def test_a_line_that_stayed_beside_its_like_has_not_returned(brain, shop):  # noqa: F811
    like = LINE.replace("both", "all")
    top = shop({"CLAUDE.md": BEFORE.replace(BAN, f"\n### Rules\n\n{BAN}{like}")})
    brain.advice.take(advice(brain, "move-reference"))
    assert between_passages(brain) == [] and like in (top / "CLAUDE.md").read_text()


def test_the_same_section_in_the_file_of_another_client_has_not_returned(brain, shop):  # noqa: F811
    shop({"CLAUDE.md": BEFORE, "GEMINI.md": f"# Shop\n\nHi.\n\n## Key files\n\n{FILES}"})
    brain.advice.take(advice(brain, "move-reference"))
    assert "returned-text" not in {item.rule for item in brain.scan()}
