import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from brain_tui import Brain, BrainError, InvalidInput
from brain_tui.model import vocabulary as words
from brain_tui.model.plain import plain
from tests.helpers import SAMPLES, Clock, items_of, texts, write_jsonl


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_a_sample_imports_as_expected_and_only_once(brain, name):
    expected = json.loads((SAMPLES / name / "expected.json").read_text())
    report, memories, status = brain.import_(SAMPLES / name), brain.list("is:any"), brain.status()
    meant = sum(not link.auto for memory in memories for link in memory.links)
    found = {
        "memories": len(memories),
        "sessions": status["sessions"],
        "identities": sum(map(bool, brain.identity().values())),
        "relations": report.relations + meant,
        "runs": status["runs"],
        "inactive": sum(memory.state not in ("active", "expired") for memory in memories),
        "versions": sum(len(brain.history(memory.id)) - 1 for memory in memories),
        "conflicts": len(brain.runs.conflicts()),
    }
    assert found == {count: expected.get(count, 0) for count in found}
    assert (report.imported, report.skipped) == (len(memories), [])
    for check in expected["spot_checks"]:
        (memory,) = [memory for memory in memories if check["content_contains"] in memory.content]
        assert check["type"] in (None, memory.metadata.get("source_type", memory.type))
        assert set(check["tags_include"]) <= set(memory.tags)
    before, again = brain.revision(), brain.import_(SAMPLES / name)
    assert (again.imported, again.updated, again.unchanged) == (0, 0, len(memories))
    assert brain.revision() == before


def test_import_keeps_every_record_as_a_candidate_with_no_default_ttl(brain, tmp_path):
    rows = [
        "Watch out for the proxy",
        "Watch out for the proxy",
        {"content": "Dana owns billing", "mood": "ok"},
    ]
    brain.import_(write_jsonl(tmp_path / "m.jsonl", rows), project="Shop")
    assert [(m.status, m.ttl_days, m.project) for m in brain.list()] == [("candidate", None, "shop")] * 3
    assert texts(brain.list("meta.mood:ok source:m.jsonl")) == ["Dana owns billing"]
    assert len(items_of(brain, "duplicate")) == 1
    brain.undo()
    assert brain.list("is:any") == brain.review() == []


def test_a_dry_run_writes_nothing(brain):
    assert brain.import_(SAMPLES / "ai-brain", dry_run=True).imported == 10
    assert not brain.path.exists()


def test_a_bad_record_or_file_is_named_and_the_rest_come_in(brain, tmp_path):
    rows = ["The cache is Redis", {"importance": 9}]
    report = brain.import_(write_jsonl(tmp_path / "m.jsonl", rows))
    assert report.imported == 1 and "no content" in report.skipped[0]["reason"]
    brain.export(tmp_path / "notes", format="markdown")
    next((tmp_path / "notes").rglob("the-cache*.md")).with_name("bad.md").write_bytes(b"\x89PNG\0\0\xff\0\1")
    with Brain.open(tmp_path / "other") as other:
        report = other.import_(tmp_path / "notes")
    assert report.imported == 1 and "bad.md" in report.skipped[0]["where"]


def test_a_file_over_the_limit_is_refused(brain, tmp_path):
    with write_jsonl(tmp_path / "m.jsonl", ["The cache is Redis"]).open("r+b") as file:
        file.truncate(256 * 1024 * 1024 + 1)
    with pytest.raises(BrainError, match="256 MiB"):
        brain.import_(tmp_path / "m.jsonl")


def test_export_takes_a_query_and_stays_out_of_the_brain(brain):
    brain.remember("The cache is Redis", project="shop")
    brain.remember("Dana owns billing")
    assert (
        json.loads(brain.export(format="jsonl", query="project:shop").text)["content"] == "The cache is Redis"
    )
    with pytest.raises(InvalidInput, match="own folder"):
        brain.export(brain.path / "out.json")


