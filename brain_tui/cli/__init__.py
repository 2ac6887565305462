"""The `brain` command. Commands only parse, call `Brain` and print."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

_TAKES_VALUE = ("--brain", "--session", "--agent")


def main() -> None:
    # It would walk every record again and again. The UI and the MCP server turn it back on.
    gc.disable()
    arguments = sys.argv[1:]
    if _subcommand(arguments) == "hook" and "--help" not in arguments:
        # Before click, whose exit code for wrong usage would make a client drop the user's prompt.
        from brain_tui.agents.hooks import run

        run(arguments)
        _leave(0)
    from brain_tui.cli.root import run_command

    _leave(run_command(arguments))


def _leave(code: int) -> NoReturn:
    """Exit without freeing objects, which would only keep the caller waiting. Every write is on the disk."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
    os._exit(code)


def _subcommand(arguments: list[str]) -> str | None:
    earlier = ["", *arguments]
    words = (word for word, before in zip(arguments, earlier, strict=False) if before not in _TAKES_VALUE)
    return next((word for word in words if not word.startswith("-")), None)
