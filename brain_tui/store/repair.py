"""Checking a brain's files, and rebuilding them from whatever can still be read."""

import json
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from brain_tui.model.errors import StoreDamaged
from brain_tui.store import journal, snapshot
from brain_tui.store.disk import BACKUPS, JOURNAL, SNAPSHOT, apply
from brain_tui.store.files import explained, make_private_folder, read_if_there, write_atomic
from brain_tui.store.journal import Operation, Tables
from brain_tui.store.snapshot import FORMAT, Meta
from brain_tui.store.store import Store

DAMAGED = "damaged"


class Checkup(msgspec.Struct, kw_only=True):
    path: str
    ok: bool = True
    problems: list[str] = []
    repaired: bool = False
    memories: int | None = None
    lost: list[str] = []
    """What a repair could not bring back."""
    kept: str | None = None
    """The folder that holds the damaged files."""


def check(folder: Path) -> Checkup:
    """Read every record afresh."""
    store = Store(folder)
    try:
        for table in store.tables.values():
            table.all()
    except StoreDamaged as damage:
        return Checkup(path=str(folder), ok=False, problems=[str(damage)])
    return Checkup(path=str(folder), memories=len(store.memories))


def repair(store: Store, now: datetime) -> Checkup:
    folder = store.folder
    if (before := check(folder)).ok:
        return before
    with store.exclusive(), explained("repair", folder):
        kept = _keep_originals(folder, now)
        lost: list[str] = []
        meta, tables = _salvage(store, lost)
        # A later number than any reader has seen, and no marks, so that every cache is rebuilt.
        meta = Meta(FORMAT, meta.seq + 1, dict.fromkeys(tables, f"repaired:{now.timestamp()}"))
        write_atomic(folder / SNAPSHOT, snapshot.encode(meta, tables))
        write_atomic(folder / JOURNAL, journal.encode(Operation(meta.seq, {})))
    problems = [problem.partition(". It was left")[0] + "." for problem in before.problems]
    return msgspec.structs.replace(check(folder), problems=problems, repaired=True, lost=lost, kept=str(kept))


def _keep_originals(folder: Path, now: datetime) -> Path:
    make_private_folder(folder / DAMAGED)
    kept = folder / DAMAGED / f"{now:%Y%m%d-%H%M%S}-{len(list((folder / DAMAGED).iterdir())) + 1}"
    make_private_folder(kept)
    for name in (SNAPSHOT, JOURNAL):
        if (data := read_if_there(folder / name)) is not None:
            write_atomic(kept / name, data)
    return kept


def _salvage(store: Store, lost: list[str]) -> tuple[Meta, Tables]:
    folder = store.folder
    data = read_if_there(folder / SNAPSHOT) or b""
    lines = journal.parse(read_if_there(folder / JOURNAL) or b"")
    base = lines[0].operation.seq if lines and lines[0].operation else None
    backup = _whole(read_if_there(folder / BACKUPS / SNAPSHOT) or b"", store)
    if backup:
        _replay(*backup, journal.parse(read_if_there(folder / BACKUPS / JOURNAL) or b""), [])
    # Before the first compaction the snapshot is empty, and the journal holds everything.
    states = [_whole(data, store), backup, (Meta(FORMAT), Tables())]
    current = (state for state in states if state and (state[0].seq >= base if base is not None else True))
    meta, tables = next(current, None) or backup or (Meta(FORMAT), Tables())
    if meta.seq < (base or 0) or (base is None and not states[0]):
        lost.append("Part of the snapshot: only the records that could still be read were kept.")
        apply(tables, _readable_records(data, store))
        meta.seq = max(meta.seq, base or 0)
    if not lines:
        lost.append("Any change made since the last snapshot, because the journal was empty or missing.")
    _replay(meta, tables, lines, lost)
    _drop_unreadable(tables, store, lost)
    snapshot.migrate(meta, tables, folder / SNAPSHOT)
    return meta, tables


def _whole(data: bytes, store: Store) -> tuple[Meta, Tables] | None:
    """A snapshot if all of it can be read, whatever was appended after it."""
    with suppress(StoreDamaged, ValueError, RecursionError):
        text = data.decode("utf-8-sig", errors="surrogateescape")
        end = json.JSONDecoder().raw_decode(text)[1]
        meta, tables = snapshot.decode(text[:end].encode(), store.folder / SNAPSHOT)
        unreadable: list[str] = []
        _drop_unreadable(tables, store, unreadable)
        return None if unreadable else (meta, tables)
    return None


def _replay(meta: Meta, tables: Tables, lines: list[journal.Line], lost: list[str]) -> None:
    for number, line in enumerate(lines, 1):
        if line.operation is None:
            lost.append(f"Whatever line {number} of the journal held ({line.end - line.start:,} bytes).")
        elif line.operation.seq > meta.seq:
            apply(tables, line.operation.changes)
            meta.seq = line.operation.seq


def _readable_records(data: bytes, store: Store) -> Tables:
    text, tables, decoder = data.decode(errors="replace"), Tables(), json.JSONDecoder()
    opening = re.compile(rf'"({"|".join(store.tables)})":\s*\{{(?=\s*"\d{{6,}}")|"(\d{{6,}})":\s*(?=\{{)')
    table, at = "memories", 0
    while found := opening.search(text, at):
        at, table = found.end(), found[1] or table
        if found[2]:
            with suppress(ValueError, RecursionError):
                document, at = decoder.raw_decode(text, at)
                tables.setdefault(table, {})[int(found[2])] = msgspec.Raw(msgspec.json.encode(document))
    return tables


def _drop_unreadable(tables: Tables, store: Store, lost: list[str]) -> None:
    for name, records in store.tables.items():
        decoder, dropped = msgspec.json.Decoder(records.kind), 0
        for doc_id, document in list(tables.get(name, {}).items()):
            try:
                decoder.decode(document)
            except (msgspec.DecodeError, UnicodeDecodeError):
                del tables[name][doc_id]
                dropped += 1
        if dropped:
            lost.append(f"{dropped} unreadable of the {name} table's records.")
