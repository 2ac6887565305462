import pytest

from brain_tui.text.lead_in import drop_lead_in


@pytest.mark.parametrize(
    ("lead_in", "statement"),
    [
        ("remember: ", "use pnpm"),
        ("Remember that ", "Tailwind is used for all styling."),
        ("remember that ", "deploys happen on Tuesday"),
        ("Please remember, ", "we squash merges"),
        ("Don’t forget ", "the API needs a key"),
        ("don't forget ", "we deploy on Tuesdays"),
        ("Don't forget to ", "run the migrations"),
        ("Save this:\n", "Port 80 is taken.\nUse 8080."),
        ("Keep in mind - ", "CI has two cores"),
        ("remember: ", "本番は東京にある"),
    ],
)
def test_a_whole_statement_remains(lead_in, statement):
    assert drop_lead_in(lead_in + statement) == statement


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget the milk",
        "Don't forget the tests that are slow",
        "Remember me tokens last 30 days",
        "Remember-me cookies are signed",
        "Remember the last page the user was on",
        "Remember that time we broke production",
        "Remember that file",
        "Save this file before building",
        "remember:",
        "Users remember that we broke it",
        "",
    ],
)
def test_anything_else_stays(text):
    assert drop_lead_in(text) == text
