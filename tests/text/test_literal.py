import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_tui.text.literal import one_line, printable


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2Jgone", "␛[2Jgone"),
        ("\x1b]0;title\x07", "␛]0;title␇"),
        ("a\rb\x00\x7f", "a␍b␀␡"),
        ("a\r\nb", "a\nb"),
        ("\x9b31m", "\ufffd31m"),
        ("a\u202eb\u2066c\ud800", "a\ufffdb\ufffdc\ufffd"),
    ],
)
def test_controls_become_visible(text, shown):
    assert printable(text) == shown


@pytest.mark.parametrize("text", ["see [/var/log]", "a\n\tb", "東京 café", "👩\u200d💻", ""])
def test_ordinary_text_is_untouched(text):
    assert printable(text) == text


def test_one_line_joins_lines_and_tabs():
    assert one_line("a\n\n  b\tc\u2028d\u2029e\x1b\n") == "a b c d e␛"


@given(st.text())
def test_one_line_never_holds_a_control(text):
    assert not {unicodedata.category(char) for char in one_line(text)} & {"Cc", "Zl", "Zp"}
