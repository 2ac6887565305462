import pytest

from brain_tui.text.merging import merged


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("A b c d", "a b c D", "A b c D"),
        ("b c d", "a b c d e", "b c d e"),
        ("a B c d", "a B c d", "a B c d"),
        ("a B c d", "a X c d", None),
        ("a B c d", "a b C d", None),
    ],
)
def test_two_edits_are_merged_unless_they_touch(one, other, expected):
    found = merged(*(text.replace(" ", "\n") for text in ("a b c d", one, other)))
    assert found == (expected and expected.replace(" ", "\n"))
