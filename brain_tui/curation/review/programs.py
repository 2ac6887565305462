"""Running the program that gives a second opinion. No shell is involved."""

import atexit
import os
import shlex
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from brain_tui.model.errors import BrainError, InvalidInput

_CODEX_FEATURES = (
    "hooks shell_tool unified_exec view_image goals sleep_tool multi_agent apps plugins memories"
    " image_generation tool_suggest model_catalog_lookup"
)
_CODEX_SETTINGS = (
    "web_search=disabled project_doc_max_bytes=0 agents.enabled=false"
    " tools.experimental_request_user_input.enabled=false"
)
PRESETS = {
    "claude": "claude -p --safe-mode --tools '' --strict-mcp-config --no-session-persistence",
    "codex": "codex exec --ephemeral --skip-git-repo-check -s read-only"
    + "".join(f" --disable {name}" for name in _CODEX_FEATURES.split())
    + "".join(f" -c {setting}" for setting in _CODEX_SETTINGS.split())
    + " -",
}
"""With no tools or hooks, as far as each client allows."""
_LONGEST_ANSWER, _POLL = 2**20, 0.1


def words_of(program: str) -> list[str]:
    try:
        words = shlex.split(PRESETS.get(program, program))
    except ValueError as error:
        raise InvalidInput(f"The command cannot be read: {error}.") from error
    if not words:
        raise InvalidInput(f"Name a program: {', '.join(PRESETS)} or any command.")
    return words


def run(program: str, prompt: str, seconds: float, while_waiting: Callable[[], None]) -> str:
    """What it prints. `while_waiting` may raise, which ends the program."""
    words = words_of(program)
    with (
        TemporaryFile() as given,
        TemporaryFile() as out,
        TemporaryFile() as errors,
        TemporaryDirectory() as empty,
    ):
        given.write(prompt.encode(errors="replace"))
        given.seek(0)
        # In a checkout, a client would load the very files that it is asked about.
        folder = empty if program in PRESETS else None
        try:
            process = subprocess.Popen(
                words, stdin=given, stdout=out, stderr=errors, cwd=folder, start_new_session=True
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
    """Why it was ended, if it was."""

    def end() -> None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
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
