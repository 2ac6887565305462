"""Finding the stores at a path, and having each read by its format."""

import os
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from brain_tui.config import expanded
from brain_tui.model.errors import BrainError, InvalidInput, NotFound
from brain_tui.model.ids import is_id
from brain_tui.model.vocabulary import MAX_FILE_BYTES
from brain_tui.repository import ownership
from brain_tui.repository.naming import label_of, real, work_tree_of
from brain_tui.sources import files, reading, registry
from brain_tui.sources.locating import Search
from brain_tui.sources.source import Source
from brain_tui.sources.units import STREAM, Bundle, Location, Skipped

_DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".db", ".sqlite", ".sqlite3", ".jsonl.gz")
# wicked-brain keeps documents, in frontmatter much like its memories', in these.
_BESIDE_BRAIN_JSON = ("chunks", "wiki", "raw", "_meta", ".brain.db")
# An application's own data has `content` and `type` too, so in a checkout these count only with our ids.
_LOOSE_FORMATS = ("json", "jsonl", "markdown")
_TEST_DATA = re.compile(
    r"tests?|__tests__|spec|fixtures?|test_?data|seeds?|seed_data|samples?|examples?|mocks?"
)
_MOST_WARNINGS = 25
_SYNC_DEPTH = 3


def read_path(path: Path, format: str | None = None) -> list[Bundle]:
    wanted = registry.canonical(format) if format else None
    path = _absolute(path)
    if not os.path.exists(path):  # noqa: PTH110  # Path.exists raises for a name that is too long.
        raise NotFound(f"{path} does not exist.")
    try:
        source, search = Source(path), Search()
        located = [one for one in search.at(path) if _is_of(one, wanted, path)]
        bundles = (
            _read_folder(source, wanted, located, search)
            if source.is_folder
            else _read_named(source, wanted, located)
        )
        bundles[0].warnings += [*search.warnings, *search.refused.values()]
    except (InvalidInput, OSError) as error:
        raise InvalidInput(f"{path}: {files.cause(error)}") from None
    return [_finished(bundle) for bundle in bundles]


def read_stream(stream: BinaryIO, format: str | None) -> list[Bundle]:
    """Read a stream, such as standard input, as one file."""
    wanted = registry.canonical(format, registry.ONE_FILE) if format else None
    try:
        files.check_size(len(data := stream.read(MAX_FILE_BYTES + 1)))
        source = Source(Path(STREAM), data=data)
        return [_finished(_read_file(source, wanted, registry.ONE_FILE))]
    except (InvalidInput, OSError) as error:
        raise InvalidInput(f"{STREAM}: {files.cause(error)}") from None


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(expanded(path)))  # noqa: PTH100  # Unlike `resolve`, it keeps links.


def _is_of(location: Location, wanted: str | None, named: Path) -> bool:
    """Whether a location is to be read: it has the wanted format, or holds the path that was named."""
    return wanted in (None, location.format) or real(named).is_relative_to(real(location.path))


def _unknown(what: str, hint: str = "") -> InvalidInput:
    return InvalidInput(f"{what} in no known format.{hint} Known formats: {', '.join(registry.READABLE)}.")


def _hint(source: Source) -> str:
    lacks_content = not source.is_database and source.first_rows and not source.first_rows[0].has("content")
    return ' In JSON, each record needs its text under "content" or "text".' if lacks_content else ""


def _format_of(source: Source, names: Sequence[str]) -> str | None:
    rows = (registry.BY_NAME[name] for name in names)
    possible = (row for row in rows if not row.by_place and (row.folder or not source.is_folder))
    return next((row.name for row in possible if row.reader().recognises(source)), None)


def _read_as(name: str, source: Source, location: Location | None = None) -> Bundle:
    place = location or Location(source.path, name)
    return reading.read(place._replace(path=source.path, format=name), source)


def _read_located(source: Source, wanted: str | None, location: Location) -> Bundle:
    """Read a store in a known place. A folder of notes there may turn out to be wicked-brain's, or ours."""
    name = wanted or location.format
    if not wanted and registry.BY_NAME[name].folder:
        name = _format_of(source, ["wicked-brain"]) or ("markdown" if _holds_our_notes(source) else name)
    return _read_as(name, source, location)


def read_place(location: Location) -> Bundle:
    """Read a store in a known place. An unreadable one gives no units, and its reason in `skipped`."""
    return next(_read_each([location], Source(location.path), None))


def _holds_our_notes(source: Source) -> bool:
    return any(is_id(note.header.get("id")) for note in source.notes or [source])


