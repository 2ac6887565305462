import json

import pytest

from brain_tui import Brain
from brain_tui.agents import hooks
from brain_tui.agents.mcp.handlers import Tools


@pytest.fixture
def brain(tmp_path, monkeypatch):
    """On the real clock, which the hooks and servers that share it use."""
    monkeypatch.setenv("BRAIN_PATH", str(tmp_path / "brain"))
    with Brain.open() as opened:
        yield opened


@pytest.fixture
def hook(brain):
    """A hook in this process. Keywords are the fields of the client's JSON."""

    def call(event, *flags, **payload):
        return hooks.respond(["hook", event, *flags], json.dumps(payload).encode())

    return call


@pytest.fixture
def tool(brain):
    """One client's tools, without the transport."""
    tools = Tools(brain.acting(interface="mcp"))
    return lambda name, /, **arguments: tools.call("claude-code", name, arguments)


@pytest.fixture
def damaged(brain):
    brain.remember("The staging database is called marigold.")
    brain.compact()
    for path in brain.path.glob("snapshot*"):
        path.write_bytes(path.read_bytes()[:60])
    return brain.path
