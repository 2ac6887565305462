"""Running the user's own model, and finding the JSON in what it prints. No shell is involved."""

import atexit
import json
import os
import re
import signal
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from brain_tui.model.errors import BrainError, InvalidInput
from brain_tui.repository import executables
from brain_tui.sources.known_places import tool_folder
from brain_tui.text.secrets import redact

_CODEX_FEATURES = (
    "hooks view_image goals sleep_tool multi_agent apps plugins memories"
    " image_generation tool_suggest model_catalog_lookup"
)
_CODEX_SETTINGS = (
    "approval_policy=never web_search=disabled project_doc_max_bytes=0 agents.enabled=false"
    " tools.experimental_request_user_input.enabled=false"
)
PRESETS = {
    "claude": "claude -p --safe-mode --strict-mcp-config --no-session-persistence --permission-mode dontAsk",
    "codex": "codex exec --ephemeral --skip-git-repo-check -s read-only --ignore-rules"
    + "".join(f" --disable {name}" for name in _CODEX_FEATURES.split())
    + "".join(f" -c {setting}" for setting in _CODEX_SETTINGS.split()),
}
"""With no hooks, servers or saved session, as far as each client allows."""
_NO_TOOLS = {"claude": '--tools ""', "codex": "--disable shell_tool --disable unified_exec -"}
_READING_TOOLS = {"claude": "--tools Read,Grep,Glob", "codex": "-"}
_LONGEST_ANSWER, _POLL, _STARTS_TRIED = 2**20, 0.1, 20


def words_of(program: str, *, reads: bool = False) -> list[str]:
    """The command for a preset or a command line. With `reads`, a preset may read and search files."""
    tools = (_READING_TOOLS if reads else _NO_TOOLS).get(program, "")
    try:
        words = executables.words(PRESETS.get(program, program)) + executables.words(tools)
    except ValueError as error:
        raise InvalidInput(f"The command cannot be read: {error}.") from error
    if not words:
        raise InvalidInput(f"Name a program: {', '.join(PRESETS)} or any command.")
    return [*words[:-1], *_without_servers(), words[-1]] if program == "codex" else words


def _without_servers() -> list[str]:
    """Codex's options to turn off each MCP server. It has no switch for all, and refuses unknown names."""
    with suppress(OSError, ValueError):
        settings = tomllib.loads((tool_folder("codex") / "config.toml").read_text(encoding="utf-8"))
        names = (json.dumps(name, ensure_ascii=False) for name in settings.get("mcp_servers", ()))
        return ["-c", "mcp_servers={" + ",".join(f"{name}={{enabled=false}}" for name in names) + "}"]
    return []


def name_of(program: str) -> str:
    return re.sub(r"(?i)\.(?:exe|cmd|bat)$", "", PurePath(words_of(program)[0]).name)


def json_in(answer: str, key: str, opening: str) -> dict[str, Any]:
    """The object with a list under a key, whatever stands around it. `opening` starts the error."""
    starts = [found.start() for found in re.finditer(rf'\{{\s*"{key}"', answer)][::-1]
    starts += [found.start() for found in re.finditer(r'\{\s*"', answer)]
    for start in starts[:_STARTS_TRIED]:
        with suppress(ValueError, RecursionError):
            found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(answer, start)[0]
            if isinstance(found.get(key), list):
                return found
    shown = redact(answer.strip()[:1_000])[0][:200]
    raise BrainError(f'{opening} no JSON with "{key}". It printed: {shown or "nothing"}')


def run(
    program: str, prompt: str, seconds: float, while_waiting: Callable[[], None], code: Path | None = None
) -> str:
    """Run a program, in the folder of any `code`, for its output. `while_waiting` may raise to end it."""
    words = words_of(program, reads=bool(code))
    with (
        TemporaryFile() as given,
        TemporaryFile() as out,
        TemporaryFile() as errors,
        TemporaryDirectory() as empty,
    ):
        given.write(prompt.encode(errors="replace"))
        given.seek(0)
        # In a checkout, a client would load the very files that it is asked about.
        folder = code or (empty if program in PRESETS else None)
        try:
            process = subprocess.Popen(
                executables.command(words),
                stdin=given,
                stdout=out,
                stderr=errors,
                cwd=folder,
                env=os.environ | ({"PWD": str(folder)} if folder else {}),
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise BrainError(
                f"{words[0]} could not be started: {getattr(error, 'strerror', error)}."
            ) from error
        problem = _wait(process, out, seconds, while_waiting)
        if problem or process.returncode:
            said = (_text(errors) or ("" if problem else _text(out))).strip()[-400:]
            raise BrainError(
                f"{words[0]} {problem or f'failed with exit code {process.returncode}'}"
                + (f": {said}" if said else ".")
            )
        return _text(out)


def _wait(
    process: "subprocess.Popen[bytes]", out: IO[bytes], seconds: float, while_waiting: Callable[[], None]
) -> str | None:
    """Wait for a process. Gives the reason if it had to be ended."""

    def end() -> None:
        with suppress(OSError):
            if sys.platform == "win32":  # The client is a child of its `.cmd` shim.
                ending = executables.command(["taskkill", "/F", "/T", "/PID", str(process.pid)])
                subprocess.run(ending, capture_output=True)
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()

    deadline = time.monotonic() + seconds
    atexit.register(end)
    try:
        while os.fstat(out.fileno()).st_size <= _LONGEST_ANSWER:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL)
                return None
            if time.monotonic() > deadline:
                return f"gave no answer in {seconds:g} seconds"
            while_waiting()
        return "printed more than 1 MiB"
    finally:
        atexit.unregister(end)
        if process.returncode is None:
            end()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_LONGEST_ANSWER).decode("utf-8-sig", "replace")
