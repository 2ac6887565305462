import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_tui.markdown.blocks import blocks_of, fences_in


@pytest.mark.parametrize(
    ("text", "fences"),
    [
        ("No `code` here", []),
        ("```inline``` code", []),
        ("Run:\n\n``` sh title=x\nmake\n```", [(2, 5, "sh", True)]),
        ("a\r\n\r\nb\r\n\r\n~~~py\r\n~~~\r\n", [(4, 6, "py", True)]),
        ("````\n```\n\nprose\n\n```\n````", [(0, 7, "", True)]),
        ("- a\n  > 1. ```\n  >    b\n  >    ```", [(1, 4, "", True)]),
        ("```", [(0, 1, "", False)]),
        ("```\na\n\nb\n", [(0, 4, "", False)]),
        ("> ```\n>", [(0, 2, "", False)]),
        ("- ```\n  a\nb\n```\n```", [(0, 2, "", False), (3, 5, "", True)]),
        ("<!--\n\n```\n\n-->\n\n```\n```", [(6, 8, "", True)]),
    ],
)
def test_fences(text, fences):
    assert list(fences_in(text)) == fences


LINES = ["", "", "", "a", "# a", "- a", "  a", "> a", "---", "<!--", "-->", "<div>a", "a|b", "-|-"]
MARKS = [margin + mark for margin in ("", "  ", "    ", "- ", "> ") for mark in ("```", "~~~")]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(LINES * 3 + MARKS), max_size=40))
def test_leaving_out_prose_moves_no_fence(lines):
    text = "\n".join(lines) + "\n"
    whole = [[block.start, block.end] for block in blocks_of(text) if block.kind == "fence"]
    assert [[fence.start, fence.end] for fence in fences_in(text)] == whole
