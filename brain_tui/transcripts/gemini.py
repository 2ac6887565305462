"""A line of `~/.gemini/tmp/NAME/chats/session-TIME-ID.jsonl`. A message is written again as it grows."""

from datetime import datetime

import msgspec

from brain_tui.transcripts.turns import Part, Turn, accesses_of, words_in


class _ToolCall(msgspec.Struct):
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
    return Turn(
        at=line.timestamp or line.start_time,
        session=line.session_id,
        prompt=words_in(line.display_content or line.content) if line.type == "user" else "",
        title=line.update.summary if line.update else "",
        is_of_subagent=line.kind == "subagent",
        accesses=[access for call in done for access in accesses_of(call.name, call.args)],
    )
