"""Writes the key and command references from the action table and the real `--help`."""

from collections.abc import Iterator
from pathlib import Path

import click

from brain_tui.cli.root import root
from brain_tui.tui.actions import GROUPS

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- `make docs` writes everything below this line. -->\n"


def keys() -> Iterator[str]:
    for title, actions in GROUPS.items():
        yield from (f"## {title}", "", "| Keys | Action | Name in config |", "|---|---|---|")
        for action in actions:
            shown = " ".join(f"`{key}`".replace("|", "\\|") for key in action.keys.split()) or "palette"
            yield f"| {shown} | {action.title} | `{action.name}` |"
        yield ""


def commands(
    command: click.Command = root, name: str = "brain", parent: click.Context | None = None
) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    yield from (f"## `{context.command_path}`", "", "```text", command.get_help(context), "```", "")
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            if found := command.get_command(context, inner):
                yield from commands(found, inner, context)


def pages() -> dict[Path, str]:
    generated = {DOCS / "keys.md": keys(), DOCS / "commands.md": commands()}
    return {
        path: path.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n" + "\n".join(lines)
        for path, lines in generated.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
