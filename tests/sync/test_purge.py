"""A purge erases, or names, every place that holds a text."""

import pytest

from brain_tui import StoreError
from brain_tui.store import journal
from tests.helpers import files_holding
from tests.sync.checkouts import claude_folder, note, one, repository, write_all

DEAL = "The zebracorn acquisition closes in March."
OTHER = "- [Logs](logs.md) — kept for a year\n"


@pytest.fixture
def followed(brain, home, tmp_path):
    """Follows a project whose index has this line, and gives its folder of notes."""

    def follow(line=f"- [Deal](deal.md) — {DEAL}"):
        shop = repository(
            tmp_path / "shop", {"CLAUDE.md": "- Use tabs.\n- The quagga vault opens at dawn.\n"}
        )
        files = {
            "deal.md": note("deal", DEAL),
            "logs.md": note("logs", "Kept."),
            "MEMORY.md": f"{line}\n{OTHER}",
        }
        folder = write_all(claude_folder(home, shop), files)
        brain.sync.follow(shop)
        return folder

    return follow


def the_note(brain):
    return next(memory.id for memory in brain.list("zebracorn") if not memory.line)


@pytest.mark.parametrize(
    "line", ["- [Deal](deal.md) — {}", "- **Deal**: [deal](deal.md) — {}", "- `deal.md`: {}", "- [[deal]] {}"]
)
def test_its_index_line_goes_whatever_its_shape(brain, followed, line):
    folder = followed(line.format(DEAL))
    assert len(brain.purge(the_note(brain)).notes) == 1
    assert (folder / "MEMORY.md").read_text() == OTHER
    assert files_holding(folder, "zebracorn") + files_holding(brain.path, "zebracorn") == []


def test_a_rule_that_only_points_at_the_note_stays(brain, followed):
    folder = followed(line := "- Always ask legal before emailing outside counsel, see [this](deal.md).")
    brain.purge(the_note(brain))
    assert line in (folder / "MEMORY.md").read_text()


@pytest.mark.parametrize("name", ["deal (conflicted copy).md", "deal.md.bak", ".deal.md.swp", "logs.md"])
def test_any_other_file_that_holds_it_is_named(brain, followed, name):
    (path := followed() / name).write_text("> " + DEAL.upper().replace(" IN ", "\n> in "))
    first = min((one for one in brain.list("zebracorn") if not one.line), key=lambda one: one.created)
    assert str(path) in brain.purge(first.id).notes[-1] and path.exists()


@pytest.mark.parametrize("before", ["nothing", "forget", "edit"])
def test_a_passage_leaves_its_document_and_what_is_kept_of_that(brain, followed, tmp_path, before):
    followed()
    name = one(brain, "quagga").id
    {"nothing": str, "forget": brain.forget, "edit": lambda id: brain.edit(id, content="Shut.")}[before](name)
    brain.purge(name)
    assert (tmp_path / "shop/CLAUDE.md").read_text() == "- Use tabs.\n"
    assert files_holding(brain.path, "quagga") == []


def test_the_file_that_it_was_imported_from_is_named(brain, tmp_path):
    (path := tmp_path / "list.txt").write_text(DEAL)
    brain.import_(path)
    assert str(path) in brain.purge(query="zebracorn").notes[-1]


@pytest.mark.parametrize("can_be_redone", [True, False])
def test_a_memory_whose_creation_was_undone_is_reached(brain, cli, can_be_redone):
    brain.remember(DEAL)
    brain.undo()
    if not can_be_redone:
        brain.remember("Use tabs.")
    assert cli("purge", "--query", "walrus", "--dry-run", "--json").json["changed"] == []
    assert len(cli("purge", "--query", "zebracorn", "--yes", "--json").json["changed"]) == can_be_redone
    assert files_holding(brain.path, "zebracorn") == []


def test_a_purge_that_fails_has_changed_no_file(brain, followed, tmp_path, monkeypatch):
    files = [*followed().iterdir(), tmp_path / "shop/CLAUDE.md"]
    before, ids = [path.read_bytes() for path in files], (the_note(brain), one(brain, "quagga").id)

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched, pytest.raises(StoreError):
        patched.setattr(journal, "append", full)
        brain.purge(*ids)
    brain.sync.run()
    assert [path.read_bytes() for path in files] == before and all(brain.show(name).in_use for name in ids)
