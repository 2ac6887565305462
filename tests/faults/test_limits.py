"""Input made to exhaust memory, and what a crash may print."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from brain_tui import Brain
from brain_tui.model.errors import InvalidInput
from tests.helpers import run_brain
from tests.store.tools import files, fill, on_disk, text

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
CAP = 240 * 1024 * 1024
"""Less than an input file may be, so one that is too large must be refused unread."""


def capped(*arguments, **options):
    import resource

    return run_brain(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)), **options
    )


def note(header):
    return f"---\nname: trap\n{header}\n---\nA note.\n"


LAUGHS = "\n".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12))
MERGES = "\n".join(f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}], k{n}: 1}}" for n in range(1, 40))
TRAPS = {
    "laughs.md": (note(f"a0: &a0 [ha]\n{LAUGHS}"), "YAML aliases"),
    "merges.md": (note(f"a0: &a0 {{k: 1}}\n{MERGES}"), "YAML aliases"),
    "deep.md": (note("a: " + "[" * 50_000 + "]" * 50_000), "32 levels"),
    "deep.json": ("[" * 200_000 + "]" * 200_000, "32 levels"),
    "deep.jsonl": ('{"content": "A note.", "metadata": ' + '{"a":' * 40 + "1" + "}" * 41 + "\n", "32 levels"),
    "long.jsonl": (json.dumps({"content": "word " * 60_000}) + "\n", "256 KiB"),
    "huge.jsonl": (None, "256 MiB"),
}


@linux_only
@pytest.mark.parametrize("name", TRAPS)
def test_import_refuses_and_names_the_limit(tmp_path, name):
    content, limit = TRAPS[name]
    with (tmp_path / name).open("w") as file:
        file.write(content) if content else file.truncate(256 * 1024 * 1024 + 1)
    result = capped("--brain", tmp_path / "brain", "import", tmp_path / name)
    assert limit in result.stdout + result.stderr
    assert len(result.stdout + result.stderr) < 600
    assert on_disk(tmp_path / "brain")["memories"] == []


@linux_only
def test_remember_refuses_endless_input(tmp_path):
    with (tmp_path / "endless").open("w+b") as endless:
        endless.truncate(2 * CAP)
        result = capped("--brain", tmp_path / "brain", "remember", "-", stdin=endless)
    assert (result.returncode, result.stderr) == (1, "Error: Standard input is over the limit of 256 KiB.\n")
    assert not (tmp_path / "brain").exists()


@linux_only
@pytest.mark.parametrize(("command", "code"), [(["hook", "start"], 0), (["hook", "prompt"], 0), (["mcp"], 1)])
def test_a_clients_endless_input_is_refused(tmp_path, command, code):
    with Path("/dev/zero").open("rb") as endless:
        result = run_brain("--brain", tmp_path / "brain", *command, stdin=endless, timeout=60)
    assert result.returncode == code and "16 MiB" in result.stderr
    assert not (tmp_path / "brain").exists()


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    "fields",
    [
        {"content": "x" * (256 * 1024 + 1)},
        {"metadata": nested(40)},
        {"confidence": float("nan")},
        {"importance": 2**70},
        {"ttl_days": 2**70},
    ],
    ids=lambda fields: next(iter(fields)),
)
def test_a_value_that_could_not_be_read_back_is_refused(brain, fields):
    fill(brain, 1)
    stored = files(brain.path)
    with pytest.raises(InvalidInput):
        brain.remember(**{"content": text(), **fields})
    assert files(brain.path) == stored


@pytest.mark.parametrize(
    "fields",
    [
        {"content": "Half a pair \ud83d is here."},
        {"tags": ["\udc80"]},
        {"metadata": {"big": 2**70, "nan": float("nan"), "\ud83d": 1}},
        {"metadata": {1: b"bytes", "set": {1}}},
    ],
    ids=["surrogate", "tag", "numbers", "not json"],
)
def test_an_odd_value_cannot_poison_the_store(brain, fields):
    fill(brain, 1)
    try:
        brain.remember(**{"content": text(), **fields})
        expected = 2
    except InvalidInput:
        expected = 1
    brain.compact()
    with Brain.open(brain.path) as again:
        assert (again.doctor().ok, len(again.list())) == (True, expected)


CRASH = """
from brain_tui.cli import main
from brain_tui.store.table import Records

def crash(self, documents):
    raise ValueError(b"".join(documents))

Records._decode_each = crash
main()
"""


@pytest.mark.parametrize("command", [["list"], ["remember", "The vault is behind the painting, upstairs."]])
def test_a_crash_prints_no_memory_text(brain, command):
    brain.remember("The vault is behind the painting.")
    stored = files(brain.path)
    result = subprocess.run(
        [sys.executable, "-c", CRASH, "--brain", brain.path, *command], capture_output=True, encoding="utf-8"
    )
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith("Error: brain-tui met a bug (ValueError in brain_tui.")
    assert "vault" not in result.stderr
    assert files(brain.path) == stored
