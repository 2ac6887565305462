"""A brain's snapshot and journal: loading them as one state, following other writers, and committing."""

import os
from contextlib import suppress
from pathlib import Path

from brain_tui.store import journal, snapshot, tally
from brain_tui.store.journal import REMOVED, JournalEntry, JournalLine, Tables
from brain_tui.store.lock import LOCK
from brain_tui.store.private_files import make_private_folder, read_if_there, sync_folder, write_atomic
from brain_tui.store.snapshot import Meta, damaged

SNAPSHOT, JOURNAL, BACKUPS = "snapshot.json", "journal.log", "backups"
# Replaying the journal is part of every start, and compacting rewrites everything.
_COMPACT_BETWEEN = (64 * 1024, 4 * 1024 * 1024)
_REMEMBERED_OPERATIONS = 5_000
_UNFINISHED_BRAIN = {LOCK, JOURNAL, f".{JOURNAL}.tmp", f".{SNAPSHOT}.tmp"}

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


def files_of(meta: Meta, tables: Tables) -> dict[str, bytes]:
    """A snapshot and its empty journal, in the order in which they must replace older ones."""
    return {SNAPSHOT: snapshot.encode(meta, tables), JOURNAL: journal.header(meta.seq)}


class Disk:
    """The tables as of one operation. Reading needs no lock; `commit` and `compact` need it held."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.snapshot_path, self.journal_path = folder / SNAPSHOT, folder / JOURNAL
        self.meta, self.tables = Meta(snapshot.FORMAT), Tables()
        self._last: JournalLine | None = None
        self._recent: list[tuple[str, dict[str, list[int]]]] = []
        self._marks_before_recent: dict[str, str] = {}
        self._stamps = _stamp(self.journal_path), _stamp(self.snapshot_path)
        self._load()

    @property
    def exists(self) -> bool:
        return self._last is not None

    def _load(self) -> None:
        acknowledged = tally.read(self.folder)  # Before the files, so that it is never the newer.
        # The journal first: compaction replaces the snapshot first, so this pair always fits together.
        entries, data = read_if_there(self.journal_path), read_if_there(self.snapshot_path)
        if data is None:
            if self.folder.is_file():  # Windows reports what lies below a file as missing.
                raise NotADirectoryError
            # Only an interrupted first write leaves a journal with nothing in it, and no other trace.
            was_used = acknowledged or (self.folder / BACKUPS / SNAPSHOT).exists()
            if was_used or entries not in (None, journal.header(0)):
                raise damaged(self.snapshot_path, "is missing")
            return
        self.meta, self.tables = snapshot.decode(data, self.snapshot_path)
        self._marks_before_recent = dict(self.meta.marks)
        self._replay(journal.parse(entries or b""))
        if self._last is None:
            problem = "is missing" if entries is None else "is cut short" if entries else "is empty"
            raise damaged(self.journal_path, problem)
        # One short is let pass: a disk that only pretends to sync can tear the last line in a power cut.
        if acknowledged > self.meta.seq + 1:
            raise damaged(self.journal_path, "is cut short")
        if self.meta.format != snapshot.FORMAT:
            snapshot.migrate(self.meta, self.tables)
            # Any record may have changed, so no cache can be trusted.
            self.meta.marks = dict.fromkeys(self.tables, f"{self.meta.seq}:format-{snapshot.FORMAT}")
            self._recent, self._marks_before_recent = [], dict(self.meta.marks)

    def _replay(self, lines: list[JournalLine]) -> list[Tables]:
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

    def _note(self, operation: JournalEntry, checksum: bytes) -> None:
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

    def distrust(self) -> None:
        """Make the next `catch_up` ask for the files to be read again."""
        self._stamps = None, None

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
        if not self.exists:
            self._start()
        elif self.meta.format != snapshot.FORMAT:
            self.compact()

    def _start(self) -> None:
        # Some file systems have no modes, and a folder that holds other things is not ours to close.
        with suppress(OSError):
            if all(path.name in _UNFINISHED_BRAIN for path in self.folder.iterdir()):
                self.folder.chmod(0o700)
            sync_folder(self.folder.parent)
        # The journal first, so that a snapshot without one always means that it was lost.
        for name, data in reversed(files_of(self.meta, self.tables).items()):
            write_atomic(self.folder / name, data)
        self._follow_new_files()

    def commit(self, changes: Tables) -> None:
        """Make changes, which are already in `tables`, durable."""
        assert self._last is not None
        operation = JournalEntry(self.meta.seq + 1, changes)
        line, start = journal.encode(operation), self._last.end
        journal.append(self.journal_path, start, line)
        try:
            self._note(operation, line[:8])
            self._last = JournalLine(start, start + len(line), line[:8], None)
        except BaseException:  # Ctrl+C: the caller will take back what the journal already holds.
            self.distrust()
            raise
        tally.write(self.folder, operation.seq)

    @property
    def wants_compacting(self) -> bool:
        least, most = _COMPACT_BETWEEN
        size = self._stamps[1][1] if self._stamps[1] else 0
        return self._last is not None and self._last.end > min(most, max(least, size // 4))

    def compact(self, *, forget_past: bool = False) -> None:
        """Fold the journal into the snapshot. A crash at any point leaves a pair that reads the same."""
        if not self.exists:
            self._start()
            return
        meta = Meta(snapshot.FORMAT, self.meta.seq, self.meta.marks)
        fresh = files_of(meta, self.tables)
        # The old pair adds up to the new snapshot, so a repair from it loses nothing.
        # In an older format it would not fit the journal that follows.
        keep_old = not forget_past and meta.format == self.meta.format
        make_private_folder(self.folder / BACKUPS)
        for name, data in fresh.items():
            write_atomic(
                self.folder / BACKUPS / name, (self.folder / name).read_bytes() if keep_old else data
            )
        for name, data in fresh.items():
            write_atomic(self.folder / name, data)
        self.meta = meta
        self._follow_new_files()

    def _follow_new_files(self) -> None:
        header = journal.header(self.meta.seq)
        self._last = JournalLine(0, len(header), header[:8], None)
        self._stamps = _stamp(self.journal_path), _stamp(self.snapshot_path)
