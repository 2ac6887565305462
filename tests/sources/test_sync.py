import pytest

from brain_tui.model.errors import NotFound
from brain_tui.sources.recognising import detect_folder, read_path
from brain_tui.sources.registry import folder_format

CLAUDE, WICKED, OURS = map(folder_format, ("claude-memory", "wicked-brain", "markdown"))
HAND_WRITTEN = """---
# Filled in by the agent
Tier: working   # for now
custom: a: b
type: gotcha
contains: [one, two]
entities:
  teams: [core]
  systems: [db]
indexed_at: 2031-02-03
---

Old text.

"""


@pytest.mark.parametrize("name", ["claude-memory", "wicked-brain"])
def test_a_sample_parses_as_it_reads_and_is_never_rewritten(samples, stored, name):
    format, folder = detect_folder(samples / name)
    layout = folder_format(format)
    assert (format, folder.name, layout.project_of(folder)) == (name, "memory", "shop-api")
    for file, expected in zip(layout.list_files(folder), read_path(folder)[0].units, strict=True):
        data = (folder / file).read_bytes()
        record = layout.parse(folder, file, data)
        assert record.key == expected.key
        guessed = {"tags": ("guess",), "tier": "working"} if name == "claude-memory" else {}
        assert layout.render(stored(record).but(status="approved", **guessed), data) == data


def test_only_one_syncable_store_is_detected(samples, tmp_path):
    assert [detect_folder(path) for path in (samples, samples / "ai-brain", tmp_path, tmp_path / "no")] == [
        None
    ] * 4


def test_listing_leaves_out_links_and_fails_loudly(write, tmp_path):
    for name in ("a.md", "sub/b.md", "MEMORY.md", "README.md", ".git/c.md", "d.txt"):
        write(name, "text")
    (tmp_path / "link.md").symlink_to(tmp_path / "a.md")
    assert {name: status.st_size for name, status in CLAUDE.list_files(tmp_path).items()} == {
        "a.md": 4,
        "sub/b.md": 4,
    }
    with pytest.raises(NotFound):
        CLAUDE.list_files(tmp_path / "gone")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_edit_keeps_everything_else(stored, tmp_path, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    one = stored(WICKED.parse(tmp_path, "a.md", saved(HAND_WRITTEN)))
    edited = one.but(tier="semantic", tags=("three",), entities=("api",), content="New\ntext.")
    expected = (
        HAND_WRITTEN.replace("working", "semantic").replace("one, two", '"three"').replace("db", '"api"')
    )
    assert WICKED.render(edited, saved(HAND_WRITTEN)) == saved(expected.replace("Old text", "New\ntext"))


def test_claude_edits_go_where_that_generation_keeps_them(stored, tmp_path):
    third = b"---\nname: a-slug\ndescription: Old\nmetadata:\n  type: user\n  node_type: memory\n---\nText"
    one = stored(CLAUDE.parse(tmp_path, "a.md", third)).but(title="New", type="correction")
    assert CLAUDE.render(one, third) == third.replace(b"Old", b"New").replace(b"user", b"feedback")
    first = stored(CLAUDE.parse(tmp_path, "a.md", b"Plain.\n"))
    assert CLAUDE.render(first.but(content="Edited.", title="Edited."), b"Plain.\n") == b"Edited.\n"


def test_a_file_added_by_hand_gets_its_header_when_reviewed(stored, tmp_path):
    data = b"Use tabs.\n"
    record = OURS.parse(tmp_path, "note.md", data)
    assert (record.id, record.fields) == (None, {"content": "Use tabs."})
    assert OURS.render(stored(record).but(tags=("guess",)), data) == data
    approved = stored(record).but(status="approved", tags=("guess",))
    assert OURS.render(approved, data) == OURS.render(approved, None)


def test_our_keys_come_and_go_and_a_stranger_stays(memory, stored, tmp_path):
    data = OURS.render(memory(project="shop"), None).replace(b"tier:", b"owner: ada # ask\ntier:")
    one = stored(OURS.parse(tmp_path, "a.md", data))
    assert one.metadata == {"owner": "ada"}
    assert OURS.render(one, data) == data
    edited = one.but(project=None, scope="work", metadata=one.metadata | {"n": 1})
    assert OURS.render(edited, data) == data.replace(b"project: shop", b'scope: work\nmetadata: {"n": 1}')
