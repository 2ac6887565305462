"""The shapes and retired states that the samples do not have."""

import gzip
import json
import shutil

import pytest

from brain_tui.model.fields import IMPORTABLE, clean_fields
from brain_tui.sources.recognising import read_path

UUID = "38447a5a-6b49-475e-8b40-d8779a4b9b8c"


def picked(bundle, *names):
    return [tuple(record.fields.get(name) for name in names) for record in bundle.units]


def test_wicked_brain_archive_links_and_documents(write, tmp_path):
    write("brain.json", {"id": "Shop"})
    write("memory/a.md", "---\ntier: working\n---\nSee [[supports::memory/b.md]] and [[other::c]].")
    write("memory/b.md.archived-1798186545", "---\nentities:\n  people: [Ada]\n  systems: [db]\n---\nOld")
    write("wiki/page.md", "---\ntier: semantic\ncontains: [a]\n---\nA document")
    (bundle,) = read_path(tmp_path)
    assert picked(bundle, "project", "state", "people", "entities") == [
        ("shop", None, None, None),
        ("shop", "archived", ("ada",), ("ada", "db")),
    ]
    assert bundle.units[0].links == [("supports", bundle.units[1].key)]


def test_ai_brain_text_of_several_lines(load):
    text = "One\n**Why**: two\n**Category**: mine"
    bundle = load("a.md", f"**Content**: {text}\n**Category**: odd\n**Frequency**: 3\n")
    assert picked(bundle, "content", "frequency", "metadata") == [(text, 3, {"source_type": "odd"})]


def test_bikky_retired_points_and_pages(load):
    base = {"content": "a", "content_hash": "x", "reinforcement_count": 1, "created_at": "2031-01-01"}
    points = [
        base | {"superseded_by": UUID, "importance": 1, "category": "human"},
        base | {"superseded_by": "rejected:wrong", "importance": 0},
        base | {"superseded_by": "ui-deleted", "memory_subtype": "episode"},
        base | {"review_status": "approved", "expires_at": "2031-01-11"},
        base | {"kind": "telemetry"},
    ]
    bundle = load("a.json", {"results": points, "nextOffset": 100})
    assert picked(bundle, "state", "status", "importance", "ttl_days", "subtype") == [
        ("superseded", None, 10, None, None),
        ("archived", "rejected", 1, None, None),
        ("trashed", None, None, None, None),
        (None, "approved", None, 10, None),
    ]
    assert bundle.units[0].superseded_by == UUID
    assert bundle.units[0].fields["metadata"] == {"content_hash": "x", "category": "human"}
    assert "one page" in bundle.warnings[0]


def test_amem_team_file_dashboard_markdown_and_mirror(load, write, tmp_path):
    item = {"content": "a", "type": "pattern", "scope": "project:/code/Shop/", "createdAt": 1798186545869}
    team = load("team.json", {"version": 1, "userId": "ada", "exportedAt": 1, "memories": [item]})
    assert picked(team, "type", "project", "author") == [("pattern", "shop", "ada")]
    board = load("board.json", [item | {"id": UUID, "accessCount": 2, "tier": "core", "validUntil": 5}])
    assert picked(board, "recalls", "tier", "state") == [(2, "semantic", "expired")]
    page = "# Amem Memory Export\n## Topologys\n- **One\n- two** (70% confidence)\n  Tags: a, b\n"
    assert picked(load("a.md", page), "content", "type", "confidence", "tags") == [
        ("One\n- two", "topology", 0.7, ("a", "b"))
    ]
    write("mirror/INDEX.md", "- [a](fact/a.md)")
    for type, key in (("fact", UUID), ("pattern", "b")):
        write(
            f"mirror/{type}/a.md",
            f"---\ntype: user\namem_id: {key}\namem_type: {type}\namem_tags: a, b\n---\nx",
        )
    (mirror,) = read_path(tmp_path / "mirror")
    assert picked(mirror, "type", "tags") == [("fact", ("a", "b")), ("pattern", ("a", "b"))]
    assert (mirror.format, mirror.units[0].key) == ("amem-mirror", board.units[0].key)


def test_engram_chunk_and_deleted_row(load):
    row = {"id": 1, "session_id": "s", "content": "a", "type": "bugfix", "deleted_at": "2031-01-01 10:00:00"}
    chunk = gzip.compress(json.dumps({"sessions": None, "observations": [row], "prompts": None}).encode())
    assert picked(load("a.jsonl.gz", chunk), "type", "state") == [("gotcha", "trashed")]


