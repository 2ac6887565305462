"""A memory's links, entities and versions, and copying it."""

from contextlib import suppress
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text

from brain_tui.model.memory import Memory, Version
from brain_tui.model.results import count
from brain_tui.model.times import local
from brain_tui.model.vocabulary import LINK_TYPES
from brain_tui.search.query import quote
from brain_tui.tui.intents import Intent, Receipt, Say, Selection, ShowMemory, ShowQuery, WriteStep
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import memory as memory_view
from brain_tui.tui.views.diff import word_diff
from brain_tui.tui.views.formatting import fit, pairs
from brain_tui.tui.views.markdown import rendered
from brain_tui.tui.views.review import SideBySide


def _preview(ui: Ui, at: Selection, memory: Memory) -> RenderableType:
    return memory_view.preview(memory, memory.id in at.overview.disputed, ui.brain.now())


async def links(ui: Ui, at: Selection) -> Intent:
    memory = ui.brain.show(at.memory_id)
    detail = ui.brain.detail(memory.id)

    def unlink(other: str, link_type: str) -> Receipt:
        ui.brain.unrelate(memory.id, other, link_type)
        return Receipt("Removed the link")

    choices: list[Choice[Intent | Memory]] = [
        Choice(
            link.memory.title,
            [
                Option("enter", "follow", ShowMemory(link.memory.id)),
                Option(
                    ui.keys["trash"], "remove the link", WriteStep(partial(unlink, link.memory.id, link.type))
                ),
            ],
            Text(fit(("← " if link.incoming else "→ ") + link.type, 15), "secondary"),
            preview=partial(_preview, ui, at, link.memory),
        )
        for link in detail.links
    ]
    choices += [
        Choice(
            name,
            [Option("enter", "its memories", ShowQuery(f"entity:{quote(name)}"))],
            Text(fit("entity", 15), "accent"),
            preview=partial(_entity, ui, name),
        )
        for name in memory.entities
    ]
    choices.append(Choice("Link to another memory…", [Option("enter", "choose it", memory)]))
    picker = Picker(f"Links of {memory.title}", choices, layout="below")
    chosen = await ui.ask(picker)
    return await _add_link(ui, at, chosen) if isinstance(chosen, Memory) else chosen


def _entity(ui: Ui, name: str) -> RenderableType:
    entity = ui.brain.entity(name)
    relations = pairs((edge.subject, f"{edge.type} {edge.object}") for edge in entity.relations)
    titles = pairs((memory.type, memory.title) for memory in entity.memories[:20])
    return Group(Text(count(len(entity.memories), "memory"), "bold"), relations, titles)


async def _add_link(ui: Ui, at: Selection, source: Memory) -> Intent:
    def choices(typed: str) -> list[Choice[Memory]]:
        others = (memory for memory in ui.brain.list(typed, typing=True)[:200] if memory.id != source.id)
        return [
            Choice(one.title, [Option("enter", "link to it", one)], preview=partial(_preview, ui, at, one))
            for one in others
        ]

    if not (
        target := await ui.ask(Picker("Link to", choices, search="Type to find the memory", layout="below"))
    ):
        return None

    def save(values: Values) -> Receipt:
        ui.brain.relate(source.id, values["link"], target.id)
        return Receipt("Linked")

    note = Group(
        pairs([("from", source.title), ("to", target.title)]),
        Text(", ".join(LINK_TYPES) + ", or any word", "muted"),
    )
    return await ui.ask(
        Form("New link", [Field("link", "Link type", "related", choices=LINK_TYPES)], save, note=note)
    )


async def versions(ui: Ui, at: Selection) -> Intent:
    memory = ui.brain.show(at.memory_id)
    *earlier, current = ui.brain.history(memory.id)

    def restore(number: int) -> Receipt:
        ui.brain.restore_version(memory.id, number)
        return Receipt(f"Restored version {number}")

    def compared(version: Version) -> RenderableType:
        then, now = word_diff(version.content, current.content)
        return SideBySide((Text("This version", "bold"), then), (Text("Now", "bold"), now))

    choices = [
        Choice(
            version.content,
            [Option("enter", "restore it", WriteStep(partial(restore, number)))],
            Text(f"{local(version.at)}  ", "muted"),
            version.reason or "",
            partial(compared, version),
        )
        for number, version in enumerate(earlier, 1)
    ][::-1]
    choices.append(
        Choice(
            current.content,
            (),
            Text(f"{local(current.at)}  ", "muted"),
            "current",
            lambda: rendered(current.content),
        )
    )
    return await ui.ask(Picker(f"Versions of {memory.id}", choices, layout="below"))


async def copy(ui: Ui, at: Selection) -> Intent:
    """Copy through the terminal, which works over SSH, and also to the system's clipboard."""
    import pyperclip

    lesson = at.item.lesson if at.item else None
    own = (lesson.hook or lesson.draft) if lesson else ""
    texts = [own] if own else [ui.brain.show(memory_id).content for memory_id in at.targets]
    text = "\n\n".join(texts)
    ui.copy_to_clipboard(text)
    with suppress(pyperclip.PyperclipException, OSError):
        await ui.read(partial(pyperclip.copy, text))
    return Say("Copied" if own else f"Copied {count(len(texts), 'memory')}")
