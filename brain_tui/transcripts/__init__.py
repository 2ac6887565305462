"""The transcripts that Claude Code, Codex and Gemini CLI keep of their sessions. They are only read."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain_tui.repository.naming import main_checkout_of
from brain_tui.sources.known_places import tool_folder
from brain_tui.sources.walking import Walker
from brain_tui.transcripts import claude_code, codex, gemini
from brain_tui.transcripts.turns import Turn

LONGEST_LINE = 8 * 2**20
"""The longest line that is parsed, in bytes. A longer one holds a picture or a tool's output."""


class Client(NamedTuple):
    tool: str
    patterns: tuple[str, ...]
    """Globs for the transcripts, below the tool's folder. Those of subagents come last."""
    parse: Callable[[bytes], Turn]


CLIENTS = {
    "claude-code": Client(
        "claude", ("projects/*/*.jsonl", "projects/*/*/subagents/**/*.jsonl"), claude_code.parse
    ),
    "codex": Client(
        "codex", ("sessions/**/rollout-*.jsonl", "archived_sessions/**/rollout-*.jsonl"), codex.parse
    ),
    "gemini": Client("gemini", ("tmp/*/chats/session-*.jsonl", "tmp/*/chats/*/*.jsonl"), gemini.parse),
}


class Transcript(NamedTuple):
    client: str
    path: str
    size: int
    modified: int


def listed() -> Iterator[Transcript]:
    walker = Walker()
    for name, client in CLIENTS.items():
        for path in (
            one for pattern in client.patterns for one in walker.glob(tool_folder(client.tool), pattern)
        ):
            with suppress(OSError):
                status = path.stat()
                yield Transcript(name, str(path), status.st_size, status.st_mtime_ns)


def read_turns(client: str, path: str, start: int, end: int) -> Iterator[tuple[int, int, Turn]]:
    """Each line that parses between two byte offsets, as its start, its end and its turn."""
    parse = CLIENTS[client].parse
    with suppress(OSError), Path(path).open("rb", buffering=2**20) as file:
        file.seek(start)
        while start < end and (line := file.readline(min(LONGEST_LINE, end - start))):
            try:
                turn = parse(line)
            except (ValueError, RecursionError):
                pass
            else:
                yield start, start + len(line), turn
            start += len(line)


def turn_at(client: str, path: str, start: int) -> Turn | None:
    """The turn at a byte offset of a transcript. None if no line that parses starts there."""
    with suppress(OSError, ValueError, RecursionError), Path(path).open("rb") as file:
        file.seek(start)
        return CLIENTS[client].parse(file.readline(LONGEST_LINE))
    return None


def folder_of(transcript: Transcript) -> str:
    """Where the session began. Empty if the transcript does not say yet."""
    client, path, size, _ = transcript
    if client == "gemini":
        chats = next(folder for folder in Path(path).parents if folder.name == "chats")
        return Walker().text(chats.with_name(".project_root")).strip()
    return next((turn.folder for _, _, turn in read_turns(client, path, 0, size) if turn.folder), "")


def checkout_at(folder: str) -> Path | None:
    """The main checkout around the folder that a transcript names, which may be any text."""
    return main_checkout_of(Path(folder)) if Path(folder).is_absolute() and "\0" not in folder else None
