"""The one way in which a user's file is changed: only while it still holds the bytes that were read."""

import errno
import os
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from brain_tui.curation.memories import intake
from brain_tui.markdown.document import Document
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput, WouldChangeMeaning
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.vocabulary import REDACTED
from brain_tui.repository import git
from brain_tui.retrying import retried
from brain_tui.store.private_files import opened, sync_folder, write_all
from brain_tui.sync.container import Container
from brain_tui.text.secrets import spans_in, unclosed_private

_FLUSHED = 50
"""The most writes in a batch whose new files are flushed one by one. The brain still holds them all."""


class Write(NamedTuple):
    """A change to one file of a container. What it will hold has been parsed and checked."""

    name: str
    old: bytes | None
    new: bytes | None
    entries: Sequence[SyncedFile] = ()
    """As they are once it is made."""
    keep: Callable[[], None] | None = None
    """Saves what an undo of it needs."""
    affected: int = 0
    """How many memories lose their text or get another."""
    notes: Sequence[str] = ()
    renamed: str | None = None
    is_needed: bool = False
    """The writes after it are not made without it."""

    def check(self) -> None:
        """Raise if the write would drop lines that an unclosed tag hides, since nobody was shown them."""
        hidden = unclosed_private(decode(self.old).text) if self.old and self.new is not None else None
        if hidden and hidden[1] not in decode(self.new or b"").text:
            tag = f"the <private> on line {hidden[0]} is never closed"
            raise WouldChangeMeaning(f"{tag}, so all that follows would go with it")

    def lines(self) -> tuple[list[str], list[str]]:
        """The lines that the file loses, and those that it gains. Blank ones are left out."""
        from rapidfuzz.distance import Indel

        old, new = (list(_shown_lines(data)) for data in (self.old, self.new))
        changes = [one for one in Indel.opcodes(old, new) if one.tag != "equal"]
        lost = [line for one in changes for line in old[one.src_start : one.src_end]]
        return lost, [line for one in changes for line in new[one.dest_start : one.dest_end]]


def _shown_lines(data: bytes | None) -> Iterator[str]:
    """A file's lines without the blank ones, redacted, with a mark for each line that a secret takes up."""
    document = Document(decode(data or b"").text, spans_in)
    pairs = zip(document.lines, document.safe, strict=True)
    return (safe.rstrip() or REDACTED for line, safe in pairs if line.strip())


def make(container: Container, write: Write, *, durable: bool = True) -> bool:
    """Make one write. Gives False, with a warning, if someone else changed the file first."""
    path, report = container.target(write.name or write.renamed or ""), container.report
    moved = container.target(write.renamed) if write.renamed and write.new is not None else path
    if write.old == write.new and moved == path:
        return True
    if not container.record.is_mirror:
        write.check()
    if write.old is None:
        container.require()
        if container.has_lost_its_checkout:
            raise InvalidInput("Its checkout is missing.")
    if write.keep:
        write.keep()
    if write.new is not None:
        moved.parent.mkdir(parents=True, exist_ok=True)
    if write.old is None:
        path = moved
    if (moved != path and os.path.lexists(moved)) or not swap(path, write.old, write.new, durable=durable):
        container.warn(
            write.name, "Someone else wrote to it meanwhile. Their text stays, and it was read again."
        )
        return False
    if moved != path:
        path.rename(moved)
    report.files.append(container.path_of(write.name))
    report.warnings += write.notes
    if write.new is None or (moved.parent.name == ".retired" and path.parent.name != ".retired"):
        report.removed += 1
    elif not write.is_needed:
        report.written += 1
    return True


def carry_out(container: Container, writes: Sequence[Write], progress: Progress) -> list[SyncedFile] | None:
    """The entries of the writes that were made; None if a file had changed, so that it must be read again."""
    done, has_lost, head = list[SyncedFile](), False, ""
    for number, write in enumerate(writes):
        if number % 250 == 249:
            progress("Writing", number, len(writes))
        try:
            is_made = make(container, write, durable=len(writes) <= _FLUSHED)
            has_lost |= not is_made
        except (OSError, InvalidInput) as error:
            is_made = False
            container.fail(write.name, error)
        if is_made and write.old != write.new and not container.record.is_mirror:
            head = head or git.head(container.target(write.name)) or " "
            done += (entry.but(head=head.strip(), written=container.now) for entry in write.entries)
        elif is_made:
            done += write.entries
        elif write.is_needed:
            break
    return done if done or not has_lost else None


