"""What could be brought in, and the keys that do it."""

from pathlib import Path

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from brain_tui.model.results import FoundProject, count
from brain_tui.tui.discovery import Discovery
from brain_tui.tui.keys import Keys
from brain_tui.tui.views.text import literal, notice, pairs, short_path


def offer(found: Discovery, keys: Keys) -> RenderableType:
    others = [(keys["demo"], "look around a demo brain"), (keys["new"], "write a memory")]
    if not found.memories:
        message = "This brain is empty, and no agent memories were found on this computer."
        return notice(message, *others, (keys["import"], "import from a path"))
    total = count(found.memories, "memory")
    first = "follow their files; none changes until you act" if found.projects else "bring in a copy of them"
    offers = [(keys["open"], first), (keys["import"], "choose, or sync both ways"), *others]
    offered = pairs(((key, Text(what)) for key, what in offers), "key")
    return Padding(Group(Text(f"Your agents have {total} on this computer.", "bold"), "", offered), (0, 1))


def project_name(project: FoundProject) -> str:
    return project.name or "your own files"


def project_files(project: FoundProject, most: int) -> Text:
    top = Path(project.path)
    names = [
        str(path.relative_to(top)) if project.name and path.is_relative_to(top) else short_path(path)
        for path in map(Path, project.stores)
    ]
    more = f", and {len(names) - most:,} more" if len(names) > most else ""
    return literal(", ".join(names[:most]) + more, "muted")


def stores(found: Discovery) -> RenderableType:
    rows = [
        (f"{one.memories:,}", literal(f"{project_name(one)}\n") + project_files(one, 4))
        for one in found.projects
    ]
    rows += [
        (f"{store.count:,}", Text(store.format) + literal(f"\n{short_path(store.path)}", "muted"))
        for store in found.others
    ]
    return pairs(rows)
