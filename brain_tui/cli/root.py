"""The command group, and opening the UI. A command's module loads only when it is called."""

import io
import os
import sys
import threading
from contextlib import suppress
from importlib import import_module

import click

from brain_tui import __version__
from brain_tui.cli import output
from brain_tui.cli.invocation import Invocation, command, shared_options
from brain_tui.model.errors import BrainError

_SECTIONS = {
    "Every day": "audit verify project review resolve context recall remember forget undo",
    "Memories": "list show history entity compare",
    "Curate": "edit approve check reject archive restore promote demote move split purge relate unrelate"
    " clear redo scan consolidate",
    "Sessions": "session start stop briefing identity runs",
    "Files": "sync import export dump",
    "Agents": "connect mcp hook",
    "Upkeep": "status health doctor models demo",
}
_COMMANDS = {
    "agents": "connect mcp hook",
    "audit": "audit",
    "editing": "edit approve check reject forget archive restore promote demote move split purge relate"
    " unrelate clear undo redo",
    "memories": "remember recall list show history entity compare",
    "review": "review scan resolve consolidate",
    "root": "demo",
    "runs": "runs",
    "sessions": "session start stop context briefing identity",
    "sync": "project sync",
    "transfer": "import export dump",
    "upkeep": "status health doctor models",
    "verify": "verify",
}
_MODULES = {name: module for module, names in _COMMANDS.items() for name in names.split()}


class Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return " ".join(_SECTIONS.values()).split()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"brain_tui.cli.{_MODULES[cmd_name]}")).values()
        return next(one for one in members if isinstance(one, click.Command) and one.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names.split()}
            with formatter.section(title):
                formatter.write_dl(
                    [(name, one.get_short_help_str(70)) for name, one in commands.items() if one]
                )


@click.group(
    "brain",
    cls=Root,
    invoke_without_command=True,
    params=shared_options(hidden=False),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="brain-tui")
@click.pass_context
def root(context: click.Context) -> None:
    """Browse, prune and approve the memories of AI coding agents.

    With no command, opens the terminal UI. These options go before or after any command.
    """
    if context.invoked_subcommand is None:
        _open_ui(context.ensure_object(Invocation))


def run_command(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows has the local code page, which cannot hold most text.
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="replace")
    try:
        code = root.main(arguments, prog_name="brain", standalone_mode=False, obj=Invocation())
        sys.stdout.flush()
        return code if isinstance(code, int) else 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        output.warn(f"Error: {error.format_message()}")
        output.warn(f"See `{error.ctx.command_path if error.ctx else 'brain'} --help`.")
        return 2
    except BrainError as error:
        output.warn(f"Error: {error}")
    except (click.Abort, KeyboardInterrupt):
        output.warn("Stopped.")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        from brain_tui.model.errors import describe_crash

        output.warn(f"Error: {describe_crash(error)}")
    return 1


def _need_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise BrainError("The UI needs a terminal. `brain --help` lists the commands that do not.")


def _open_ui(run: Invocation) -> None:
    _need_terminal()
    brain = run.open("tui")

    def read() -> None:
        with suppress(Exception):  # The UI reads it again, and names the cause.
            brain.revision()

    threading.Thread(target=read, daemon=True).start()  # The disk works while Textual loads.
    from brain_tui.tui.app import run_app

    run_app(brain)


@command()
def demo(run: Invocation) -> None:
    """Open the UI on a throwaway brain with a realistic, messy history."""
    _need_terminal()
    from brain_tui.demo import last_visit, throwaway_brain
    from brain_tui.tui.app import run_app

    with throwaway_brain() as brain:
        run_app(brain, last_visit(brain))
