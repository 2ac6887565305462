"""What the hooks and the MCP server both know of a client: its name, events, folder and session."""

import os
from pathlib import Path

from brain_tui.brain import Brain
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.records import Session
from brain_tui.model.vocabulary import CLIENTS

_USUAL_EVENTS = {"start": "SessionStart", "prompt": "UserPromptSubmit", "end": "SessionEnd"}
EVENTS = {
    "claude-code": _USUAL_EVENTS,
    "codex": _USUAL_EVENTS,
    "gemini": _USUAL_EVENTS | {"prompt": "BeforeAgent"},
    "cursor": {"start": "sessionStart", "prompt": "beforeSubmitPrompt", "end": "sessionEnd"},
}
"""For each client, its name for each of our hooks."""
MAX_MESSAGE = 16 * 2**20
"""The most that a client may send to a hook, or to the server in one message."""
PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR"


def agent_name(announced: str) -> str:
    """One name for a client, whether it comes by hook (`codex`) or over MCP (`codex-mcp-client`)."""
    name = "-".join("".join(c if c.isalnum() or c == "." else " " for c in announced.lower()).split())[:60]
    return next((client for client in CLIENTS if f"{name}-".startswith(f"{client}-")), name or "agent")


def open_session(brain: Brain, session_id: str | None) -> Session | None:
    """The open session with exactly this id, or with no id the calling agent's own.

    The core would also take a prefix of an id, or another agent's session in the project.
    """
    try:
        session = brain.acting(session=session_id).current_session()
    except (NotFound, InvalidInput):
        return None
    if not session or session.ended:
        return None
    return session if (session.id == session_id if session_id else session.agent == brain.agent) else None


def project_folder() -> Path | None:
    """The folder that the client was started in, if it says."""
    named = os.environ.get(PROJECT_VARIABLE, "")
    # With no workspace open, Cursor passes its placeholder on as it is.
    return Path(named) if named and not named.startswith("${") else None