def fit_to_undo(container: Container, due: Sequence[SyncedFile]) -> list[SyncedFile]:
    """The entries that an undo may write. A text that must not return to its file is archived instead."""
    core, left = container.core, []
    there = filter(None, (container.memory_of(entry) for entry in container.entries.values() if entry.seen))
    read_at = {memory.content: memory.imported for memory in there}
    for entry in due:
        memory = None if entry.seen else container.wanted(entry)
        if memory and (why := _why_not_back(container, entry, memory, read_at.get(memory.content))):
            with core.operation("sync", undoable=False):
                core.store.memories.put(intake.gone(memory, container.now))
            container.warn(entry.name, f"{why}, so {memory.id} is archived. `brain restore` brings it back.")
        else:
            left.append(entry)
    return left


def _why_not_back(
    container: Container, entry: SyncedFile, memory: Memory, twin: datetime | None
) -> str | None:
    """Why a text must not return to its file, or None. `twin` is when an equal text arrived from there."""
    if container.has_lost_its_checkout:
        return "Its checkout is missing"
    if container.record.is_document and not container.path.exists():
        others = filter(None, map(container.memory_of, container.entries.values()))
        if any(other.missing for other in others):
            return "Its file was renamed or deleted"
    if twin and entry.written and twin > entry.written:
        return "It has that text again"
    line = max(re.split(rf"\n|{re.escape(REDACTED)}", memory.content), key=len).strip()[:200]
    is_foreign = line and entry.head and git.is_foreign(line, container.target(entry.name), entry.head)
    return "This branch never had that text" if is_foreign else None


def swap(path: Path, old: bytes | None, new: bytes | None, *, durable: bool = True) -> bool:
    """Turn `old` into `new`, where None is no file. False if someone else got there first."""
    if old is None:
        return new is None or _create(path, new, durable)
    try:
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "It is read-only, so it was left as it is")
        # Each try compares the bytes anew, since the program in the way may be a writer.
        if new is not None and path.stat().st_nlink > 1:
            return _overwrite(path, old, new)
        return retried(lambda: _remove(path, old) if new is None else _replace(path, old, new))
    except FileNotFoundError:
        return False


def _temporary(path: Path) -> Path:
    """A file's temporary path. It is always the same, so that crashes leave no pile for a purge to miss."""
    return path.with_name(f".{path.name}.tmp")


@contextmanager
def _prepared(path: Path, data: bytes, mode: int | None, durable: bool) -> Iterator[Path]:
    temporary = _temporary(path)
    try:
        temporary.unlink(missing_ok=True)
        with opened(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if mode is None else mode) as file:
            write_all(file, data)
            if durable:
                os.fsync(file)
        if mode is not None:
            temporary.chmod(mode)  # The umask has had its say on it.
        yield temporary
    finally:
        with suppress(OSError):
            temporary.unlink()


def _create(path: Path, data: bytes, durable: bool) -> bool:
    with _prepared(path, data, None, durable) as temporary:
        if os.path.lexists(path):
            return False
        temporary.replace(path)
    if durable:
        sync_folder(path.parent)
    return True


def _replace(path: Path, old: bytes, new: bytes) -> bool:
    with path.open("rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        with _prepared(path, new, stat.S_IMODE(status.st_mode), True) as temporary:
            if file.read() != old or path.stat().st_ino != status.st_ino:
                return False
            if os.name != "posix":
                file.close()  # Windows replaces no open file. A writer that has it open fails the rename.
            temporary.replace(path)
        sync_folder(path.parent)
        # A write between the check and the rename went into the file that we still hold open.
        theirs = old if file.closed else os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0)
    if theirs != old:
        _replace(path, new, theirs)
    return theirs == old


def _overwrite(path: Path, old: bytes, new: bytes) -> bool:
    """Write in place, which keeps hard links. A copy of the old bytes stands by in case of a crash."""
    with path.open("r+b", buffering=0) as file, _prepared(path, old, stat.S_IMODE(path.stat().st_mode), True):
        if file.read() != old:
            return False
        try:
            _fill(file.fileno(), new)
        except OSError:
            _fill(file.fileno(), old)
            raise
    return True


def _fill(file: int, data: bytes) -> None:
    os.lseek(file, 0, os.SEEK_SET)
    write_all(file, data)
    os.ftruncate(file, len(data))
    os.fsync(file)


def _remove(path: Path, old: bytes) -> bool:
    aside = path.replace(_temporary(path))
    is_still = False
    try:
        is_still = aside.read_bytes() == old
    finally:
        if is_still or os.path.lexists(path):
            aside.unlink()
        else:
            aside.replace(path)
    return is_still
