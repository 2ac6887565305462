"""amem's mirror folder: `<type>/<id>.md`, in Claude Code's style with `amem_` keys."""

from brain_tui.sources.folders import read_notes
from brain_tui.sources.mapping import Raw
from brain_tui.sources.source import Source
from brain_tui.sources.tools import amem
from brain_tui.sources.units import Bundle


def recognises(source: Source) -> bool:
    return source.header.has("amem_id")


def read(source: Source) -> Bundle:
    return read_notes(source, "amem-mirror", _add)


def _add(bundle: Bundle, file: Source) -> None:
    if file.path.name == "INDEX.md":
        return
    keys = Raw(file.note.values)
    own = keys.fields(
        id="amem_id",
        type="amem_type",
        confidence="amem_confidence",
        tier="amem_tier",
        tags="amem_tags",
        scope="amem_scope",
        created_at="amem_created",
    )
    key = file.keys.of_id(own.get("id") or "")
    bundle.units.append(amem.record(Raw(keys.rest | own | {"content": file.note.body}), key, str(file.path)))
