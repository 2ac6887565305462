"""Working out what must change in a client's files, and then changing all of them or none."""

import codecs
import difflib
import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain_tui.agents.connect.entries import SettingsFile, files_of
from brain_tui.agents.connect.launch import Launch
from brain_tui.model.errors import BrainError
from brain_tui.retrying import retried

_BACKUP_SUFFIX = ".brain-tui.bak"


class SettingsChange(NamedTuple):
    """A change to one settings file. `before` or `after` is None where the file does not exist."""

    path: Path
    before: bytes | None
    after: bytes | None
    diff: str
    backup: bytes | None
    """What the backup beside the file holds once the change is made."""

    @property
    def backup_path(self) -> Path:
        return _backup_path(self.path)

    @property
    def action(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "edit"


def plan(client: str, launch: Launch, *, remove: bool) -> list[SettingsChange]:
    if not remove and (cache := launch.cache):
        raise BrainError(
            f"This copy of brain-tui lies in the cache {cache}, and its hooks would break when that "
            "is cleared. Install it with `pipx install` or `uv tool install`, and connect with that."
        )
    changes = []
    for file in files_of(client):
        try:
            change = _disconnect(file, launch) if remove else _connect(file, launch)
        except (OSError, ValueError, RecursionError) as error:
            raise BrainError(
                f"Cannot use {file.path}: {_cause(error)}. No file was changed; mend it and try again."
            ) from None
        if change.after != change.before:
            changes.append(change)
    return changes


def apply(changes: list[SettingsChange]) -> None:
    for change in changes:
        if change.before is not None and not os.access(change.path, os.W_OK):
            raise BrainError(f"{change.path} is read-only. No file was changed.")
    # A backup is written before its file changes, and dropped only after.
    steps: list[tuple[Path, bytes | None]] = []
    steps += [(change.backup_path, change.backup) for change in changes if change.backup is not None]
    steps += [(change.path, change.after) for change in changes]
    steps += [(change.backup_path, None) for change in changes if change.backup is None]
    done: list[tuple[Path, bytes | None]] = []
    try:
        for path, data in steps:
            if (earlier := _read(path)) != data:
                _write(path, data)
                done.append((path, earlier))
    except BaseException as error:
        for written, earlier in reversed(done):
            with suppress(OSError):
                _write(written, earlier)
        if isinstance(error, OSError):
            raise BrainError(f"Could not write {path}: {_cause(error)}. No file was changed.") from None
        raise


def _connect(file: SettingsFile, launch: Launch) -> SettingsChange:
    before, backup = _read(file.path), _read(_backup_path(file.path))
    text = _text(before)
    connected, rest = file.connected(text, launch), file.disconnected(text)
    # Connecting again must not replace the copy from before the first time.
    if before is not None and (rest == text or (backup is None and not file.is_blank(rest))):
        backup = before
    return SettingsChange(
        file.path, before, _encoded(connected, before), _diff(file, text, connected), backup
    )


def _disconnect(file: SettingsFile, launch: Launch) -> SettingsChange:
    before, backup = _read(file.path), _read(_backup_path(file.path))
    text = _text(before)
    rest = file.disconnected(text)
    if rest == text:
        after = before
    elif backup is not None and _only_we_changed(file, backup, rest, launch):
        after, backup = backup, None
    elif file.is_blank(rest) and not file.path.is_symlink():
        after = None
    else:
        after, backup = _encoded(rest, before), before if backup is None else backup
    return SettingsChange(file.path, before, after, _diff(file, text, rest), backup)


def _only_we_changed(file: SettingsFile, backup: bytes, rest: str, launch: Launch) -> bool:
    """Whether the file differs from its backup only by our entries, so that the backup can be restored."""
    try:
        original = _text(backup)
        return not file.our_part(original) and file.disconnected(file.connected(original, launch)) == rest
    except ValueError:
        return False


def _diff(file: SettingsFile, before: str, after: str) -> str:
    old, new = file.our_part(before).splitlines(), file.our_part(after).splitlines()
    lines = difflib.unified_diff(old, new, str(file.path), str(file.path), lineterm="")
    # The line numbers would be those of our part, not of the file.
    return "\n".join("@@" if line.startswith("@@") else line for line in lines)


def _cause(error: BaseException) -> str:
    if isinstance(error, UnicodeError):
        return "it is not UTF-8 text"
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return (isinstance(error, OSError) and error.strerror) or str(error)


def _backup_path(path: Path) -> Path:
    return path.with_name(path.name + _BACKUP_SUFFIX)


def _text(data: bytes | None) -> str:
    return (data or b"").decode("utf-8-sig")


def _encoded(text: str, like: bytes | None) -> bytes:
    return text.encode("utf-8-sig" if like and like.startswith(codecs.BOM_UTF8) else "utf-8")


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _write(path: Path, data: bytes | None) -> None:
    """Replace a file atomically, through a symlink and keeping its mode. None deletes it."""
    target = path.resolve()
    if data is None:
        target.unlink()
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    temporary = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(descriptor)
        with suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        retried(lambda: temporary.replace(target))
    finally:
        temporary.unlink(missing_ok=True)
