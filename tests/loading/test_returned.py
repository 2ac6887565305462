"""Text that was moved out of a session's start, and that a merge has brought back."""

import pytest

from tests.loading.test_advice import BAN, BULK, FILES, HEAVY, RULES, advice, section_of, shop  # noqa: F401
from tests.sync.checkouts import commit, diff, git, is_clean, write_all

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
    assert (item.rule, item.gist) == ("returned-text", "Key files +2 in CLAUDE.md")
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


@pytest.mark.parametrize("name", [".claude/rules/billing.md", "billing/CLAUDE.md"])
@pytest.mark.parametrize("opening", ["# Shop\n\nHi.\n\n#", ""])
def test_a_copy_that_a_person_has_made_has_not_returned(brain, shop, name, opening):  # noqa: F811
    section = f"# Billing\n\n{''.join(RULES)}"
    top = shop({"CLAUDE.md": f"{opening}{section}\nSee `{name}`.\n"})
    commit(top, {name: f"---\npaths: ['billing/**']\n---\n{section}"})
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


TABLE = (
    "\n| Part | File |\n|---|---|\n" + "".join(f"| part {n} | `web/f{n}.py` |\n" for n in range(12)) + "\n"
)


@pytest.mark.parametrize("is_committed_apart", [True, False])
@pytest.mark.parametrize("theirs", ["part 9", "piece 9"])
def test_an_edit_from_before_the_move_outlives_the_old_text(brain, shop, is_committed_apart, theirs):  # noqa: F811
    old = HEAVY.replace("## Key files\n", f"## Key files\n{TABLE}")
    top = shop({"CLAUDE.md": old})
    write_all(top, {"CLAUDE.md": old.replace("part 2 ", "the mended part ")})
    if is_committed_apart:
        commit(top)
    brain.advice.take(advice(brain, "move-reference"))
    page = (commit(top) / PAGE).read_text()
    commit(top, {"CLAUDE.md": old.replace("part 9", theirs)})
    brain.resolve(*between_passages(brain), "fix")
    assert (top / PAGE).read_text() == page.replace("part 9", theirs) and "the mended part" in page


def test_a_line_that_changed_in_both_files_is_kept_twice_with_a_warning(brain, tidied):
    ours = (tidied / PAGE).read_text().replace("3.0.1", "3.1.0")
    commit(tidied, {PAGE: ours, "CLAUDE.md": BEFORE.replace("3.0.1", "3.2.4")})
    found = brain.advice.for_item(*between_passages(brain), "fix")
    assert found.warning == f"{PAGE} gets both wordings of 1 passage that changed in both files."


def test_the_rest_of_a_section_joins_its_page_under_the_one_title(brain, shop):  # noqa: F811
    section = f"The shop has five parts.\n\n### Code\n\n{FILES}\n### More\n\n{FILES.upper()}\n### Rules\n\n"
    top = shop({"CLAUDE.md": HEAVY.replace(FILES, section)})
    brain.advice.take(advice(brain, "move-reference"))
    brain.advice.take(brain.advice.for_section(section_of(brain, "five parts"), "move-reference"))
    lines = [line for line in (top / PAGE).read_text().split("\n") if line and line[0] != "-"]
    assert lines == ["# Key files", "The shop has five parts.", "## Code", "## More", "## Rules"]


def test_what_a_teammate_has_deleted_or_rewritten_leaves_the_page_and_the_new_takes_its_place(brain, tidied):
    page, (_, second, third, *_) = (tidied / PAGE).read_text(), FILES.splitlines(keepends=True)
    new = "- Billing is done by a service now.\n"
    git(tidied, "switch", "-qc", "theirs", "HEAD^")
    commit(tidied, {"CLAUDE.md": BEFORE.replace(second + third, new).replace(LINE, "")})
    git(tidied, "switch", "-q", "main")
    git(tidied, "merge", "-q", "-X", "theirs", "-m", "Join", "theirs")
    brain.resolve(*between_passages(brain), "fix")
    gone = (second + third).replace("(docs/", "(../docs/")
    assert gone in page and (tidied / PAGE).read_text() == page.replace(gone, new).replace(LINE, "")


