import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_tui.tui.themes import load_looks
from brain_tui.tui.views.markdown import blocks

CONSOLE = load_looks()[0]["dark"].console


def drawn(text, width=60):
    lines = (line for block in blocks(text) for line in block.lines(block.styled(), CONSOLE, width))
    return [line.plain.rstrip() for line in lines]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("## A **bold** _and_ *plain* `x`", ["A bold and plain x"]),
        ("- [x] done\n  1. first", ["☑ done", "  1. first"]),
        ("Title\n---\n\n***", ["Title", "─" * 40, "", "─" * 40]),
        ("<rules>\n# Tests\n- Run them\n</rules>", ["<rules>", "Tests", "• Run them", "</rules>"]),
        ("> a | b\n> -|-\n> c | d", ["a │ b", "c │ d"]),
        ("An excerpt ends in a marker\n- ", ["An excerpt ends in a marker", "•"]),
        ("> quoted", ["│ quoted"]),
        ("```py\na = **b**\n```", ["│ a = **b**"]),
        ("```\nnever closed", ["│ never closed"]),
        ("1. ```sh\n   make\n   ```\n2. **Ship**", ["1.", "   │ make", "2. Ship"]),
        ("> ```\n> **a**\n>\n> ```", ["│ │ **a**", "│ │"]),
        ("- ```\n  left open\n\n**Next**", ["•", "  │ left open", "", "Next"]),
        ("| a |\n|-|\n```x|y\n**b**\n```", ["a", "│ **b**"]),
        ("| a | b |\n|--|--|\n| `x|y` | z |", ["a   │ b", "x|y │ z"]),
        ("[docs](https://example.com)", ["docs (https://example.com)"]),
    ],
)
def test_markdown_is_rendered(source, shown):
    assert drawn(source) == shown


@pytest.mark.parametrize(
    "code", ["__init__.py", "src/**/*.py and **/*.ts", "a_b_c _private", "2 * 3 * 4", "List<T>", "a[0](b)"]
)
def test_code_outside_backticks_keeps_every_sign(code):
    assert drawn(code) == [code]


@given(
    st.lists(st.sampled_from([*"`*_|#>-[]()~ \n\t", "```", "\n\n", "\n|-|\n", "Q", "東"]), max_size=60),
    st.integers(4, 80),
)
def test_no_word_is_hidden(parts, width):
    # What follows a fence names a language, and a link may repeat its target.
    text = "".join(parts).replace("```", "\n```\n").replace("~~~", "\n~~~\n").replace("](", "] (")
    assert "".join(drawn(text, width)).count("Q") == text.count("Q")
