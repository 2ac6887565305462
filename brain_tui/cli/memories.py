"""Storing and reading memories."""

from typing import Any

import click

from brain_tui.cli import output
from brain_tui.cli.field_flags import field_flags, given_fields
from brain_tui.cli.invocation import Invocation, command, query_from, text_from
from brain_tui.markdown.context import headline, with_context
from brain_tui.model.memory import Memory
from brain_tui.model.times import age, local, parse_time


@command()
@click.argument("text")
@field_flags
@click.option("--supersedes", metavar="ID", help="Retire this memory in favour of the new one")
@click.option("--relation", nargs=3, metavar="FROM TYPE TO", help="Also join two entities")
@click.option("--file", metavar="PATH", help="Also add it to this document or synced folder")
@click.option("--destination", metavar="NAME", help="Another brain named in config")
def remember(run: Invocation, text: str, **flags: Any) -> None:
    """Store a memory. TEXT may be - for standard input."""
    result = run.brain.remember(text_from(text), **given_fields(flags))
    run.answer(result, result.message)


@command(takes_query=True)
@click.argument("query", nargs=-1, required=True)
@click.option("--type", help="Only this type")
@click.option("--tier", help="Only this tier")
@click.option("--project", help="Search this project and the global memories")
@click.option("--domain", help="Prefer this domain")
@click.option("--limit", default=10, show_default=True)
@click.option("--depth", default=0, help="0 titles, 1 three lines, 2 everything")
@click.option("--context", is_flag=True, help="Add the identities and recent sessions")
def recall(run: Invocation, query: tuple[str, ...], **options: Any) -> None:
    """Find the memories that best fit a query."""
    found = run.brain.recall_view(query_from(query), **options)

    def for_people() -> None:
        results = found["results"]
        if options["depth"] == 0 or not results:
            rows = [(hit["id"], hit["type"], hit["tier"], _labels(hit), _title(hit)) for hit in results]
            output.table(("Id", "Type", "Tier", "Status", "Memory"), rows, "Nothing matches.")
        for hit in results if options["depth"] else ():
            if options["depth"] == 1:
                output.say(f"{hit['id']}  {hit['type']}, {hit['tier']}, {_labels(hit)}")
                output.say(with_context(hit.get("context"), hit["summary"]))
            else:
                _print_whole(hit)
            output.say("")
        output.facts(found.get("identity", {}))
        for session in found.get("recent_sessions", ()):
            output.say(f"{local(parse_time(session['started']))}  {session['summary']}")

    run.answer(found, for_people)


def _title(shape: dict[str, Any]) -> str:
    return headline(shape.get("context"), shape["title"])


def _labels(shape: dict[str, Any]) -> str:
    return str(shape["status"] + (", disputed" if shape["disputed"] else ""))


def _print_memories(run: Invocation, memories: list[Memory]) -> None:
    now = run.brain.now()
    rows = [
        (
            m.id,
            m.type,
            m.tier,
            m.status if m.state == "active" else m.state,
            age(m.created, now),
            headline(m.context, m.title),
        )
        for m in memories
    ]
    output.table(("Id", "Type", "Tier", "Status", "Age", "Memory"), rows, "No memories match.")


@command("list", takes_query=True)
@click.argument("query", nargs=-1)
def list_(run: Invocation, query: tuple[str, ...]) -> None:
    """List every memory that matches a query."""
    memories = run.brain.list(query_from(query))
    run.answer({"memories": memories}, lambda: _print_memories(run, memories))


@command()
@click.argument("id")
def show(run: Invocation, id: str) -> None:
    """Show one memory in full."""
    shape = run.brain.show_view(id)
    run.answer(shape, lambda: _print_whole(shape))


def _print_whole(shape: dict[str, Any]) -> None:
    output.say(with_context(shape["context"], shape["content"]) + "\n")
    times = ("created", "updated", "confirmed", "imported", "reinforced", "recalled", "expires")
    shown = shape | {name: local(parse_time(shape[name])) for name in times if shape[name]}
    shown["links"] = [
        f"{link['type']} {'from ' if link['incoming'] else ''}{link['target']}" for link in shape["links"]
    ]
    shown["relations"] = [f"{edge['subject']} {edge['type']} {edge['object']}" for edge in shape["relations"]]
    why = shape.get("why") or {}
    shown["why"] = why and f"you said “{why['words']}”"
    shown["why changed"] = why.get("change") and f"you said “{why['change']['words']}”"
    shown["history"] = len(shape["history"]) and f"{len(shape['history'])} earlier"
    printed = ("content", "context", "summary")
    output.facts({name: value for name, value in shown.items() if value and name not in printed})


@command()
@click.argument("id")
@click.option("--restore", type=int, metavar="NUMBER", help="Bring back the text of this version")
def history(run: Invocation, id: str, restore: int | None) -> None:
    """Show every text that a memory has had."""
    if restore is not None:
        run.brain.restore_version(id, restore)
    versions = run.brain.history(id)
    rows = [(n, local(v.at), v.author, v.reason or "current", v.content) for n, v in enumerate(versions, 1)]
    run.answer({"versions": versions}, lambda: output.table(("#", "Written", "By", "Then", "Text"), rows, ""))


@command()
@click.argument("name")
def entity(run: Invocation, name: str) -> None:
    """Show an entity's memories and relations."""
    found = run.brain.entity(name)

    def for_people() -> None:
        _print_memories(run, found.memories)
        for relation in found.relations:
            output.say(f"{relation.subject} {relation.type} {relation.object}")

    run.answer(found, for_people)


@command()
@click.argument("old")
@click.argument("new")
def compare(run: Invocation, old: str, new: str) -> None:
    """Judge two texts, and say why. Stores nothing."""
    found = run.brain.compare(old, new)
    run.answer(
        found,
        "\n".join([f"{found.verdict} (similarity {found.similarity:.2f}): {found.reason}", *found.focus]),
    )
