"""What undo needs to give back the same bytes. It may hold secrets, so it lies outside the store."""

from collections.abc import Collection
from pathlib import Path

from brain_tui.curation.core import Core
from brain_tui.model.ids import digest
from brain_tui.store.private_files import make_private_folder, write_atomic

_KEPT = "kept"


def path_of(core: Core, name: str) -> Path:
    return core.store.folder / _KEPT / name


def save(path: Path, data: bytes | None) -> None:
    """Readable by its owner only. None removes it."""
    if data is None:
        path.unlink(missing_ok=True)
    else:
        make_private_folder(path.parent)
        write_atomic(path, data)


def ledgers(core: Core) -> list[Path]:
    return sorted(path_of(core, "").glob("*.json"))


def save_note(core: Core, memory_id: str, data: bytes) -> None:
    save(path_of(core, f"{memory_id}-{digest(data)}.note"), data)


def notes_of(core: Core, memory_id: str) -> list[bytes]:
    """The files of a memory that held secrets when they were replaced or removed, newest first."""
    paths = sorted(path_of(core, "").glob(f"{memory_id}-*.note"), key=lambda path: -path.stat().st_mtime_ns)
    return [path.read_bytes() for path in paths]


def forget_notes(core: Core, ids: Collection[str]) -> None:
    """Also whatever a crash left half written."""
    for path in path_of(core, "").glob("*"):
        if path.name.partition("-")[0] in ids or path.suffix == ".tmp":
            path.unlink()
