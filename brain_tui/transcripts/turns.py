"""What one line of any client's transcript says."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from brain_tui.text.own_words import own_words

_READERS = ("Read", "read_file")
_WRITERS = ("Write", "Edit", "MultiEdit", "write_file", "replace")
_SHELLS = ("Bash", "run_shell_command", "shell", "shell_command", "exec_command")
_PRINTING = re.compile(r"(?<![\w-])(?:cat|head|tail|bat|nl|sed -n|Get-Content) ([^|;&<>\n]*)")
_MARKDOWN = re.compile(r"""(?<!\S)(?:"([^"]+\.md)"|'([^']+\.md)'|(\S+\.md)(?!\S))""")
_SERENA = re.compile(r"(?:^|_)(read|write|edit)_memory$")


class Access(NamedTuple):
    """A tool call that read or wrote a file."""

    path: str
    written: str | None = None
    """The text that was written, or None for a read."""
    replaced: str = ""
    call: str = ""
    """The call's id, if its result comes on a later line."""


class Command(NamedTuple):
    """A command line that an agent gave to a shell."""

    call: str
    line: str


class Result(NamedTuple):
    """How a call ended."""

    call: str
    has_worked: bool
    printed: str | msgspec.Raw = ""
    """A text, or the JSON of a text or of parts. Most results are never looked at, so it is not decoded."""
    goes_on_as: str = ""
    """If the command is still running, the call under which the rest of its output comes."""

    @property
    def output(self) -> str:
        if isinstance(self.printed, str):
            return self.printed
        with suppress(ValueError):
            content = _CONTENT.decode(self.printed)
            return content if isinstance(content, str) else "\n".join(part.text for part in content)
        return ""


class Turn(msgspec.Struct, kw_only=True, gc=False):
    at: datetime | None = None
    session: str = ""
    folder: str = ""
    branch: str = ""
    prompt: str = ""
    """The person's own words."""
    title: str = ""
    is_named: bool = False
    """The person chose the title."""
    is_of_subagent: bool = False
    """The transcript is a subagent's, so its prompts were not written by a person."""
    accesses: Sequence[Access] = ()
    commands: Sequence[Command] = ()
    continues: Sequence[tuple[str, str]] = ()
    """Calls that wait for a running command, each with the name that this goes on as."""
    results: Sequence[Result] = ()
    """The results of calls on this line or an earlier one."""


class Part(msgspec.Struct, gc=False):
    text: str = ""


_CONTENT = msgspec.json.Decoder(str | list[Part])


def words_in(content: str | Sequence[Part] | None) -> str:
    texts = [content] if isinstance(content, str) else [part.text for part in content or ()]
    return "\n".join(filter(None, map(own_words, texts)))


def accesses_of(tool: str, arguments: bytes | msgspec.Raw, call: str = "") -> Iterator[Access]:
    """The files that a call writes, and the Markdown files that it reads. `arguments` is JSON."""
    serena = _SERENA.search(tool)
    if not serena and b".md" not in bytes(arguments) and tool not in _WRITERS:
        return
    with suppress(msgspec.DecodeError):
        given = msgspec.json.decode(arguments, type=dict[str, Any])
        path = _text(given, "file_path", "absolute_path")
        if serena and (name := _text(given, "memory_name", "memory_file_name")):
            written = None if serena[1] == "read" else _text(given, "content", "repl")
            yield Access(f".serena/memories/{name.removesuffix('.md')}.md", written, call=call)
        elif tool in _READERS and path:
            yield Access(path, call=call)
        elif tool in _WRITERS and path:
            edits = given.get("edits")
            for edit in edits if isinstance(edits, list) else [given]:
                if isinstance(edit, dict):
                    yield Access(path, _text(edit, "content", "new_string"), _text(edit, "old_string"), call)
        elif tool in _SHELLS:
            yield from printed_by(given.get("command") or given.get("cmd"), call)


def commands_of(tool: str, arguments: bytes | msgspec.Raw, call: str) -> list[Command]:
    if tool in _SHELLS:
        with suppress(msgspec.DecodeError):
            given = msgspec.json.decode(arguments, type=dict[str, Any])
            return [Command(call, line_of(given.get("command") or given.get("cmd") or ""))]
    return []


def line_of(command: object) -> str:
    """A command line, from a text or from the words that start a shell with one."""
    if not isinstance(command, list):
        return str(command)
    is_wrapped = len(command) > 2 and str(command[-2]).lower() in ("-c", "-lc", "-command")
    return str(command[-1]) if is_wrapped else " ".join(map(str, command))


def printed_by(command: object, call: str = "") -> Iterator[Access]:
    for operands in _PRINTING.findall(line_of(command)):
        yield from (Access("".join(names), call=call) for names in _MARKDOWN.findall(operands[:2_000]))


def _text(given: dict[str, Any], *names: str) -> str:
    return next((value for value in map(given.get, names) if isinstance(value, str)), "")
