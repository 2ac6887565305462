"""A line of `~/.claude/projects/SLUG/SESSION.jsonl`."""

from datetime import datetime

import msgspec

from brain_tui.transcripts.turns import Part, Result, Turn, accesses_of, commands_of, words_in


class _Block(Part):
    type: str = ""
    id: str = ""
    name: str = ""
    input: msgspec.Raw = msgspec.Raw(b"{}")
    tool_use_id: str = ""
    is_error: bool | None = None
    content: msgspec.Raw = msgspec.Raw(b'""')


class _Message(msgspec.Struct):
    content: str | list[_Block] = ""


class _Relayed(msgspec.Struct):
    message: _Message | None = None


class _Progress(msgspec.Struct):
    message: _Relayed | str | None = None


class _ClaudeLine(msgspec.Struct, rename="camel"):
    type: str
    timestamp: datetime | None = None
    session_id: str = ""
    cwd: str = ""
    git_branch: str | None = None
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    message: _Message | None = None
    data: _Progress | None = None
    custom_title: str = ""
    ai_title: str = ""
    summary: str = ""


_DECODER = msgspec.json.Decoder(_ClaudeLine)


def parse(data: bytes) -> Turn:
    line = _DECODER.decode(data)
    if line.data and isinstance(relayed := line.data.message, _Relayed):  # Some versions relay a subagent's.
        line.type, line.message, line.is_sidechain = "assistant", relayed.message, True
    if line.type not in ("user", "assistant") or not line.message:
        title = line.custom_title or line.ai_title or (line.summary if line.type == "summary" else "")
        return Turn(folder=line.cwd, title=title, is_named=bool(line.custom_title))
    content = line.message.content
    blocks = content if isinstance(content, list) else []
    results = [
        Result(block.tool_use_id, not block.is_error, block.content)
        for block in blocks
        if block.type == "tool_result"
    ]
    is_the_persons = line.type == "user" and not (
        results or line.is_sidechain or line.is_meta or line.is_compact_summary
    )
    calls = [block for block in blocks if block.type == "tool_use"]
    return Turn(
        at=line.timestamp,
        session=line.session_id,
        folder=line.cwd,
        branch="" if line.git_branch == "HEAD" else line.git_branch or "",
        prompt=words_in(content) if is_the_persons else "",
        accesses=[access for call in calls for access in accesses_of(call.name, call.input, call.id)],
        commands=[one for call in calls for one in commands_of(call.name, call.input, call.id)],
        results=results,
    )
