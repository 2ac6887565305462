"""The options that every command takes, and what a command needs to do its work."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import click

from brain_tui.cli import output
from brain_tui.model.caching import cached_property
from brain_tui.model.errors import BrainError, InvalidInput
from brain_tui.text.literal import one_line

if TYPE_CHECKING:
    from brain_tui.brain import Brain
    from brain_tui.model.results import Changed, FileChange


@dataclass
class Invocation:
    where: str | None = None
    session: str | None = None
    agent: str | None = None
    json: bool = False
    yes: bool = False

    @cached_property
    def brain(self) -> Brain:
        return self.open("cli")

    def open(self, interface: str) -> Brain:
        from brain_tui.brain import Brain

        agent = self.agent or os.environ.get("BRAIN_AGENT")
        session = self.session or os.environ.get("BRAIN_SESSION")
        brain = Brain.open(self.where, agent=agent, session=session, interface=interface)
        if interface != "tui":  # The UI shows them itself.
            for problem in brain.config.problems:
                output.warn(problem)
        return brain

    def answer(self, shape: object, for_people: str | Callable[[], None]) -> None:
        if self.json:
            output.write_json(shape)
        elif isinstance(for_people, str):
            output.say(for_people)
        else:
            for_people()

    def report(self, result: Changed) -> None:
        listed = result.changed if result.dry_run else []
        lines = [*listed, *_lines_of(result.diffs), f"{result.message}.", *result.notes]
        self.answer(result, "\n".join(lines))

    def agreed(self, step: Callable[[], Changed]) -> Changed:
        """Take a step. One that would change much of the synced files first shows their lines, and asks."""
        from brain_tui.model.results import Unconfirmed

        if not self.yes:
            try:
                with self.brain.asking():
                    return step()
            except Unconfirmed as unconfirmed:
                for line in _lines_of(unconfirmed.changes):
                    output.warn(line)
                self.confirm(f"{unconfirmed} Go ahead?")
        return step()

    def confirm(self, question: str) -> None:
        if self.yes:
            return
        if not (sys.stdin and sys.stdin.isatty()):
            raise BrainError(f"{question} There is no terminal to ask in; add --yes to go ahead.")
        if not click.confirm(one_line(question), err=True):
            raise BrainError("Nothing was changed.")


def _lines_of(changes: Sequence[FileChange]) -> list[str]:
    return [line for change in changes for line in (f"{change.summary}:", *change.marked_lines)]


def _keep(context: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        setattr(context.ensure_object(Invocation), str(option.name), value)


def shared_options(*, hidden: bool) -> list[click.Parameter]:
    def option(*names: str, **settings: Any) -> click.Option:
        return click.Option(names, expose_value=False, callback=_keep, hidden=hidden, **settings)

    return [
        option("--brain", "where", metavar="PATH|NAME", help="The brain to use (BRAIN_PATH)."),
        option("--json", is_flag=True, help="Print one JSON object and nothing else."),
        option("--session", metavar="ID", help="The session to act in (BRAIN_SESSION)."),
        option("--agent", metavar="NAME", help="Act as this agent, not as a person (BRAIN_AGENT)."),
        option("--yes", is_flag=True, help="Go ahead without asking."),
    ]


class Command(click.Command):
    """A command that accepts the shared options, and whose function is given the `Invocation` first."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += shared_options(hidden=True)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Read "- Use tabs" as text and not as an option, by prefixing a newline that the core drops."""
        options = (one for one in self.params if isinstance(one, click.Option) and not one.is_flag)
        before_a_value = {"--", *(name for option in options for name in option.opts)}
        guarded = [
            f"\n{word}" if re.match(r"-[^=\s]*\s", word) and before not in before_a_value else word
            for before, word in pairwise(["", *args])
        ]
        return super().parse_args(ctx, guarded)

    def invoke(self, ctx: click.Context) -> Any:
        assert self.callback is not None
        return self.callback(ctx.ensure_object(Invocation), **ctx.params)


class CommandGroup(click.Group):
    command_class = Command

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += shared_options(hidden=True)


def command(name: str | None = None, *, takes_query: bool = False) -> Callable[[Callable[..., Any]], Command]:
    """Declare a command. With `takes_query`, an argument such as -type:fact is not read as an option."""
    settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]} if takes_query else {}
    return click.command(name, cls=Command, context_settings=settings)


def query_from(words: tuple[str, ...]) -> str:
    if unknown := next((word for word in words if word.startswith("--") and " " not in word), None):
        raise click.NoSuchOption(unknown, ctx=click.get_current_context())
    return " ".join(words)


def text_from(argument: str) -> str:
    """The argument, or standard input if it is a dash."""
    if argument != "-":
        return argument
    from brain_tui.model.encoding import decode
    from brain_tui.model.vocabulary import MAX_MEMORY_BYTES

    # Twice the limit, because UTF-16 is; the core checks the decoded text.
    data = sys.stdin.buffer.read(2 * MAX_MEMORY_BYTES + 3)
    if len(data) > 2 * MAX_MEMORY_BYTES + 2:
        raise InvalidInput("Standard input is over the limit of 256 KiB.")
    return decode(data).text
