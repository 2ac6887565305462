"""The demo's transcripts, in Claude Code's format, and the lesson that is learned from them."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from brain_tui.curation.core import Core, quietly
from brain_tui.curation.review import lessons
from brain_tui.demo.shop import load
from brain_tui.model.bookkeeping import Followed
from brain_tui.sync import transcripts
from brain_tui.sync.transcripts import tracing
from brain_tui.transcripts import Transcript


def learn(core: Core, owner: Followed, now: datetime) -> None:
    written = []
    for number, session in enumerate(load("sessions")["sessions"], 1):
        began, name = now - timedelta(days=session["days_ago"]), f"5e55104{number}"
        about = {"sessionId": name, "cwd": owner.id, "gitBranch": "main"}
        lines = (
            about
            | {"type": who, "timestamp": str(began + timedelta(minutes=2 * at)), "message": {"content": said}}
            for at, (who, said) in enumerate(_turns(session))
        )
        path = Path(owner.id).with_name(f"{name}.jsonl")
        size = path.write_bytes("".join(f"{json.dumps(line)}\n" for line in lines).encode())
        written.append(Transcript("claude-code", str(path), size, 0))
    transcripts.read(core, written, [owner], quietly)
    lessons.learn(core, owner, tracing.sessions_in(core, owner, transcripts.marks(core), quietly))


def _turns(session: dict[str, Any]) -> Iterator[tuple[str, object]]:
    yield "user", session["prompt"]
    calls = [("Edit", {"file_path": session["edits"]}, "")]
    calls += (("Bash", {"command": line}, error) for line, error in session["commands"])
    for call, (tool, given, error) in enumerate(calls):
        yield "assistant", [{"type": "tool_use", "id": str(call), "name": tool, "input": given}]
        yield (
            "user",
            [{"type": "tool_result", "tool_use_id": str(call), "is_error": bool(error), "content": error}],
        )