def _read_named(source: Source, wanted: str | None, located: list[Location]) -> list[Bundle]:
    """Read a file that the user named, and the documents that it imports."""
    if located and (files.is_markdown(source.path.name) or registry.BY_NAME[located[0].format].document):
        own, *imported = located
        if source.path.name == "MEMORY.md" and not registry.BY_NAME[own.format].document:
            source = Source(source.path.parent)
        bundle = _read_located(source, wanted, own)
        if not bundle.units and bundle.skipped and bundle.skipped[0].where == str(source.path):
            raise InvalidInput(bundle.skipped[0].reason)
        return [bundle, *_read_each(imported, source, None)]
    return [_read_file(source, wanted)]


def _read_each(located: list[Location], root: Source, wanted: str | None) -> Iterator[Bundle]:
    for location in located:
        source = root if real(root.path).is_relative_to(real(location.path)) else Source(location.path)
        try:
            yield _read_located(source, wanted, location)
        except (BrainError, OSError) as error:
            unread = Skipped(str(source.path), files.cause(error))
            yield Bundle(format=location.format, path=str(source.path), skipped=[unread])


def _read_file(source: Source, wanted: str | None, names: Sequence[str] = tuple(registry.BY_NAME)) -> Bundle:
    name = wanted or _format_of(source, names)
    if not source.is_database and not source.text.strip():
        raise InvalidInput("It is empty.")
    if name is None:
        raise source.fault or _unknown("It is", _hint(source))
    bundle = _read_as(name, source)
    if not bundle.units and bundle.contents == type(bundle.contents)():
        if wanted and not _format_of(source, [name]):
            raise source.fault or InvalidInput(f"It is not in the format {name}.{_hint(source)}")
        if bundle.skipped and bundle.skipped[0].where == str(source.path):
            raise InvalidInput(bundle.skipped[0].reason)
    return bundle


def _read_folder(root: Source, wanted: str | None, located: list[Location], search: Search) -> list[Bundle]:
    names = [wanted] if wanted else list(registry.BY_NAME)
    bundles = list(_read_each(located, root, wanted))
    taken = {real(location.path) for location in located}
    searched = set(search.walker.folders(root.path, into_repositories=True))
    faults: dict[Path, str] = {}
    scattered: dict[str, Bundle] = {}
    for source, name in _search(root, names, faults, taken, searched):
        try:
            bundle = _read_as(name, source)
        except (BrainError, OSError) as error:
            faults[source.path] = files.cause(error)
            continue
        if top := _work_tree_below(root.path, source.path):
            if not wanted and _is_the_codes_own(bundle, real(source.path).relative_to(top)):
                continue
            reading.belongs_to(bundle, Location(source.path, name, label_of(top), top))
        if registry.BY_NAME[name].folder and not source.is_folder and name in scattered:
            _absorb(scattered[name], bundle)
            continue
        if not source.is_folder:
            scattered[name] = bundle
        bundles.append(bundle)
    bundles = bundles or _last_resort(root, wanted, faults)
    for path, reason in faults.items():
        # Far from any store, a broken file is most likely no memory at all.
        near = (one for one in bundles if path.parent in (Path(one.path), Path(one.path).parent))
        near = (one for one in near if not one.documents or files.is_markdown(path.name))
        if (nearest := next(near, None)) and all(where != str(path) for where, _ in nearest.skipped):
            nearest.skipped.append(Skipped(str(path), reason))
    return bundles


def _work_tree_below(root: Path, found: Path) -> Path | None:
    """The checkout that a search went into on its way to a file."""
    top = work_tree_of(found)
    return top if top and top.is_relative_to(real(root)) else None


def _is_the_codes_own(bundle: Bundle, relative: Path) -> bool:
    """Whether what looks like a store is data of the program in the checkout."""
    if any(map(_TEST_DATA.fullmatch, relative.parts)):
        return True
    is_ours = bundle.contents.memories or any(record.id for record in bundle.units)
    is_named_so = "memor" in relative.as_posix().lower() or relative == Path()
    return bundle.format in _LOOSE_FORMATS and not is_ours and not is_named_so


def _absorb(bundle: Bundle, other: Bundle) -> None:
    """Add `other` to `bundle`: files of one format that were found one by one make a single store."""
    bundle.path = os.path.commonpath([bundle.path, other.path])
    bundle.units += other.units
    bundle.documents += other.documents
    bundle.contents.relations += other.contents.relations
    bundle.skipped += other.skipped
    bundle.warnings += other.warnings


