from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_tui import InvalidInput
from brain_tui.search.query import FIELDS, Term, parse, quote
from tests.helpers import write_jsonl

ROWS = {
    "a": {
        "content": "Deploying needs green tests",
        "type": "pattern",
        "importance": 8,
        "project": "shop",
        "tags": ["ci"],
        "branch": "main",
        "metadata": {"team": "Core Web", "n": 3},
        "recalls": 2,
    },
    "b": {
        "content": "Tests run green at https://ci.example/x",
        "type": "gotcha",
        "status": "approved",
        "created": "2026-10-01T12:00:00Z",
        "people": ["Dana"],
        "scope": "dev:vim",
        "session": "s1",
    },
    "c": {
        "content": "Returns list[int] or [/] in C++",
        "tier": "working",
        "kind": "summary",
        "tags": ["api"],
    },
    "d": {"content": "Dropped idea", "status": "rejected"},
    "e": {"content": "Binned note", "state": "trashed"},
    "f": {"content": "Old freeze", "ttl_days": 1, "created": "2026-12-01"},
}
MATCHES = {
    "": "abc",
    "green tests": "ab",
    "deploy": "a",
    "green missing": "",
    '"green tests"': "a",
    'green -"green tests"': "b",
    "-green": "c",
    "https://ci.example/x": "b",
    "list[int]": "c",
    "[/]": "c",
    "c++": "c",
    "type:procedural": "a",
    "TYPE:Pattern,gotcha": "ab",
    "-type:pattern,gotcha": "c",
    "tier:working": "c",
    "status:approved": "b",
    "status:rejected": "d",
    "tag:CI -tag:api type:pattern": "a",
    "entity:dana": "b",
    "people:dana": "b",
    "project:Shop": "a",
    "session:s1": "b",
    "source:jsonl": "abc",
    'meta.team:"Core Web"': "a",
    "meta.team:Core": "",
    "meta.n:3": "a",
    "branch:main": "a",
    "scope:dev:vim": "b",
    "scope:dev:": "b",
    "kind:summary": "c",
    "importance:>=8": "a",
    "importance:<high": "bc",
    "age:>30d": "b",
    "age:<1w": "ac",
    "created:<2026-11-01": "b",
    "is:unused": "bc",
    "is:expired": "f",
    "is:trashed,expired": "ef",
    "is:any": "abcdef",
    "idea is:any": "d",
}


@pytest.fixture
def filled(brain, tmp_path):
    brain.import_(write_jsonl(tmp_path / "m.jsonl", [row | {"task_key": key} for key, row in ROWS.items()]))
    return brain


def keys(memories):
    return "".join(sorted(memory.task_key for memory in memories))


def test_what_each_query_matches(filled):
    assert {query: keys(filled.list(query)) for query in MATCHES} == MATCHES


def test_only_the_last_word_being_typed_is_a_prefix(filled):
    found = [
        keys(filled.list(query, typing=True)) for query in ("green tes", "gre tests", "type:got", '"green t')
    ]
    assert found == ["ab", "", "b", "a"]
    assert filled.list("green tes") == []


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("type:rumour", "correction, decision"),
        ("is:odd", "disputed"),
        ("tier:", "needs a value"),
        ("importance:>lots", "needs a number"),
        ("age:old", "30d"),
        ("created:soon", "not a date"),
        ('"open', "quote"),
    ],
)
def test_a_broken_query_names_the_way_out(brain, query, named):
    with pytest.raises(InvalidInput, match=named):
        brain.list(query)


PARTS = [
    *(f"{name}:" for name in FIELDS),
    *' -",\\*()^:',
    "meta.",
    ">=",
    "AND",
    "NEAR",
    "any",
    "9d",
    "東",
    "1e999",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=7).map("".join), st.booleans())
def test_any_query_is_answered_or_refused_in_words(filled, query, typing):
    with suppress(InvalidInput):
        assert set(keys(filled.list(query, typing=typing))) <= set(ROWS)
    with suppress(InvalidInput):
        assert len(filled.recall(query, limit=2)) <= 2


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
def test_any_value_can_be_quoted(value):
    assert parse(f"content:{quote(value)} tier:working").terms[0] == Term("content", (value,))
