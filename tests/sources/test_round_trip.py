import json
import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import History, Link, Memory, Version
from brain_tui.model.records import Finding, Identity, Project, Proposal, Relation, Run, Session, Tombstone
from brain_tui.sources.recognising import read_path
from brain_tui.sources.registry import WRITABLE, folder_format, writer
from brain_tui.sources.units import Contents

AWKWARD = [
    *"\"':#&*\\[{\n\t\u2028\u0085\ufeff",
    "---\n",
    "\n---\na: b\n---\n",
    "    ",
    "東京",
    "- ",
    "null",
    ": ",
]
LETTERS = st.characters(exclude_categories=["Cs"], exclude_characters="\0")
RAW = st.lists(st.sampled_from(AWKWARD) | LETTERS, min_size=1, max_size=12).map("".join)
TEXT = RAW.map(lambda text: fields.prose(text, "text")).filter(bool)
LINE = RAW.map(lambda text: fields.line(text, "line")).filter(bool)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-99, 99) | st.floats(-9, 9) | RAW,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(RAW, inner, max_size=2),
    max_leaves=4,
)
OTHER = "zzzzzzzz"


def render(contents, format):
    return writer(format).render(contents)


@pytest.fixture
def whole(memory):
    one = memory(
        "Chose Postgres.\n\nBecause.",
        title="Database: Postgres",
        type="gotcha",
        status="approved",
        project="shop",
        session="s1",
        ttl_days=30,
        tags=("db", "no"),
        entities=("ada", "orders"),
        people=("ada",),
        kind="summary",
        subtype="episode",
        metadata={"n": 1, "deep": {"ok": True}},
        links=(Link("depends on", OTHER), Link("related", OTHER, auto=True)),
        recalls=4,
        source="a.md",
    )
    now = one.created
    return Contents(
        memories=[one, memory("Old.", id=OTHER, state="superseded", superseded_by=one.id)],
        histories=[History(one.id, (Version("Chose MySQL.", now, "ada", "patched"),))],
        sessions=[Session(id="s1", started=now, ended=now, summary="Done.\n## More", created=2)],
        identities=[Identity("ai", (Version("Be brief.", now),))],
        relations=[Relation("a", "uses", "b")],
        runs=[Run(id="r", ts=now, pipeline="p", data={"created": "today"}, collided=True)],
        findings=[
            Finding(id="f", kind="conflict", texts={}, reason="r", created=now, proposal=Proposal("patch"))
        ],
        projects=[Project("shop", "/code/shop")],
        tombstones=[Tombstone("x", "salt", ("hash",))],
    )


@pytest.fixture
def again(write, tmp_path):
    def export_and_read(contents, format):
        rendered = render(contents, format)
        for name, data in ({"export": rendered} if isinstance(rendered, bytes) else rendered).items():
            path = write(f"{format}/{name}", data)
        (bundle,) = read_path(path if isinstance(rendered, bytes) else tmp_path / format)
        path.unlink()
        assert (bundle.format, bundle.skipped, bundle.warnings) == (format, [], [])
        return bundle

    return export_and_read


def test_json_is_a_full_backup(whole, again):
    bundle = again(whole, "json")
    assert (bundle.contents, bundle.units) == (whole, [])
    assert list(json.loads(render(whole, "json"))["memories"][1]) == list(Memory.__struct_fields__)
    assert again(Contents(), "json").contents == Contents()


def test_a_backup_edited_by_hand_is_checked(whole, load):
    backup = json.loads(render(whole, "json"))
    good = backup["memories"][0]
    respelled = {key.upper(): value for key, value in good.items()} | {"CREATED": "2031-02-03 13:05:06+09:00"}
    backup["memories"] = [respelled, good | {"tier": "gold"}, good | {"id": "../x"}, good | {"tags": 1}]
    bundle = load("a.json", backup)
    assert bundle.contents.memories == whole.memories[:1]
    assert [reason[:18] for _, reason in bundle.skipped] == [
        "Unknown tier 'gold",
        "The id '../x' is n",
        "It is not a valid ",
    ]


def test_a_listing_reads_as_records(whole, load, stored):
    rows = json.loads(render(whole, "json"))["memories"]
    for listing in ({"memories": rows}, rows):
        assert [stored(record) for record in load("a.json", listing).units] == whole.memories


def test_json_lines_keep_links_and_versions(whole, again, stored):
    records = again(whole, "jsonl").units
    assert [stored(record) for record in records] == whole.memories
    assert records[0].versions == list(whole.histories[0].versions)


def test_markdown_holds_only_what_machines_share(whole, again, stored):
    one, old = whole.memories
    shared = one.but(recalls=0, source=None, links=one.links[:1])
    assert [stored(record) for record in again(whole, "markdown").units] == [shared, old]
    elsewhere = shared.but(updated=one.created.replace(year=2040), frequency=9, imported=one.created)
    assert render(Contents(memories=[elsewhere, old]), "markdown") == render(whole, "markdown")


def test_other_tools_are_not_given_retired_memories(whole, again):
    text = whole.memories[0].content
    (topic,) = again(whole, "claude-memory").units
    assert [topic.fields[name] for name in ("content", "title", "type")] == [
        text,
        "Database: Postgres",
        "gotcha",
    ]
    wicked = again(whole, "wicked-brain").units
    assert [(record.fields.get("state"), record.fields.get("people")) for record in wicked] == [
        (None, ("ada",)),
        ("archived", None),
    ]
    brain = again(whole, "ai-brain")
    assert [record.fields["content"] for record in brain.units] == ["Chose Postgres. Because."]
    assert brain.units[0].fields["session"] == brain.contents.sessions[0].id
    assert (brain.contents.sessions[0].summary, brain.contents.identities[0].text) == (
        "Done.\n## More",
        "Be brief.",
    )


@pytest.mark.parametrize("format", ["json", "jsonl", "markdown"])
@settings(max_examples=60)
@given(content=TEXT, title=LINE, metadata=st.dictionaries(RAW, VALUES, max_size=2))
def test_export_then_import_is_the_identity(again, memory, stored, format, content, title, metadata):
    one = memory(content, title=title, author=title, tags=fields.names(title, "tags"), metadata=metadata)
    bundle = again(Contents(memories=[one]), format)
    assert bundle.contents.memories + [stored(record) for record in bundle.units] == [one]


@pytest.mark.parametrize("format", ["markdown", "claude-memory", "wicked-brain"])
@settings(max_examples=60)
@given(first=TEXT, second=TEXT)
def test_any_text_survives_writing_and_editing(memory, tmp_path, format, first, second):
    folder = folder_format(format)
    data = None
    for text in (first, second):
        one = memory(text, tags=fields.names(text, "tags"))
        data = folder.render(one, data)
        assert folder.parse(tmp_path, "a.md", data).fields["content"] == text
        assert folder.render(one, data) == data
        assert re.fullmatch(r"[a-z0-9_-]{1,48}-bcdfghjk\.md", folder.file_name(one))


def test_the_deepest_metadata_allowed_comes_back(memory, again, stored):
    one = memory(metadata=msgspec.json.decode('{"a":' * 32 + "1" + "}" * 32))
    assert again(Contents(memories=[one]), "json").contents.memories == [one]
    for format in ("jsonl", "markdown"):
        assert stored(again(Contents(memories=[one]), format).units[0]) == one


def test_a_format_that_cannot_be_written_lists_those_that_can():
    with pytest.raises(InvalidInput, match=", ".join(WRITABLE)):
        render(Contents(), "bikky")