AWKWARD = [
    "---",
    "\n",
    ": ",
    '"',
    "'",
    "東京",
    "\u2028",
    "#",
    "[/]",
    "no",
    "1.10",
    " ",
    "\t",
    "\\",
    "é",
    "cache",
]
TEXT = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join)
FIELDS = st.fixed_dictionaries(
    {"content": st.tuples(TEXT, TEXT).map("word".join)},
    optional={
        **dict.fromkeys(("title", "project", "branch", "tags", "entities", "people"), TEXT),
        "scope": st.sampled_from(["global", "project:shop", "work:"]),
        "type": st.sampled_from(words.TYPES),
        "tier": st.sampled_from(words.TIERS),
        "status": st.sampled_from(words.STATUSES),
        "importance": st.integers(1, 10),
        "confidence": st.sampled_from([0, 0.35, 1]),
        "ttl_days": st.sampled_from([None, 1, 400]),
        "metadata": st.dictionaries(
            st.sampled_from(["a", "b c", "type"]), TEXT | st.integers(0, 3), max_size=2
        ),
    },
)
# Where a copy came from is new, and Markdown is shared between machines, so it holds nothing per machine.
PROVENANCE = {"source", "source_format", "imported"}
USE = {"frequency", "reinforced", "recalls", "recall_sessions", "recalled", "updated"}


@pytest.mark.parametrize(
    ("format", "differ"), [("json", set()), ("jsonl", PROVENANCE), ("markdown", PROVENANCE | USE)]
)
@settings(max_examples=25, phases=[Phase.generate])
@given(
    st.lists(
        st.tuples(FIELDS, st.sampled_from(["forget", "archive", "approve", "edit"]), FIELDS),
        min_size=1,
        max_size=3,
    )
)
def test_export_then_import_is_the_identity(tmp_path_factory, format, differ, entries):
    folder, clock = tmp_path_factory.mktemp("trip"), Clock()

    def held(brain):
        shapes = plain(sorted(brain.list("is:any"), key=lambda memory: memory.id))
        for shape in shapes if format == "markdown" else ():
            shape.update(confirmed=shape["ttl_days"] and shape["confirmed"], links=[])
        return {(s["id"], name): s[name] for s in shapes for name in s.keys() - differ}

    with Brain.open(folder / "a", clock=clock) as one, Brain.open(folder / "b", clock=clock) as other:
        for fields, verb, edits in entries:
            name = one.remember(**fields).memory_id
            getattr(one, verb)(name, **(edits if verb == "edit" else {}))
        one.export(folder / "out", format=format)
        assert other.import_(folder / "out", format=format).skipped == []
        assert held(other) == held(one)


def test_a_json_backup_gives_back_everything(brain, bot, tmp_path, clock):
    for name in ("ai-brain", "amem", "skillweave"):
        brain.import_(SAMPLES / name)
    brain.remember("Always run migrations before deploying.")
    bot.remember("Never run migrations before deploying.")
    brain.recall("migrations")
    brain.resolve(items_of(brain, "duplicate")[0].id, "dismiss")
    brain.purge(brain.remember("The zanzibar vault opens at dawn").memory_id)
    brain.export(tmp_path / "backup.json")

    def held(brain):
        tables = json.loads(brain.export().text).items()
        return {name: sorted(map(json.dumps, rows)) for name, rows in tables if isinstance(rows, list)}

    with Brain.open(tmp_path / "other", clock=clock) as other:
        other.import_(tmp_path / "backup.json")
        assert held(other) == held(brain)
        assert {item.id for item in other.review()} == {item.id for item in brain.review()}


def test_an_export_to_a_folder_below_a_tilde_is_markdown(brain, home):
    brain.remember("Invoices go out on Mondays")
    (home / "notes").mkdir()
    assert brain.export("~/notes").format == "markdown"
    assert len(list((home / "notes").rglob("*.md"))) == 1
