import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.sources import registry
from brain_tui.sources.recognising import read_path
from brain_tui.sources.units import Contents

TOPIC = "---\nname: A title\ntype: user\n---\nThe text."


def contents(bundle):
    return [record.fields["content"] for record in bundle.units]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.md", b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        ("a.jsonl", bytes(range(128, 256)), "not text"),
        ("a.jsonl", b"\xff\xfe\x00\x01\x02", "not text"),
        ("a.jsonl", " \n", "empty"),
        ("a.log", "id,text\n1,hello\n", "Known formats: ai-brain, .*wicked-brain"),
        ("a.json", '{"name": "app"}', "no known format"),
        ("a.json", '{\n"memories": [\n{"content": "a"} {"content": "b"}]}', "not valid JSON.*line 3"),
        ("a.json", '// Saved by hand\n{\n"memories": []}', "not valid JSON.*line 1"),
        ("a.json", "[" * 100_000, "32 levels"),
        ("a.json", "[" * 33 + "]" * 33, "32 levels"),
        ("a.jsonl", '{"content": "a", "metadata": ' + '{"a": ' * 40 + "1" + "}" * 41, "32 levels"),
        ("a.md", "---\na: &a [x]\nb: [*a]\n---\nText", "aliases"),
        ("a.md", "---\ntype: fact\n---\n", "cannot be empty"),
        ("a.db", b"SQLite format 3\0" + b"x" * 200, "SQLite"),
        ("a.json", '{"format": "brain-tui", "version": 2}', "version '2'.*Upgrade"),
    ],
    ids=range(15),
)
def test_refusals_are_one_line_that_names_the_file(write, name, data, message):
    with pytest.raises(InvalidInput, match=f"{name}: .*{message}") as caught:
        read_path(write(name, data))
    assert "\n" not in str(caught.value)


def test_missing_oversized_and_misnamed(write, tmp_path):
    with pytest.raises(NotFound, match="does not exist"):
        read_path(tmp_path / "nothing")
    with pytest.raises(InvalidInput, match="no known format"):
        read_path(tmp_path)
    path = write("a.jsonl", '{"content": "a"}')
    with pytest.raises(InvalidInput, match="'xlsx' is unknown"):
        read_path(path, "xlsx")
    with pytest.raises(InvalidInput, match="not in the format bikky"):
        read_path(path, "bikky")
    os.truncate(path, 256 * 2**20 + 1)
    with pytest.raises(InvalidInput, match="256 MiB"):
        read_path(path)


def test_a_bad_line_costs_only_itself(load):
    odd = '{"Content": "café", "TYPE": "banana", "x": 1}'
    bundle = load(
        "a.jsonl", "\n".join(["oops", odd, "", "[1]", '{"title": "t"}', '{"content": "b"},', '{"con'])
    )
    assert bundle.units[0].fields == {"content": "café", "metadata": {"source_type": "banana", "x": 1}}
    assert contents(bundle) == ["café", "b"]
    assert [where.rpartition(":")[2] for where, _ in bundle.skipped] == ["1", "4", "5", "7"]


