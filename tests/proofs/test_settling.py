"""What the keys do to a disproved claim."""

import pytest

from tests.proofs.tools import FILES, PORT, TAX, false, holds, items, shop_in, verified
from tests.sync.checkouts import diff, is_clean, one


def shop_with(tmp_path, brain, text):
    return shop_in(tmp_path, brain, files={"CLAUDE.md": text})


@pytest.mark.parametrize(
    ("text", "says", "rewrite", "mended"),
    [
        ("- Tax is 19 percent.\n", "19 percent", "20 percent", "- Tax is 20 percent.\n"),
        (
            "- Tax is 19 percent here.\n",
            "19 percent",
            "Tax is 20 percent here.",
            "- Tax is 20 percent here.\n",
        ),
        ("Tax is\r\n19 percent. Ask.\r\n", "Tax is\n19 percent.", "Tax is 20.", "Tax is 20. Ask.\r\n"),
        ("Rates: DE, FR\n", "Rates: DE, FR", "Rates: DE, FR, NL", "Rates: DE, FR, NL\n"),
        ("See rates/de/19.txt now\n", "de/19", "de/20", "See rates/de/20.txt now\n"),
        ("```\na 1\nb 2\nc 3\n```\n", "b 2\nc 3", "b 4", "```\na 1\nb 4\n```\n"),
    ],
)
def test_a_rewrite_changes_only_its_words_and_undoes(brain, tmp_path, text, says, rewrite, mended):
    top = shop_with(tmp_path, brain, text)
    (item,) = verified(brain, top, false(brain, says, rewrite)).items
    assert is_clean(top)
    brain.resolve(item, "fix")
    assert (top / "CLAUDE.md").read_bytes() == mended.encode()
    assert items(brain, "disproved") == [] and brain.list()[0].verified is None
    brain.scan()
    assert items(brain, "disproved") == []
    brain.undo()
    assert is_clean(top) and len(items(brain, "disproved")) == 1 and brain.list()[0].verified == "false"


def test_the_false_rows_of_one_passage_are_settled_one_by_one(brain, tmp_path):
    top = shop_with(tmp_path, brain, "| a | b |\n|---|---|\n| DE | 19 |\n| FR | 18 |\n| NL | 17 |\n")
    claims = [false(brain, "| DE | 19 |", "| DE | 20 |"), false(brain, "| FR | 18 |", None)]
    verified(brain, top, *claims, false(brain, "17", "20"))
    for words, verdict in (("DE", "fix"), ("FR", "cut"), ("NL", "fix")):
        (item,) = [item for item in brain.scan() if item.said_by and words in item.places[0].text]
        brain.resolve(item, verdict)
    assert (top / "CLAUDE.md").read_text().endswith("|\n| DE | 20 |\n| NL | 20 |\n")


def test_a_cut_is_not_offered_where_true_words_would_go(brain, tmp_path):
    top = shop_with(tmp_path, brain, f"{TAX} Round once.\n")
    assert "cut" not in verified(brain, top, false(brain, rewrite=None)).items[0].verdicts


@pytest.mark.parametrize(
    "rewrite", ["", TAX, "Tax is 20.\x1b[2J", "Tax is 20.\U000e0041\U000e0042", "x" * 5_000]
)
def test_a_rewrite_that_cannot_be_read_is_no_fix(brain, shop, rewrite):
    assert verified(brain, shop, false(brain, rewrite=rewrite)).items[0].fixes == ()


def test_words_that_stand_twice_get_no_fix(brain, tmp_path):
    top = shop_with(tmp_path, brain, "Tax is 19 and the shop has 19 shelves.\n")
    assert verified(brain, top, false(brain, "19", "20")).items[0].fixes == ()


def test_still_true_overrules_the_model_until_it_is_undone(brain, shop):
    brain.resolve(verified(brain, shop, false(brain)).items[0], "approve")
    brain.scan()
    assert (items(brain, "disproved"), one(brain, TAX).verified, brain.proofs.prompt(shop)) == ([], None, "")
    brain.undo()
    assert one(brain, TAX).verified == "false"


def test_rewording_the_sentence_settles_it(brain, shop):
    verified(brain, shop, false(brain, "19 percent", "20 percent"))
    brain.edit(one(brain, TAX).id, content="Tax is no longer 19 percent.")
    assert items(brain, "disproved") == []


def test_a_passage_of_two_files_is_sent_once_and_mended_in_both(brain, tmp_path):
    top = shop_in(tmp_path, brain, files={"AGENTS.md": FILES["CLAUDE.md"]})
    prompt = brain.proofs.prompt(top)
    assert prompt.count(PORT) == 1
    (sent,) = (memory.id for memory in brain.list("percent") if memory.id in prompt)
    claim = {"id": sent, "says": TAX, "verdict": "false", "rewrite": "Tax is 20.", "proof": [{"path": "src"}]}
    brain.resolve(verified(brain, top, claim).items[0], "fix")
    assert diff(top) == [f"-- {TAX}", "+- Tax is 20."] * 2


def test_a_backup_keeps_the_proofs(brain, shop, tmp_path):
    verified(brain, shop, holds(brain))
    brain.export(tmp_path / "all.json")
    with type(brain).open(tmp_path / "other") as other:
        other.import_(tmp_path / "all.json")
        assert one(other, PORT).verified == "holds"
