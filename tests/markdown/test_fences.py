import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_tui.markdown.blocks import blocks_of, fences_in, parser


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
        ("> ```\n>\n", [(0, 2, "", False)]),
        ("- ```\n  a\nb\n```\n```", [(0, 2, "", False), (3, 5, "", True)]),
        ("<!--\n\n```\n\n-->\n\n```\n```", [(6, 8, "", True)]),
    ],
)
def test_fences(text, fences):
    assert list(fences_in(text)) == fences


LINES = [
    "",
    "",
    "",
    "a",
    "Some ``` words",
    "# a",
    "- a",
    "  a",
    "> a",
    "---",
    "<!--",
    "-->",
    "<div>a",
    "a|b",
    "-|-",
]
MARKS = [margin + mark for margin in ("", "  ", "    ", "- ", "> ") for mark in ("```", "~~~")]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(LINES * 3 + MARKS), max_size=40))
def test_shortened_lines_and_stretches_give_the_blocks_of_the_whole(lines):
    text = "\n".join(lines) + "\n"
    opening = {"fence", "heading_open", "list_item_open", "table_open", "blockquote_open"}
    whole = [token.map[0] for token in parser().parse(text + "-->") if token.type in opening]
    kinds = ("fence", "heading", "item", "table", "quote")
    assert [block.start for block in blocks_of(text + "-->") if block.kind in kinds] == whole