def test_a_bad_file_costs_only_itself(write, tmp_path):
    write("memory/good.md", TOPIC)
    write("memory/binary.md", b"\0\1\2")
    write("memory/empty.md", "")
    write("memory/merge.md", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n")
    write("lines/a.jsonl", '{"content": "a"}')
    write("lines/b.jsonl", b"\0\1\2")
    skipped = {
        bundle.format: [Path(where).name for where, _ in bundle.skipped] for bundle in read_path(tmp_path)
    }
    assert skipped == {"claude-memory": ["binary.md", "empty.md", "merge.md"], "jsonl": ["b.jsonl"]}


def test_search_passes_over_loops_environments_and_transcripts(write, tmp_path):
    write(".hidden/a.jsonl", '{"content": "a"}')
    write("env/pyvenv.cfg", "")
    write("env/b.jsonl", '{"content": "b"}')
    write("chat.jsonl", '{"role": "user", "content": "hi"}\n' * 2)
    write("todos.json", [{"content": "Fix it", "status": "pending", "activeForm": "Fixing it"}])
    (tmp_path / ".hidden" / "loop").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to(tmp_path / "self")
    assert [contents(bundle) for bundle in read_path(tmp_path)] == [["a"]]


def test_old_code_page_is_read_with_a_warning(load):
    bundle = load("a.jsonl", '{"content": "The café opens at nine"}'.encode("cp1252"))
    assert contents(bundle) == ["The café opens at nine"]
    assert "Windows-1252" in bundle.warnings[0]


def test_cut_json_keeps_whole_records(samples, load):
    text = (samples / "amem-json" / "amem-export.json").read_text()
    bundle = load("cut.json", text[: text.index("Background jobs") + 5] + "\n\n... (truncated)")
    assert (bundle.format, len(bundle.units)) == ("amem-json", 3)
    assert "cut short" in bundle.warnings[0]
    assert "3 of 10" in bundle.warnings[1]


def test_live_database_is_seen_and_left_alone(samples, tmp_path):
    path = shutil.copy(samples / "amem" / "memory.db", tmp_path / "memory.db")
    with closing(sqlite3.connect(path)) as live:
        live.execute("PRAGMA journal_mode = WAL")
        live.execute("UPDATE memories SET content = 'Just now', valid_until = 1798186545999 WHERE rowid = 1")
        live.commit()
        before = {file: file.read_bytes() for file in tmp_path.iterdir()}
        fields = read_path(tmp_path)[0].units[0].fields
        assert (fields["content"], fields["state"]) == ("Just now", "expired")
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_an_export_keeps_its_keys_wherever_it_is_saved(memory, load):
    memories = [memory(id=f"bcdfghj{letter}") for letter in "bcdf"]
    data = registry.writer("jsonl").render(Contents(memories=memories))
    for name in ("one.jsonl", "two.jsonl"):
        assert [(record.key, record.id) for record in load(name, data).units] == [
            (f"bcdfghj{letter}",) * 2 for letter in "bcdf"
        ]


def test_cjk_survives_any_json_spelling(load):
    text = "本番環境は東京リージョンにデプロイする。"
    lines = "\n".join(json.dumps({"content": text}, ensure_ascii=escaped) for escaped in (True, False))
    assert contents(load("a.jsonl", lines)) == [text, text]


def test_a_colon_in_a_value_imports_with_a_warning(load):
    bundle = load(
        "a.md", "---\nname: deploy-style\ndescription: Deploy: use blue-green\ntype: project\n---\nText"
    )
    assert bundle.units[0].fields["title"] == "Deploy: use blue-green"
    assert bundle.warnings == [f"{bundle.path}: Not valid YAML, so read as plain text: description."]


def test_a_second_frontmatter_block_loses_no_field(load):
    text = "\ufeff---\nid: 1\nname: First\n---\n\n---\nname: Real\ntype: feedback\n---\nText\n"
    fields = load("a.md", text.replace("\n", "\r\n")).units[0].fields
    assert (fields["content"], fields["title"], fields["type"]) == ("Text", "Real", "correction")
    assert fields["metadata"] == {"id": "1", "earlier_name": "First", "source_type": "feedback"}


def test_dates_and_numbers_in_text_fields_stay_text(load):
    fields = load("a.md", "---\nname: 2031-02-03\ntype: user\ntags: [no, 1.10]\n---\nText").units[0].fields
    assert (fields["title"], fields["tags"]) == ("2031-02-03", ("no", "1.10"))


@pytest.mark.parametrize("typed", ["2031-03-01T23:30:00-08:00", "2031-03-02 07:30", "2 March 2031 07:30"])
def test_times_become_utc(load, typed):
    fields = load("a.md", f"---\nTier: working\nTTL_Days: 1\nindexed_at: {typed}\n---\nText").units[0].fields
    assert (fields["created"], fields["ttl_days"]) == (datetime(2031, 3, 2, 7, 30, tzinfo=UTC), 1)


def test_an_invalid_value_moves_to_metadata_and_is_named(write):
    path = write("a.md", "---\ntier: core\ntype: musing\ncontains: [a]\nindexed_at: 01/02/2031\n---\nText")
    os.utime(path, (1_900_000_000, 1_900_000_000))
    (bundle,) = read_path(path)
    assert bundle.units[0].fields == {
        "content": "Text",
        "tags": ("a",),
        "created": datetime.fromtimestamp(1_900_000_000, UTC),
        "metadata": {"source_type": "musing", "source_tier": "core", "source_created": "01/02/2031"},
    }
    assert "day or month first" in bundle.warnings[1]


def test_long_index_dead_link_and_unlisted_file_are_flagged(write, tmp_path):
    lines = [f"- [Topic](topic-{number}.md) — hook" for number in range(213)]
    for name in (*(f"topic-{number}" for number in range(213)), "unlisted"):
        write(f"memory/{name}.md", TOPIC)
    index = write("memory/MEMORY.md", "\n".join([*lines, "- [Gone](gone.md)", "- An old-style memory"]))
    (bundle,) = read_path(tmp_path, "claude-code")
    assert (len(bundle.units), contents(bundle)[-1]) == (216, "An old-style memory")
    assert contents(bundle)[-2] == "[Gone](gone.md)"
    assert bundle.warnings == [
        f"{index} has 215 lines; Claude Code loads only the first 200.",
        f"{index} has a dead link to gone.md.",
        f"{index.parent / 'unlisted.md'} is not listed in MEMORY.md.",
    ]


def test_claude_project_is_the_checkout_that_gives_the_slug(write, tmp_path):
    checkout = write("my code/Shop_API.v2/file", "").parent
    write("my/code/file", "")
    slug = "".join(letter if letter.isalnum() else "-" for letter in str(checkout))
    (bundle,) = read_path(write(f"projects/{slug}/memory/plain.md", "No frontmatter.").parent)
    assert bundle.units[0].fields["project"] == "shop_api.v2"
    assert not any("guess" in warning for warning in bundle.warnings)


def test_discover_finds_the_usual_places(brain, samples, home, write, tmp_path, monkeypatch):
    for name in ("BASIC_MEMORY_HOME", "MEMORY_FILE_PATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    assert brain.discover() == []
    shutil.copytree(samples / "claude-memory", home / ".claude")
    shutil.copytree(samples / "wicked-brain", home / ".wicked-brain")
    shutil.copytree(samples / "basic-memory", home / "basic-memory")
    shutil.copytree(samples / "skillweave" / ".context", tmp_path / ".context")
    write("moved/topic.md", TOPIC)
    write(".claude/settings.json", {"autoMemoryDirectory": str(tmp_path / "moved")})
    write("AGENTS.md", "- One\n- Two")
    write("CLAUDE.md", b"\0")
    monkeypatch.setenv("AMEM_DIR", str(samples / "amem"))
    assert [(found.format, found.count, found.syncable) for found in brain.discover()] == [
        ("claude-memory", 8, True),
        ("claude-memory", 1, True),
        ("claude-md", 2, True),
        ("wicked-brain", 9, True),
        ("amem", 10, False),
        ("basic-memory", 9, False),
        ("skillweave", 0, False),
    ]
    assert brain.discover()[-1].runs == 10


def test_importing_the_registry_loads_no_format():
    heavy = {"yaml", "sqlite3", "brain_tui.sources.source"}
    code = f"import sys, brain_tui.sources.registry; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
