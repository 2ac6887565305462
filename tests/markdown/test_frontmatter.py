import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_tui.markdown import frontmatter, frontmatter_edit
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput


def values(lines):
    return frontmatter.parse(f"---\n{lines}\n---\nBody").values


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *(
            (text, text)
            for text in ("no", "1.10", "010", "12:30", "2026-13-45", "fix #12 now", "a: b", "*.py")
        ),
        *((text, text) for text in ("[WIP] a thing", '"Quoted" and more', "*very* R&D", "{{ name }} here")),
        ("decision  # for now", "decision"),
        ("null", None),
        ('"null"', "null"),
        ("'it''s'", "it's"),
        (r'"a\tb"', "a\tb"),
        ("[no, 1.10]", ["no", "1.10"]),
        ('["a, b", 1.10]', ["a, b", "1.10"]),
        ("[@scope/pkg, b]", ["@scope/pkg", "b"]),
        ("\n  - @scope/pkg\n  - a: b", ["@scope/pkg", "a: b"]),
        ("\n- one\n# why\n- two", ["one", "two"]),
        ("[\n  a,\n  b\n]", ["a", "b"]),
        (">\n  folded\n  text", "folded text\n"),
        ("|\n  one\n  key: two", "one\nkey: two\n"),
        ("\n  good: 1\n  bad: a: b", {"good": "1", "bad": "a: b"}),
        ("starts here\nand goes on", "starts here and goes on"),
        ('{"n": 1, "ok": true}', {"n": 1, "ok": True}),
    ],
)
def test_values_stay_as_typed(typed, value):
    assert values(f"key: {typed}\nnext: one") == {"key": value, "next": "one"}


def test_keys_that_break_python_frontmatter():
    assert list(values("content: a\nhandler: b\nself: c\non: d\n7: e")) == [
        "content",
        "handler",
        "self",
        "on",
        "7",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "---\nSome prose.\n---\nMore",
        "---\n- a list\n---\n",
        "---\n# Title\n---\n",
        '{\n"a": 1\n}\nx',
        "---\na: b",
    ],
)
def test_text_that_only_looks_like_a_header_is_kept(text):
    note = frontmatter.parse(text)
    assert (note.values, note.body) == ({}, text)


def test_body_keeps_its_indent_rules_and_line_ends():
    assert frontmatter.parse("\r\n---\r\na: b\r\n---\r\n    code\r\n---\r\nx").body == "    code\r\n---\r\nx"


@pytest.mark.parametrize(
    "lines", ["a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]", "a: &a [*a]", "a: &a x\nb: *a"]
)
def test_aliases_are_refused(lines):
    with pytest.raises(InvalidInput, match="aliases"):
        values(lines)


@pytest.mark.parametrize(
    "lines",
    [
        "a: " + "[" * 100_000,
        "a: " + "{b: " * 50 + "}" * 50,
        "a:\n  " + "- " * 50_000 + "x",
        "\n".join(" " * depth + "a:" for depth in range(40)),
    ],
    ids=["lists", "maps", "dashes", "indents"],
)
def test_deep_nesting_is_refused(lines):
    with pytest.raises(InvalidInput, match="32 levels"):
        values(lines)


PIECES = [
    "---\n",
    "\n",
    "\r\n",
    "a: ",
    "type: x\n",
    "  ",
    "- ",
    *"[]{}\"'#&*!|>?:,\t\\%@é\u2028\x85",
    "&a ",
    "*a",
    "b",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_header_is_read_or_refused_and_can_be_edited(lines):
    text = f"---\ntype: t\na: {lines}\n---\nThe end"
    try:
        note = frontmatter.parse(text)
    except InvalidInput as error:
        assert "aliases" in str(error)
        return
    assert note.body.endswith("The end")
    edited = frontmatter.parse(
        frontmatter_edit.with_value(decode(text.encode()), text, ("added",), "new: value")
    )
    assert (edited.values, edited.body) == (note.values | {"added": "new: value"}, note.body)


@given(st.text())
def test_what_we_write_is_strict_yaml(text):
    written = frontmatter_edit.compose({"one": text, "many": [text]}, "Body")
    assert yaml.safe_load(written[4 : written.rindex("---")]) == {"one": text, "many": [text]}
    assert frontmatter.parse(written).values == {"one": text, "many": [text]}
