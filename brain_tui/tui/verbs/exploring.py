"""A memory's links, entities and versions, and copying it."""

import shutil
import subprocess
from contextlib import suppress
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text

from brain_tui.curation.memories.links import LINK_TYPES
from brain_tui.model.memory import Memory, Version
from brain_tui.model.results import count
from brain_tui.model.times import local
from brain_tui.search.query import quote
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.picker import Choice, Offer, Picker
from brain_tui.tui.verbs import finding, marking
from brain_tui.tui.views import memory as memory_view
from brain_tui.tui.views.diff import word_diff
from brain_tui.tui.views.review import side_by_side
from brain_tui.tui.views.text import fit, literal, pairs

_CLIPBOARDS = (("pbcopy",), ("wl-copy",), ("xclip", "-selection", "clipboard"), ("xsel", "-ib"))


def _preview(home: Home, memory: Memory) -> RenderableType:
    return memory_view.brief(memory, 1, memory.id in home.overview.disputed, home.brain.now(), (), home.keys)


def links(home: Home) -> None:
    memory = marking.subject(home)
    detail = home.brain.detail(memory.id)

    def unlink(other: str, link_type: str) -> None:
        home.brain.unrelate(memory.id, other, link_type)
        home.changed("Removed the link")

    choices = [
        Choice(
            link.memory.title,
            [
                Offer("enter", "follow", partial(finding.go_to, home, link.memory.id)),
                Offer(home.keys["trash"], "remove the link", partial(unlink, link.memory.id, link.type)),
            ],
            Text(fit(("← " if link.incoming else "→ ") + link.type, 15), "secondary"),
            preview=partial(_preview, home, link.memory),
        )
        for link in detail.links
    ]
    choices += [
        Choice(
            name,
            [Offer("enter", "its memories", partial(finding.show, home, f"entity:{quote(name)}"))],
            Text(fit("entity", 15), "accent"),
            preview=partial(_entity, home, name),
        )
        for name in memory.entities
    ]
    choices.append(
        Choice("Link to another memory…", [Offer("enter", "choose it", partial(_add_link, home, memory))])
    )
    home.app.push_screen(Picker(f"Links of {memory.title}", lambda _: choices, layout="below"))


def _entity(home: Home, name: str) -> RenderableType:
    entity = home.brain.entity(name)
    relations = pairs((edge.subject, f"{edge.type} {edge.object}") for edge in entity.relations)
    titles = pairs((memory.type, memory.title) for memory in entity.memories[:20])
    return Group(Text(count(len(entity.memories), "memory"), "bold"), relations, titles)


def _add_link(home: Home, source: Memory) -> None:
    def ask_type(target: Memory) -> None:
        def save(values: Values) -> None:
            home.brain.relate(source.id, values["link"], target.id)
            home.changed("Linked")

        field = Field("link", "Link type", "related", choices=LINK_TYPES)
        note = Group(
            pairs([("from", source.title), ("to", target.title)]),
            Text(", ".join(LINK_TYPES) + ", or any word", "muted"),
        )
        home.app.push_screen(Form("New link", [field], save, note=note))

    def choices(typed: str) -> list[Choice]:
        others = [memory for memory in home.brain.list(typed, typing=True)[:200] if memory.id != source.id]
        return [
            Choice(
                other.title,
                [Offer("enter", "link to it", partial(ask_type, other))],
                preview=partial(_preview, home, other),
            )
            for other in others
        ]

    home.app.push_screen(Picker("Link to", choices, search="Type to find the memory", layout="below"))


def versions(home: Home) -> None:
    memory = marking.subject(home)
    *earlier, current = home.brain.history(memory.id)

    def restore(number: int) -> None:
        home.brain.restore_version(memory.id, number)
        home.changed(f"Restored version {number}")

    def compared(version: Version) -> RenderableType:
        then, now = word_diff(version.content, current.content)
        return side_by_side((Text("This version", "bold"), then), (Text("Now", "bold"), now))

    choices = [
        Choice(
            version.content,
            [Offer("enter", "restore it", partial(restore, number))],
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
            lambda: literal(current.content),
        )
    )
    home.app.push_screen(Picker(f"Versions of {memory.id}", lambda _: choices, layout="below"))


def copy(home: Home) -> None:
    """By both routes: the terminal's works over SSH, and the system's where a terminal ignores that."""
    texts = [home.brain.show(memory_id).content for memory_id in marking.targets(home)]
    text = "\n\n".join(texts)
    home.app.copy_to_clipboard(text)
    if command := next((command for command in _CLIPBOARDS if shutil.which(command[0])), None):
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(
                command, input=text.encode(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=1
            )
    home.say(f"Copied {count(len(texts), 'memory')}", "success")
