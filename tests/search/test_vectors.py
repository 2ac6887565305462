import os

import pytest

from brain_tui import Brain
from brain_tui.config import Config
from tests.helpers import files_holding, items_of

PET, BILLS = "The office dog sleeps under the desk", "Invoices go out on Mondays"


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    if os.environ.get("REQUIRE_MODEL") != "1":
        pytest.skip("set REQUIRE_MODEL=1 to fetch the embedding model")
    folder = tmp_path_factory.mktemp("model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", str(folder / "hub"))
        with Brain.open(folder / "brain", config=Config(model=str(folder / "files"))) as brain:
            return brain.download_model()


@pytest.fixture
def semantic(model, configured):
    return configured(f"[semantic]\nmodel = '{model}'")


def test_recall_finds_a_meaning_with_no_shared_word(semantic):
    name = semantic.remember(PET).memory_id
    semantic.remember(BILLS)
    assert semantic.status()["mode"] == "semantic"
    assert [hit.memory.id for hit in semantic.recall("puppy napping")] == [name]
    semantic.reject(name)
    assert semantic.recall("puppy napping") == []


def test_a_paraphrase_is_queued_and_never_merged(semantic):
    semantic.remember("The build fails when the disk is full")
    assert semantic.remember("Compilation breaks once the disk runs out of space").action == "new"
    assert len(items_of(semantic, "duplicate")) == 1


def test_vectors_follow_other_writers_and_are_disposable(semantic):
    name = semantic.remember(BILLS).memory_id
    assert semantic.recall("puppy napping") == []
    with Brain.open(semantic.path, config=Config(semantic=False)) as other:
        other.edit(name, content=PET)
    (semantic.path / "index.sqlite").unlink()
    assert [hit.memory.content for hit in semantic.recall("puppy napping")] == [PET]
    semantic.purge(name)
    assert semantic.recall("puppy napping") == files_holding(semantic.path, "sleeps") == []


@pytest.mark.parametrize("toml", ["", "enabled = false", "model = '~/missing'", "model = '~/broken'"])
def test_words_alone_work_without_a_model(configured, home, toml):
    (home / "broken").mkdir()
    for name in ("model.onnx", "tokenizer.json"):
        (home / "broken" / name).write_text("nonsense")
    brain = configured(f"[semantic]\n{toml}")
    brain.remember(PET)
    assert [hit.memory.content for hit in brain.recall("dog")] == [PET]
    assert brain.status()["mode"] == "lexical" and brain.status()["mode_note"]