def test_twins_are_still_compared_in_what_has_not_moved(brain, shop):  # noqa: F811
    text = "# Shop\n\n## Style\n\n" + "".join(RULES) + f"\n## Key files\n\n{FILES * 4}"
    top = shop(
        {
            "CLAUDE.md": f"{text}\n## Ports\n\n- It is 8080.\n",
            "GEMINI.md": f"{text}\n## Ports\n\n- It is 9090.\n",
        }
    )
    piece = advice(brain, "move-reference")
    assert piece.warning.startswith("GEMINI.md keeps its own copy")
    brain.advice.take(piece)
    (item,) = [item for item in brain.scan() if item.variant == "twins"]
    assert [place.text for place in item.places] == ["- It is 8080.", "- It is 9090."]
    brain.advice.take(brain.advice.for_item(item, "old", is_for_all=True))
    assert (top / "GEMINI.md").read_text() == f"{text}\n## Ports\n\n- It is 8080.\n"


def test_a_new_subsection_takes_its_place_as_it_stands(brain, shop):  # noqa: F811
    old = HEAVY.replace(FILES + BAN, f"### Code\n\n{FILES}\n### More\n\n{FILES.upper()}")
    top = shop({"CLAUDE.md": old})
    brain.advice.take(advice(brain, "move-reference"))
    page, new = (
        (commit(top) / PAGE).read_text(),
        "## Mail\n\n**In:**\n- `mail/f0.py`\n\n**Out:**\n- `mail/f1.py`\n\n",
    )
    commit(top, {"CLAUDE.md": old.replace("### More", f"#{new}### Others")})
    brain.resolve(*between_passages(brain), "fix")
    assert (top / PAGE).read_text() == page.replace("## More", f"{new}## Others")


def test_a_table_that_has_grown_under_a_changed_count_has_returned(brain, shop):  # noqa: F811
    rows = [f"| the part with the number {n} | `web/f{n}.py` |\n" for n in range(90)]
    few, all_rows = ("| Part | File |\n|---|---|\n" + "".join(own) for own in (rows[:40], rows))
    top = shop({"CLAUDE.md": f"# Shop\n\n## Style\n\n{BULK}\n## Key files (40)\n\n{few}"})
    brain.advice.take(advice(brain, "move-reference"))
    commit(commit(top), {"CLAUDE.md": f"# Shop\n\n## Style\n\n{BULK}\n## Key files (90)\n\n{all_rows}"})
    brain.resolve(*between_passages(brain), "fix")
    assert (top / PAGE).read_text().endswith(f")\n\n{all_rows}")


def test_another_section_of_the_same_title_has_not_returned(brain, shop):  # noqa: F811
    other = "".join(f"- `jobs/f{n}.py` runs at night\n" for n in range(5))
    shop({"CLAUDE.md": f"{HEAVY}\n## Jobs\n\n### Key files\n\n{other}"})
    brain.advice.take(advice(brain, "move-reference"))
    assert between_passages(brain) == []


@pytest.mark.parametrize("order", [(PAGE, "CLAUDE.md"), ("CLAUDE.md", PAGE)])
def test_a_move_in_two_commits_is_no_deletion(brain, shop, order):  # noqa: F811
    top = shop({"CLAUDE.md": BEFORE})
    brain.advice.take(advice(brain, "move-reference"))
    for name in order:
        git(top, "add", name)
        git(top, "commit", "-qm", "Tidy")
    page = (top / PAGE).read_text()
    commit(top, {"CLAUDE.md": (top / "CLAUDE.md").read_text().replace(BAN, LINE + BAN)})
    brain.resolve(*between_passages(brain), "fix")
    assert (top / PAGE).read_text() == page
