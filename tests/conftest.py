import json
import os
from functools import partialmethod
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from brain_tui import Brain
from brain_tui.cli.root import run_command
from tests.helpers import Clock

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in (one for one in items if "snap_compare" in one.fixturenames):
        item.add_marker("picture")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets an empty home, so none can touch real settings or memories."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(
            (
                "BRAIN_",
                "XDG_",
                "CLAUDE_",
                "CODEX_",
                "GEMINI_",
                "HERMES_",
                "WICKED_",
                "AMEM_",
                "ENGRAM_",
                "NO_COLOR",
            )
        ):
            monkeypatch.delenv(name)
    # platformdirs asks Windows itself for its folders, unless the last of these is set.
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))
    (folder / "workspace").mkdir()
    monkeypatch.chdir(folder / "workspace")
    return folder


@pytest.fixture(autouse=True)
def files_on_windows(monkeypatch):
    """On Windows too, a test's file is UTF-8 with the line ends that the test gives it."""
    if os.name == "nt":
        read = Path.read_text
        monkeypatch.setattr(
            Path, "read_text", lambda path, encoding="utf-8", errors=None: read(path, encoding, errors)
        )
        monkeypatch.setattr(Path, "write_text", partialmethod(Path.write_text, encoding="utf-8", newline=""))


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def brain(tmp_path, clock):
    with Brain.open(tmp_path / "brain", clock=clock) as opened:
        yield opened


@pytest.fixture
def bot(brain):
    """An agent on the same brain. Its project is `workspace`, after the working folder."""
    return brain.acting(agent="bot")


@pytest.fixture
def configured(home, tmp_path, clock, monkeypatch):
    """Writes a config file and opens the brain with it."""

    def open_with(toml):
        (home / "config.toml").write_text(toml, encoding="utf-8")
        monkeypatch.setenv("BRAIN_CONFIG", str(home / "config.toml"))
        return Brain.open(tmp_path / "brain", clock=clock)

    return open_with


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(tmp_path, capsys, monkeypatch):
    """The command line in this process, on the same folder as `brain`."""
    monkeypatch.setenv("BRAIN_PATH", str(tmp_path / "brain"))

    def call(*arguments):
        code = run_command(list(map(str, arguments)))
        return Outcome(code, *capsys.readouterr())

    return call
