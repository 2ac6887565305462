"""The one way from a store to its units, for import, sync, discovery and the audit."""

from collections.abc import Mapping

from brain_tui.sources import documents, registry
from brain_tui.sources.folders import read_each
from brain_tui.sources.source import Source
from brain_tui.sources.units import Bundle, Location


def read(place: Location, source: Source | Mapping[str, bytes] | None = None) -> Bundle:
    """Read all of a store, or only the files whose bytes are given by name."""
    row = registry.BY_NAME[place.format]
    if isinstance(source, Mapping) and row.synced_as:
        bundle = Bundle(format=row.name, path=str(place.path))
        read_each(bundle, place.path, source, registry.folder_format(row.name).parse, source.__getitem__)
    else:
        if isinstance(source, Mapping):
            source = Source(place.path, data=source.get(place.path.name, b""))
        source = source or Source(place.path)
        if row.is_by_line:
            source.redact()
        bundle = documents.read(source, place) if row.document else row.reader().read(source)
        if not row.folder:
            bundle.warnings[:0] = [f"{source.path}: {warning}" for warning in source.warnings]
            source.mark_secrets(bundle.units)
    belongs_to(bundle, place)
    return bundle


def belongs_to(bundle: Bundle, place: Location) -> None:
    """Give the units what their place says of them. Our own exports say of each memory whose it is."""
    audience = place.audience
    for unit in (unit for unit in bundle.units if not unit.id):
        unit.audience = unit.audience or audience
        if (
            place.project
            and not unit.checkout
            and (unit.fields.get("project") or place.project) == place.project
        ):
            unit.fields["project"], unit.checkout = place.project, place.checkout
