"""A line of `~/.gemini/tmp/NAME/chats/session-TIME-ID.jsonl`. A message is written again as it grows."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec

from brain_tui.transcripts.turns import Part, Result, Turn, accesses_of, commands_of, words_in

_EXIT_CODE = re.compile(r"^Exit Code: [1-9]", re.MULTILINE)
_WRAPPING = re.compile(
    r"^(?:</?untrusted_context>|(?:Exit Code|Process Group PGID|Command|Directory): .*)\n?|^Output: ",
    re.MULTILINE,
)


class _Answer(msgspec.Struct):
    output: Any = ""
    error: Any = ""


class _Response(msgspec.Struct):
    response: _Answer = msgspec.field(default_factory=_Answer)


class _ResultPart(msgspec.Struct, rename="camel"):
    function_response: _Response = msgspec.field(default_factory=_Response)


class _ToolCall(msgspec.Struct):
    id: str = ""
    result: msgspec.Raw = msgspec.Raw(b"[]")
    name: str = ""
    args: msgspec.Raw = msgspec.Raw(b"{}")
    status: str = "success"


class _Update(msgspec.Struct):
    summary: str = ""


class _GeminiLine(msgspec.Struct, rename="camel"):
    session_id: str = ""
    start_time: datetime | None = None
    kind: str = ""
    type: str = ""
    timestamp: datetime | None = None
    content: str | list[Part] | None = None
    display_content: str | list[Part] | None = None
    tool_calls: list[_ToolCall] = []
    update: _Update | None = msgspec.field(default=None, name="$set")


_DECODER = msgspec.json.Decoder(_GeminiLine)


def parse(data: bytes) -> Turn:
    line = _DECODER.decode(data)
    done = (call for call in line.tool_calls if call.status == "success")
    ended = [call for call in line.tool_calls if call.status in ("success", "error")]
    commands = {one: call for call in ended for one in commands_of(call.name, call.args, call.id)}
    return Turn(
        at=line.timestamp or line.start_time,
        session=line.session_id,
        prompt=words_in(line.display_content or line.content) if line.type == "user" else "",
        title=line.update.summary if line.update else "",
        is_of_subagent=line.kind == "subagent",
        accesses=[access for call in done for access in accesses_of(call.name, call.args)],
        commands=list(commands),
        results=list(map(_result_of, commands.values())),
    )


def _result_of(call: _ToolCall) -> Result:
    """A call's result. The exit code is checked too, as Gemini reports a failed command as a success."""
    text = ""
    with suppress(msgspec.DecodeError):
        answers = (
            one.function_response.response for one in msgspec.json.decode(call.result, type=list[_ResultPart])
        )
        text = "\n".join(str(one.output or one.error) for one in answers)
    return Result(call.id, call.status == "success" and not _EXIT_CODE.search(text), _WRAPPING.sub("", text))
