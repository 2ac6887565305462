"""Changing memories, one or many."""

from collections.abc import Callable
from typing import Any

import click

from brain_tui.cli.field_flags import field_flags, given_fields
from brain_tui.cli.invocation import Command, Invocation, command, text_from
from brain_tui.model.results import count


def _targets(function: Callable[..., None]) -> Callable[..., None]:
    function = click.option("--dry-run", is_flag=True, help="Only list what would change")(function)
    function = click.option("--query", help="Act on every match instead of on ids")(function)
    return click.argument("ids", nargs=-1, metavar="[ID]...")(function)


def _need_targets(ids: tuple[str, ...], *queries: str | None) -> None:
    if bool(ids) == any(query is not None for query in queries):
        raise click.UsageError("Give either ids or --query.", click.get_current_context())


def _verb(name: str, summary: str) -> Command:
    def apply(run: Invocation, ids: tuple[str, ...], query: str | None, dry_run: bool) -> None:
        _need_targets(ids, query)
        run.report(run.agreed(lambda: getattr(run.brain, name)(*ids, query=query, dry_run=dry_run)))

    apply.__doc__ = summary
    return command(name)(_targets(apply))


approve = _verb("approve", "Approve memories, or say that they are still true.")
check = _verb("check", "Mark memories as reviewed.")
reject = _verb("reject", "Keep memories from agents, now and if they are stated again.")
archive = _verb("archive", "Retire memories that were true once.")
restore = _verb("restore", "Bring back trashed, archived or expired memories.")
promote = _verb("promote", "Move memories up a tier.")
demote = _verb("demote", "Move memories down a tier.")


@command()
@_targets
@click.option("--containing", metavar="TEXT", help="Every live memory with this text in it")
@click.option("--type", help="With --containing or --query: only this type")
def forget(run: Invocation, ids: tuple[str, ...], **options: Any) -> None:
    """Move memories to the trash."""
    _need_targets(ids, options["query"], options["containing"])
    run.report(run.agreed(lambda: run.brain.forget(*ids, **options)))


@command()
@_targets
def purge(run: Invocation, ids: tuple[str, ...], query: str | None, dry_run: bool) -> None:
    """Erase memories from the brain and from synced files. Cannot be undone."""
    _need_targets(ids, query)
    if query and not dry_run:
        run.brain.sync.run()  # The files may hold more by now.
    result = run.brain.purge(*ids, query=query, dry_run=True)
    if result.changed and not dry_run:
        run.confirm(f"Purge {count(len(result.changed), 'memory')}? This cannot be undone.")
    if not dry_run:
        result = run.brain.purge(*result.changed)
    run.report(result)


@command()
@_targets
@click.option("--content", help="The new text, or - for standard input")
@field_flags
@click.option("--add-tags", help="Separated by commas")
@click.option("--remove-tags", help="Separated by commas")
def edit(run: Invocation, ids: tuple[str, ...], query: str | None, dry_run: bool, **flags: Any) -> None:
    """Change the text or fields of memories."""
    _need_targets(ids, query)
    fields = given_fields(flags)
    if "content" in fields:
        fields["content"] = text_from(fields["content"])
    if "metadata" in fields:
        fields["add_metadata"] = fields.pop("metadata")
    result = run.agreed(lambda: run.brain.edit_many(*ids, query=query, dry_run=dry_run, **fields))
    if run.json and len(ids) == 1 and not dry_run:
        proposal = {"action": "conflict", "proposed": result.proposed} if result.proposed else {}
        run.answer(run.brain.show_view(ids[0]) | proposal, "")
    else:
        run.report(result)


@command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--to", required=True, metavar="PROJECT|global|FILE", help="Where they are to go")
def move(run: Invocation, ids: tuple[str, ...], to: str) -> None:
    """Move memories to another project or into another file."""
    run.report(run.agreed(lambda: run.brain.move(*ids, to=to)))


@command()
@click.argument("id")
def split(run: Invocation, id: str) -> None:
    """Make a memory of each passage of a long one."""
    run.report(run.brain.split(id))


@command()
@click.argument("source", metavar="ID")
@click.argument("type")
@click.argument("target", metavar="ID")
def relate(run: Invocation, source: str, type: str, target: str) -> None:
    """Link two memories. TYPE is related, supports, contradicts, depends-on or any word."""
    memory = run.brain.relate(source, type, target)
    run.answer(memory, f"Linked: {memory.id} {memory.links[-1].type} {memory.links[-1].target}.")


@command()
@click.argument("one", metavar="ID")
@click.argument("other", metavar="ID")
@click.option("--type", help="Only the link of this type")
def unrelate(run: Invocation, one: str, other: str, type: str | None) -> None:
    """Remove the links between two memories."""
    run.answer(run.brain.unrelate(one, other, type), "Removed the link.")


@command()
@click.argument("part", metavar="all|TYPE|sessions|identity|index")
def clear(run: Invocation, part: str) -> None:
    """Clear a part of the brain, as one step that can be undone."""
    from brain_tui.curation.upkeep.clearing import part_named

    run.confirm(f"Clear {part_named(part)} in {run.brain.path}?")
    run.report(run.agreed(lambda: run.brain.clear(part)))


@command()
def undo(run: Invocation) -> None:
    """Take back your last step."""
    run.report(run.brain.undo())


@command()
def redo(run: Invocation) -> None:
    """Take the last undone step again."""
    run.report(run.brain.redo())
