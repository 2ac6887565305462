"""Start-up time is mostly imports, so each command is held to what it needs."""

import subprocess
import sys

import pytest

HEAVY = {"textual", "mcp", "rich", "yaml", "numpy", "onnxruntime", "asyncio", "pydantic", "brain_tui.sources"}


def loaded_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True
    )
    return {
        line.rpartition("|")[2].strip() for line in done.stderr.splitlines() if line.startswith("import time")
    }


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        (["recall", "standup", "--json"], {"brain_tui.text.judge", "rapidfuzz"}),
        (["list"], {"brain_tui.text.judge", "rapidfuzz"}),
        (["status"], {"brain_tui.text.judge", "rapidfuzz"}),
        (["remember", "The logo needs padding."], set()),
        (["--version"], {"tinydb", "sqlite3"}),
    ],
)
def test_a_command_loads_only_what_it_needs(brain, command, unneeded):
    brain.remember("Standup is short.")
    brain.prepare_search()
    loaded = loaded_by("-m", "brain_tui", "--brain", brain.path, *command)
    assert "click" in loaded
    assert loaded & (HEAVY | unneeded) == ({"brain_tui.sources"} if command[0] == "remember" else set())


def test_the_library_loads_no_front_end():
    loaded = loaded_by("-c", "from brain_tui import Brain")
    assert "tinydb" in loaded
    assert loaded & (HEAVY | {"click"}) == set()


def test_remembering_loads_sync_only_if_a_file_has_to_change(brain, tmp_path):
    (file := tmp_path / "CLAUDE.md").write_text("- The port is 8080.\n")
    brain.sync.add(file, project="shop")
    remember = ("-m", "brain_tui", "--brain", brain.path, "remember", "--project", "shop")
    assert "brain_tui.sync.acting" not in loaded_by(*remember, "The logo needs padding.")
    (port,) = brain.list("port")
    assert "brain_tui.sync.acting" in loaded_by(*remember, "The port is 9090.", "--supersedes", port.id)
    assert "8080" not in file.read_text() and len(brain.list("9090")) == 1