def _last_resort(root: Source, wanted: str | None, faults: dict[Path, str]) -> list[Bundle]:
    """Read a folder in which no store was recognised: as the wanted format, or as plain Markdown notes."""
    names = [name for name, _ in files.files_below(root.path)]
    notes = [name for name in names if files.is_markdown(name)]
    if notes and wanted and registry.BY_NAME[wanted].document:
        return [_read_as(wanted, Source(root.path / name)) for name in notes]
    if notes and wanted and registry.BY_NAME[wanted].folder:
        return [_read_as(wanted, root)]
    if root.notes and notes == names and not wanted:
        bundle = _read_as("markdown", root)
        bundle.warnings.append(
            "Each file was read as one memory; --format claude-md reads each list item as one."
        )
        return [bundle]
    for path, reason in faults.items():
        raise InvalidInput(f"It holds no store that can be read. {path}: {reason}")
    raise (
        InvalidInput(f"It holds no {wanted} store.") if wanted else _unknown("It is empty, or its files are")
    )


def _search(
    root: Source,
    names: Sequence[str],
    faults: dict[Path, str],
    taken: Collection[Path] = (),
    searched: Collection[Path] | None = None,
    folders_within: int | None = None,
) -> Iterator[tuple[Source, str]]:
    """Stores at or below a folder, nearest first. A store's folder owns all the Markdown below it.

    What is `taken` has been read already. Of the plain folders, only the `searched` are entered.
    """
    seen: set[Path] = set()
    waiting = deque([(root, 0, False)])
    while waiting:
        folder, depth, owned = waiting.popleft()
        try:
            if (resolved := real(folder.path)) in seen:
                continue
            seen.add(resolved)
            owned = owned or any(map(resolved.is_relative_to, taken) if depth == 0 else [resolved in taken])
            found = files.entries(folder.path)
            if not owned and (name := _format_of(folder, names)):
                owned = True
                yield folder, name
        except OSError as error:
            faults[folder.path] = files.cause(error)
            continue
        is_brain = any(entry.name == "brain.json" for entry in found)
        for entry in found:
            if is_brain and entry.name in _BESIDE_BRAIN_JSON:
                continue
            try:
                top = entry.is_symlink() and work_tree_of(resolved)
                if top and ownership.leads_outside(resolved / entry.name, top):
                    continue
                if entry.is_dir():
                    is_ignored = (
                        searched is not None
                        and folder.path in searched
                        and not entry.is_symlink()
                        and Path(entry) not in searched
                    )
                    if (
                        depth != folders_within
                        and not is_ignored
                        and files.is_searched(entry)
                        and not _leads_up(entry, resolved)
                    ):
                        waiting.append((Source(Path(entry), named=False), depth + 1, owned))
                elif folders_within is None and _may_be_store(entry.name, owned) and real(entry) not in taken:
                    source = Source(Path(entry), named=False)
                    if name := _format_of(source, names):
                        yield source, name
                    elif source.fault:
                        raise source.fault
            except (InvalidInput, OSError) as error:
                faults[Path(entry)] = files.cause(error)


def _leads_up(entry: os.DirEntry[str], folder: Path) -> bool:
    return entry.is_symlink() and folder.is_relative_to(Path(entry).resolve())


def _may_be_store(name: str, owned: bool) -> bool:
    return not owned if files.is_markdown(name) else name.lower().endswith(_DATA_SUFFIXES)


def _finished(bundle: Bundle) -> Bundle:
    """Make keys unique, and gather the records' warnings."""
    taken: dict[str, int] = {}
    warnings = []
    for record in bundle.units:
        taken[record.key] = count = taken.get(record.key, 0) + 1
        if count > 1:
            record.key, record.id = f"{record.key}#{count}", None
            record.warnings.append("It repeats an id, so it was read as another memory.")
        warnings += [f"{record.where}: {warning}" for warning in record.warnings]
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"{len(warnings) - _MOST_WARNINGS:,} more warnings of this sort."]
    bundle.warnings += warnings
    bundle.contents.relations = list(dict.fromkeys(bundle.contents.relations))
    bundle.contents.sessions = list({session.id: session for session in bundle.contents.sessions}.values())
    return bundle


def detect_folder(path: Path) -> tuple[str, Path] | None:
    names = [row.name for row in registry.FORMATS if row.folder]
    with suppress(OSError):
        found = _search(Source(_absolute(path)), names, {}, folders_within=_SYNC_DEPTH)
        stores = [(name, source.path) for source, name in found if name in registry.SYNCABLE]
        if len(stores) == 1:
            return stores[0]
    return None
