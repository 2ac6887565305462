"""A line of `~/.codex/sessions/YYYY/MM/DD/rollout-TIME-SESSION.jsonl`."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec

from brain_tui.transcripts.turns import (
    Access,
    Command,
    Part,
    Result,
    Turn,
    accesses_of,
    commands_of,
    line_of,
    printed_by,
    words_in,
)

_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update) File: (.+)$", re.MULTILINE)
_ENDING = re.compile(
    r"^(?:(?:Process exited with code|Exit code:) (-?\d+)|Process running with session ID (\d+))",
    re.MULTILINE,
)
_SESSION = re.compile(r'"session_id": ?(\d+)')


class _Change(msgspec.Struct):
    content: str = ""
    unified_diff: str = ""


class _Git(msgspec.Struct):
    branch: str | None = None


class _Item(msgspec.Struct):
    id: str = ""
    aggregated_output: str | None = None
    exit_code: int | None = None
    type: str = ""
    status: str = "completed"
    content: str | list[Part] | None = None
    command: Any = None
    changes: dict[str, _Change] = {}
    tool: str = ""
    arguments: msgspec.Raw = msgspec.Raw(b"{}")


class _Payload(msgspec.Struct):
    type: str = ""
    id: str | None = None
    session_id: str | None = None
    cwd: str = ""
    git: _Git | None = None
    source: Any = None
    thread_name: str | None = None
    item: _Item | None = None
    # Rollouts from before `item_completed` have only these.
    message: str = ""
    name: str = ""
    arguments: Any = None
    input: str = ""
    call_id: str | None = None
    output: Any = None


class _CodexLine(msgspec.Struct):
    type: str
    timestamp: datetime
    payload: _Payload


_DECODER = msgspec.json.Decoder(_CodexLine)


def parse(data: bytes) -> Turn:
    line = _DECODER.decode(data)
    payload, turn = line.payload, Turn(at=line.timestamp, folder=line.payload.cwd)
    if line.type == "session_meta":
        turn.is_of_subagent = isinstance(payload.source, dict) and "subagent" in payload.source
        turn.session = (turn.is_of_subagent and payload.session_id) or payload.id or ""
        turn.branch = (payload.git and payload.git.branch) or ""
    elif payload.thread_name:
        turn.title, turn.is_named = payload.thread_name, True
    elif payload.type == "user_message":
        turn.prompt = words_in(payload.message)
    elif payload.type == "item_completed" and (item := payload.item):
        turn.prompt = words_in(item.content) if item.type == "UserMessage" else ""
        turn.accesses = list(_done_by(item)) if item.status == "completed" else ()
        if item.command and item.exit_code is not None:
            turn.commands = [Command(item.id, line_of(item.command))]
            turn.results = [Result(item.id, not item.exit_code, item.aggregated_output or "")]
    elif payload.type == "function_call_output" and isinstance(payload.output, str):
        turn.results = [_result_of(payload.call_id or "", payload.output)]
    elif payload.name == "write_stdin":
        turn.continues = [(payload.call_id or "", name) for name in _SESSION.findall(str(payload.arguments))]
    elif payload.name == "apply_patch":
        parts = _PATCHED_FILE.split(payload.input)
        turn.accesses = list(map(_patched, parts[1::2], parts[2::2]))
    elif payload.type == "function_call" and isinstance(payload.arguments, str):
        turn.accesses = list(accesses_of(payload.name, payload.arguments.encode()))
        turn.commands = commands_of(payload.name, payload.arguments.encode(), payload.call_id or "")
    return turn


def _result_of(call: str, text: str) -> Result:
    """A call's result. Above the output, Codex puts the exit code or the id of a running process."""
    head, _, output = text.partition("\nOutput:\n")
    ending = _ENDING.search(head[:500])
    return Result(call, not (ending and int(ending[1] or 0)), output, (ending and ending[2]) or "")


def _done_by(item: _Item) -> Iterator[Access]:
    if item.command:
        yield from printed_by(item.command)
    if item.tool:
        yield from accesses_of(item.tool, item.arguments)
    for path, change in item.changes.items():
        yield _patched(path, change.unified_diff) if change.unified_diff else Access(path, change.content)


def _patched(path: str, diff: str) -> Access:
    lines = diff.split("\n")
    added, removed = ("\n".join(line[1:] for line in lines if line[:1] == sign) for sign in "+-")
    return Access(path, added, removed)