def test_mem0_hosted_page(load):
    item = {"id": "1", "memory": "a", "metadata": None, "categories": ["Food"], "replaced_by": UUID}
    bundle = load("a.json", {"count": 40, "next": "page-2", "results": [item, "junk"]})
    assert picked(bundle, "tags", "state") == [(("food",), "superseded")]
    assert ("one page" in bundle.warnings[0], len(bundle.skipped)) == (True, 1)


def test_mcp_observations_name_their_subject(load):
    line = {
        "type": "entity",
        "name": "Ada",
        "entityType": "person",
        "observations": ["a\u2028b", "Ada codes"],
    }
    bundle = load("memory.json", json.dumps(line, ensure_ascii=False))
    assert picked(bundle, "content", "people") == [("Ada: a\u2028b", ("ada",)), ("Ada codes", ("ada",))]


@pytest.mark.parametrize("state", [*' xX-?/>!*ib"✓', "⚠️", "  ", " x"])
def test_a_basic_memory_task_keeps_its_checkbox(load, state):
    task = f"- [{state}] Invite the mayor #launch"
    bundle = load("a.md", f"---\ntitle: T\npermalink: t\n---\n- [ux] Be brief\n- [注] Ship\n{task}\n")
    assert picked(bundle, "content") == [("Be brief",), ("Ship",), (task,)]


def test_basic_memory_observations_and_relations(load):
    body = """- [x] done #no
- [00:12] a timecode
- plain
  - [idea] Nested #a (why)
- Only a #tag
- "works with" [[Other]]
- needs: [[Third]] (soon)
```
- [fact] fenced
```
See [[Fourth]].
"""
    bundle = load("a.md", f"---\ntitle: Note\npermalink: n\ntags:\n- x, y\n---\n{body}")
    assert picked(bundle, "content", "tags") == [
        ("Nested #a", ("a", "x", "y")),
        ("Only a #tag", ("tag", "x", "y")),
        (
            "- [x] done #no\n- [00:12] a timecode\n- plain\n```\n- [fact] fenced\n```\nSee [[Fourth]].",
            ("x", "y"),
        ),
    ]
    assert [(edge.type, edge.object) for edge in bundle.contents.relations] == [
        ("works with", "other"),
        ("needs", "third"),
        ("links_to", "fourth"),
    ]
    assert picked(load("b.md", "---\ntitle: T\npermalink: t\n---\nProse."), "title", "content") == [
        ("T", "Prose.")
    ]


def test_skillweave_copies_stay_and_the_conflicts_file_does_not_count(write, tmp_path):
    line = '{"ts": "2031-01-01T00:00:00Z", "pipeline": "p", "key": "k", "judge_score": 1, "n": 4}\n'
    write("skillweave-memory.ndjson", line * 2 + '{"ts": "soon", "pipeline": "p"}')
    write("skillweave-memory.conflicts.ndjson", line)
    (bundle,) = read_path(tmp_path)
    first, second, undated = bundle.contents.runs
    assert first.id != second.id
    assert (second.judge_score, second.key, second.data, second.collided) == (1.0, "k", {"n": 4}, False)
    assert (undated.ts.year, undated.data) == (1970, {"ts": "soon"})


@pytest.mark.parametrize("junk", [None, 7, "text", [], [None], {"a": []}])
@pytest.mark.parametrize("name", ["ai-brain-dump", "amem-json", "bikky", "engram", "mem0"])
def test_a_value_of_the_wrong_sort_never_loses_the_memory(samples, tmp_path, name, junk):
    def spoiled(value):
        if isinstance(value, list):
            return [spoiled(item) for item in value]
        if isinstance(value, dict) and value.keys() & {"content", "memory"}:
            return {
                key: inner if key in ("content", "memory", "kind") else junk for key, inner in value.items()
            }
        return {key: spoiled(inner) for key, inner in value.items()} if isinstance(value, dict) else value

    (before,) = read_path(samples / name)
    path = shutil.copy(before.path, tmp_path / "a.json")
    path.write_text(json.dumps(spoiled(json.loads(path.read_text()))))
    (after,) = read_path(path, name)
    assert [(clean_fields(record.fields, IMPORTABLE)["content"],) for record in after.units] == picked(
        before, "content"
    )
