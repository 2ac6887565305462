"""A brain's snapshot and journal, read as one state and kept up with."""

import os
from pathlib import Path

from brain_tui.store import journal, snapshot
from brain_tui.store.files import make_private_folder, read_if_there, write_atomic
from brain_tui.store.journal import REMOVED, Line, Operation, Tables
from brain_tui.store.snapshot import FORMAT, Meta, damaged

SNAPSHOT, JOURNAL, BACKUPS = "snapshot.json", "journal.log", "backups"
# Replaying the journal is part of every start, and compacting rewrites everything.
_COMPACT_BETWEEN = (64 * 1024, 4 * 1024 * 1024)
_REMEMBERED_OPERATIONS = 5_000

FileStamp = tuple[int, int, int] | None


def _stamp(path: Path) -> FileStamp:
    try:
        stat = path.stat()
    except FileNotFoundError:
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns


def apply(tables: Tables, changes: Tables) -> None:
    for name, documents in changes.items():
        table = tables.setdefault(name, {})
        for doc_id, document in documents.items():
            if document == REMOVED:
                table.pop(doc_id, None)
            else:
                table[doc_id] = document


class Disk:
    """The state as of one operation. Reading needs no lock; `commit` and `compact` need it held."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.snapshot_path, self.journal_path = folder / SNAPSHOT, folder / JOURNAL
        self.meta, self.tables = Meta(FORMAT), Tables()
        self._last: Line | None = None
        self._recent: list[tuple[str, dict[str, list[int]]]] = []
        self._marks_before_recent: dict[str, str] = {}
        self._stamps = _stamp(self.journal_path), _stamp(self.snapshot_path)
        self._load()

    @property
    def exists(self) -> bool:
        return self._last is not None

    def _load(self) -> None:
        # The journal first: compaction replaces the snapshot first, so this pair always fits together.
        entries, data = read_if_there(self.journal_path), read_if_there(self.snapshot_path)
        if data is None:
            if entries is not None:
                raise damaged(self.snapshot_path, "is missing")
            return
        self.meta, self.tables = snapshot.decode(data, self.snapshot_path)
        self._marks_before_recent = dict(self.meta.marks)
        if entries is not None or self.meta.seq:
            self._replay(journal.parse(entries or b""))
            if self._last is None:
                raise damaged(self.journal_path, "is missing" if entries is None else "is empty")
        snapshot.migrate(self.meta, self.tables, self.snapshot_path)

    def _replay(self, lines: list[Line]) -> list[Tables]:
        applied = []
        for line in lines:
            if line.operation is None:
                raise damaged(self.journal_path, f"is damaged at byte {line.start:,}")
            if line.operation.seq > self.meta.seq + (line.start > 0):
                raise damaged(self.journal_path, "does not follow on from the snapshot")
            if line.operation.seq > self.meta.seq:
                apply(self.tables, line.operation.changes)
                self._note(line.operation, line.checksum)
                applied.append(line.operation.changes)
            self._last = line
        return applied

    def _note(self, operation: Operation, checksum: bytes) -> None:
        mark = f"{operation.seq}:{checksum.decode()}"
        self.meta.seq = operation.seq
        self.meta.marks.update(dict.fromkeys(operation.changes, mark))
        self._recent.append((mark, {name: list(changed) for name, changed in operation.changes.items()}))
        if len(self._recent) > _REMEMBERED_OPERATIONS:
            oldest, tables = self._recent.pop(0)
            self._marks_before_recent.update(dict.fromkeys(tables, oldest))

    def catch_up(self) -> list[Tables] | None:
        """Apply and return what others appended. None if the files were replaced and must be read anew."""
        stamps = _stamp(self.journal_path), _stamp(self.snapshot_path)
        last = self._last
        # A torn tail can be replaced by a line of the same size within one tick of the file's clock.
        if stamps == self._stamps and (last is None or (stamps[0] and stamps[0][1] == last.end)):
            return []
        if last is None or stamps[0] is None or stamps[1] != self._stamps[1]:
            return None
        with self.journal_path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            file.seek(last.start)
            if size < last.end or file.read(8) != last.checksum:
                return None
            file.seek(last.end)
            applied = self._replay(journal.parse(file.read(), last.end))
        self._stamps = stamps
        return applied

    def changed_since(self, table: str, mark: str) -> set[int] | None:
        """The documents changed after a table had that mark, or None if that is too long ago to know."""
        changed: set[int] = set()
        for earlier, ids in reversed(self._recent):
            if earlier == mark:
                return changed
            changed.update(ids.get(table, ()))
        return changed if self._marks_before_recent.get(table, "") == mark else None

    def create(self) -> None:
        """Make the files of an empty brain, or bring those of an older format up to date."""
        if not self.exists or self.meta.format != FORMAT:
            self.compact()

    def commit(self, changes: Tables) -> None:
        """Make changes, which are already in `tables`, durable."""
        assert self._last is not None
        operation = Operation(self.meta.seq + 1, changes)
        line, start = journal.encode(operation), self._last.end
        journal.append(self.journal_path, start, line)
        self._note(operation, line[:8])
        self._last = Line(start, start + len(line), line[:8], None)

    @property
    def wants_compacting(self) -> bool:
        least, most = _COMPACT_BETWEEN
        size = self._stamps[1][1] if self._stamps[1] else 0
        return self._last is not None and self._last.end > min(most, max(least, size // 4))

    def compact(self, *, forget_past: bool = False) -> None:
        """Fold the journal into the snapshot. A crash at any point leaves a pair that reads the same."""
        meta = Meta(FORMAT, self.meta.seq, self.meta.marks)
        header = journal.encode(Operation(meta.seq, {}))
        fresh = {SNAPSHOT: snapshot.encode(meta, self.tables), JOURNAL: header}
        if self.exists:
            # The old pair adds up to the new snapshot, so a repair from it loses nothing.
            make_private_folder(self.folder / BACKUPS)
            for name, data in fresh.items():
                kept = data if forget_past else (self.folder / name).read_bytes()
                write_atomic(self.folder / BACKUPS / name, kept)
        for name, data in fresh.items():
            write_atomic(self.folder / name, data)
        self.meta = meta
        self._last = Line(0, len(header), header[:8], None)
        self._stamps = _stamp(self.journal_path), _stamp(self.snapshot_path)
