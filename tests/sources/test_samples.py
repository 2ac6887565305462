import json
import shutil
from pathlib import Path

import pytest

from brain_tui.model.fields import IMPORTABLE, check_subtype, clean_fields
from brain_tui.sources.recognising import read_path
from brain_tui.sources.registry import BY_NAME, READABLE

NAMES = sorted(path.name for path in (Path(__file__).parent.parent / "data" / "samples").iterdir())


def snapshot(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


@pytest.mark.parametrize("name", NAMES)
def test_sample_gives_what_is_expected(samples, name):
    expected = json.loads((samples / name / "expected.json").read_text())
    (bundle,) = read_path(samples / name)
    contents = bundle.contents
    memories = [clean_fields(record.fields, IMPORTABLE) for record in bundle.units]
    found = {
        "memories": len({record.key for record in bundle.units}),
        "sessions": len(contents.sessions),
        "identities": len(contents.identities),
        "relations": len(contents.relations) + sum(len(record.links) for record in bundle.units),
        "runs": len({run.id for run in contents.runs}),
        "inactive": sum(fields.get("state", "active") != "active" for fields in memories),
        "versions": sum(len(record.versions) for record in bundle.units),
    }
    assert found == {count: expected.get(count, 0) for count in found}
    assert bundle.format == name.removesuffix("-ui")
    assert bundle.skipped == []
    assert len(bundle.warnings) == (name == "claude-memory")
    assert all(session.ended for session in contents.sessions)
    for fields in memories:
        check_subtype(fields.get("kind", "fact"), fields.get("subtype"))
    for check in expected["spot_checks"]:
        (fields,) = [fields for fields in memories if check["content_contains"] in fields["content"]]
        assert fields.get("metadata", {}).get("source_type", fields.get("type")) == check["type"]
        assert set(check["tags_include"]) <= set(fields.get("tags", ()))


@pytest.mark.parametrize("name", NAMES)
def test_reading_repeats_and_changes_nothing(samples, tmp_path, name):
    folder = shutil.copytree(samples / name, tmp_path / name)
    before = snapshot(folder)
    (bundle,) = read_path(folder)
    assert read_path(folder, bundle.format) == read_path(Path(bundle.path)) == [bundle]
    assert snapshot(folder) == before


def test_a_folder_above_finds_every_store(samples):
    formats = sorted(bundle.format for bundle in read_path(samples))
    assert formats == sorted(name.removesuffix("-ui") for name in NAMES)
    by_content = {name for name in READABLE if not BY_NAME[name].by_place}
    assert by_content - set(formats) == {"json", "jsonl", "markdown", "amem-mirror", "csv", "tsv", "text"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_samples_saved_on_windows_read_the_same(samples, tmp_path, encoding):
    def texts():
        return [
            (
                [record.fields | {"created": 0} for record in bundle.units],
                bundle.contents.runs,
                bundle.contents.sessions,
            )
            for bundle in read_path(folder)
        ]

    folder = shutil.copytree(samples, tmp_path / "samples")
    before = texts()
    for path in folder.rglob("*"):
        if path.is_file() and path.suffix != ".db":
            path.write_bytes(
                ("\r\n" + path.read_text("utf-8").replace("\n", "\r\n") + "\r\n").encode(encoding)
            )
    assert texts() == before


def test_sessions_join_their_memories(samples):
    for name in ("ai-brain", "engram"):
        (bundle,) = read_path(samples / name)
        assert {record.fields["session"] for record in bundle.units} == {
            s.id for s in bundle.contents.sessions
        }
    assert set(read_path(samples / "ai-brain-dump")[0].contents.sessions) == set(
        read_path(samples / "ai-brain")[0].contents.sessions
    )
