"""What differs on Windows and macOS, with the platform or the file system's rule passed in."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from brain_tui.curation.review.programs import words_of
from brain_tui.repository import executables
from brain_tui.sources import files, walking
from brain_tui.tui import own_editor
from tests.sync.checkouts import repository


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(executables, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("PATHEXT", ".EXE;.CMD")


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return str(path)


def on_path(monkeypatch, *folders):
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\tools\judge.exe run", [r"C:\tools\judge.exe", "run"]),
        (r'"C:\Program Files\Ed\ed.exe" --wait', [r"C:\Program Files\Ed\ed.exe", "--wait"]),
        (r"C:\Users\O'Neil\ed.exe #1", [r"C:\Users\O'Neil\ed.exe", "#1"]),
    ],
)
def test_a_windows_path_keeps_its_backslashes(windows, monkeypatch, line, words):
    monkeypatch.setenv("VISUAL", line)
    assert words_of(line) == own_editor.command(Path("a.md"), None)[:-1] == words


def test_a_preset_keeps_its_empty_argument_on_windows(windows):
    assert words_of("claude")[-2:] == ["--tools", ""]


def test_the_path_of_a_program_needs_no_quotes(home):
    assert executables.words(path := program(home / "My Tools/ed")) == [path]


def test_a_checkout_supplies_no_program(windows, home, monkeypatch):
    monkeypatch.chdir(top := repository(home / "shop", {"README.md": "Shop\n"}))
    for name in ("git.exe", "bin/git.exe"):
        program(top / name)
    on_path(monkeypatch, "", ".", top, top / "bin", home / "tools")
    assert executables.find("git") is None
    installed = program(home / "tools/git.exe")
    assert executables.find("git") == executables.find("git.exe") == installed


def test_a_shim_starts_but_gets_nothing_that_cmd_would_run(windows, home, monkeypatch):
    program(home / "npm/codex")  # npm puts a shell script beside each shim.
    shim = program(home / "npm/codex.cmd")
    on_path(monkeypatch, home / "npm")
    assert executables.command(["codex", "exec", "a b"]) == [shim, "exec", "a b"]
    with pytest.raises(OSError, match="batch file, which would take '&'"):
        executables.command(["codex", "a&calc.md"])


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that tells case")
@pytest.mark.parametrize("ignores_case", [True, False])
def test_a_name_in_another_case_counts_where_a_client_would_open_it(brain, home, monkeypatch, ignores_case):
    monkeypatch.chdir(top := repository(home / "shop", {"claude.md": "- Use tabs.\n"}))

    def folded(call):
        return lambda path, *more: call(top / "claude.md" if Path(path) == top / "CLAUDE.md" else path, *more)

    if ignores_case:
        monkeypatch.setattr(walking.os.path, "lexists", folded(os.path.lexists))
        monkeypatch.setattr(files, "load", folded(files.load))
    brain.sync.follow(top)
    assert [Path(one.source).name for one in brain.list()] == ["claude.md"] * ignores_case
    loaded = brain.context(client="claude-code").files
    assert [Path(one.path).name for one in loaded] == ["claude.md"] * ignores_case
