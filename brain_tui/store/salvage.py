"""Working out the best state that a damaged brain's files still hold. Nothing here writes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from brain_tui.model.errors import StoreDamaged
from brain_tui.model.results import count
from brain_tui.store import journal, snapshot, tally
from brain_tui.store.disk import BACKUPS, JOURNAL, SNAPSHOT, apply
from brain_tui.store.journal import JournalEntry, Tables
from brain_tui.store.private_files import read_if_there
from brain_tui.store.snapshot import Meta
from brain_tui.store.store import Store
from brain_tui.store.table import Records, doc_id_of

_LINE_START = re.compile(r'[0-9a-f]{8} (?=\{"seq":)')
_SHORTEST_LINE = len(journal.header(0))


@dataclass
class Salvaged:
    meta: Meta
    tables: Tables
    lost: list[str] = field(default_factory=list)


class _Journal(NamedTuple):
    operations: list[JournalEntry]
    unread_tail: int
    """The number of damaged bytes after the last operation. Earlier damage shows as a gap in `seq`."""

    @property
    def base(self) -> int | None:
        """The snapshot's last operation, which the first line names."""
        return next((first.seq - bool(first.changes) for first in self.operations), None)


def salvage(store: Store) -> Salvaged:
    data = read_if_there(store.folder / SNAPSHOT) or b""
    entries = _read_journal(store.folder / JOURNAL)
    state = _starting_point(store, data, entries.base)
    if missing := _replay(state, entries):
        state.lost.append(f"{count(missing, 'operation')} in the middle of the journal.")
    cut_off = tally.read(store.folder) - state.meta.seq
    if not entries.operations:
        state.lost.append("Any change made since the last snapshot, because none of the journal is left.")
    elif cut_off > 0:
        state.lost.append(f"{count(cut_off, 'operation')} at the end of the journal.")
    elif entries.unread_tail >= _SHORTEST_LINE:
        state.lost.append(f"Whatever the last {entries.unread_tail:,} bytes of the journal held.")
    # Running processes may have seen the numbers of what was lost.
    state.meta.seq += max(cut_off, entries.unread_tail // _SHORTEST_LINE)
    snapshot.migrate(state.meta, state.tables)
    for name, doc_ids in _unreadable(state.tables, store).items():
        state.lost.append(f"{count(len(doc_ids), 'unreadable record')} of the {name} table.")
        apply(state.tables, {name: dict.fromkeys(doc_ids, journal.REMOVED)})
    return state


def _starting_point(store: Store, data: bytes, base: int | None) -> Salvaged:
    """The state to replay the journal on: the snapshot, else its backup, else their readable records."""
    current = _whole(data, store)
    if current and current.meta.seq >= (base or 0):
        return current
    # Before the first compaction the snapshot is empty, and the journal holds everything.
    empty = Salvaged(Meta(snapshot.FORMAT), Tables())
    copy = _whole(read_if_there(store.folder / BACKUPS / SNAPSHOT) or b"", store) or empty
    missing = _replay(copy, _read_journal(store.folder / BACKUPS / JOURNAL))
    if base is not None and copy.meta.seq >= base and not missing:
        return copy
    if current:
        state = current if missing or current.meta.seq > copy.meta.seq else copy
        state.lost.append("Changes between the snapshot and the journal, which do not belong together.")
    else:
        state = copy
        apply(state.tables, _readable_records(data, store))
        state.lost.append(
            "Part of the snapshot, perhaps: there was no whole copy, so only records that could still be "
            "read were kept, and some may be altered or out of date."
        )
    state.meta.seq = max(state.meta.seq, base or 0)
    return state


def _whole(data: bytes, store: Store) -> Salvaged | None:
    """A snapshot if all of it can be read, whatever was appended after it."""
    text = data.decode("utf-8-sig", errors="surrogateescape")
    with suppress(ValueError, RecursionError):
        data = text[: json.JSONDecoder().raw_decode(text)[1]].encode()
    try:
        meta, tables = snapshot.decode(data, store.folder / SNAPSHOT)
    except StoreDamaged:
        return None
    return None if meta.format == snapshot.FORMAT and _unreadable(tables, store) else Salvaged(meta, tables)


def _read_journal(path: Path) -> _Journal:
    data, unread = read_if_there(path) or b"", 0
    operations: list[JournalEntry] = []
    for line in (lines := journal.parse(data)):
        found = [(line.operation, line.end)] if line.operation else list(_lines_inside(data, line))
        operations += (operation for operation, _ in found)
        unread = line.end - found[-1][1] if found else unread + line.end - line.start
    # What passes for an unfinished last line may be several whole ones.
    torn = journal.JournalLine(lines[-1].end if lines else 0, len(data), b"", None)
    operations += (operation for operation, _ in _lines_inside(data, torn))
    return _Journal(operations, unread)


def _lines_inside(data: bytes, line: journal.JournalLine) -> Iterator[tuple[JournalEntry, int]]:
    """Whole lines that a damaged line break has joined to their neighbours, and where each ends."""
    text = data[line.start : line.end].decode("latin-1")  # One character for each byte.
    for start in _LINE_START.finditer(text):
        with suppress(ValueError, RecursionError):
            end = line.start + json.JSONDecoder().raw_decode(text, start.end())[1]
            if operation := journal.parse(data[line.start + start.start() : end] + b"\n")[0].operation:
                yield operation, end


def _replay(state: Salvaged, entries: _Journal) -> int:
    """Apply the journal's operations that the state lacks, and return how many are missing among them."""
    missing = 0
    for operation in entries.operations:
        if operation.seq > state.meta.seq:
            missing += operation.seq - state.meta.seq - bool(operation.changes)
            apply(state.tables, operation.changes)
            state.meta.seq = operation.seq
    return missing


def _readable_records(data: bytes, store: Store) -> Tables:
    text, tables, decoder = data.decode(errors="replace"), Tables(), json.JSONDecoder()
    opening = re.compile(rf'"({"|".join(store.tables)})":\s*\{{(?=\s*"\d{{6,}}")|"\d{{6,}}":\s*(?=\{{)')
    table, at = "memories", 0
    while found := opening.search(text, at):
        at, table = found.end(), found[1] or table
        if found[1]:
            continue
        with suppress(ValueError, RecursionError):
            fields, end = decoder.raw_decode(text, at)
            document = msgspec.Raw(msgspec.json.encode(fields))
            # The name of a table may be what was damaged, and only a memory has a memory's fields.
            for records in (store.memories, store.tables[table]):
                if record_id := _id_of(document, records):
                    tables.setdefault(records.name, {}).setdefault(doc_id_of(record_id), document)
                    at = end
                    break
    return tables


def _id_of(document: msgspec.Raw, records: Records[Any]) -> str | None:
    try:
        return str(msgspec.json.decode(document, type=records.kind).id)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def _unreadable(tables: Tables, store: Store) -> dict[str, list[int]]:
    found = {
        name: [doc_id for doc_id, raw in tables.get(name, {}).items() if _id_of(raw, records) is None]
        for name, records in store.tables.items()
    }
    return {name: doc_ids for name, doc_ids in found.items() if doc_ids}
