"""The `brain` command. Commands only parse, call `Brain` and print."""

import sys

_TAKES_VALUE = ("--brain", "--session", "--agent")


def main() -> None:
    arguments = sys.argv[1:]
    if _subcommand(arguments) == "hook" and "--help" not in arguments:
        # Before click, whose exit code for wrong usage would make a client drop the user's prompt.
        from brain_tui.agents.hooks import run

        run(arguments)
        return
    from brain_tui.cli.root import run_command

    sys.exit(run_command(arguments))


def _subcommand(arguments: list[str]) -> str | None:
    earlier = ["", *arguments]
    words = (word for word, before in zip(arguments, earlier, strict=False) if before not in _TAKES_VALUE)
    return next((word for word in words if not word.startswith("-")), None)
