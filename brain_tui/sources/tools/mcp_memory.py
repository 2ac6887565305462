"""The MCP reference memory server: entities with observations, and relations between them."""

from brain_tui.model import fields as valid
from brain_tui.model.errors import InvalidInput
from brain_tui.sources.mapping import Raw, adapt, relation, skipping
from brain_tui.sources.source import Source, has_keys
from brain_tui.sources.units import Bundle


def recognises(source: Source) -> bool:
    rows = source.first_rows
    return has_keys(rows, "name", "entityType", "observations") or has_keys(
        rows, "from", "to", "relationType"
    )


def read(source: Source) -> Bundle:
    bundle = source.bundle("mcp-memory")

    def add(raw: Raw, where: str) -> None:
        if raw.has("relationType"):
            bundle.contents.relations.append(relation(*map(raw.get, ("from", "relationType", "to"))))
            return
        name, observations = valid.line(raw.take("name"), "name"), raw.take("observations")
        if not name or not isinstance(observations, list):
            raise InvalidInput("It is neither an entity nor a relation.")
        raw.take("type")
        people = [name] if raw.word("entityType") in ("person", "user") else None
        given = raw.fields(type="entityType", created="createdAt") | {"entities": [name], "people": people}
        for observation in observations:
            with skipping(bundle, where):
                text = valid.content(observation)
                # "Listens on port 8080" means nothing without its subject.
                text = text if name.casefold() in text.casefold() else f"{name}: {text}"
                bundle.units.append(adapt(source.keys.of(text), where, given | {"content": text}, raw.rest))

    source.each_row(bundle, add)
    return bundle
