"""Rewriting whole files as one step, and back at its undo. All of them are changed, or none."""

import base64
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from brain_tui.curation.core import Core
from brain_tui.model.advice import Rewrite
from brain_tui.model.encoding import decode
from brain_tui.model.errors import BrainError, InvalidInput
from brain_tui.sources import files
from brain_tui.store.private_files import explained, make_private_folder, read_if_there, write_atomic
from brain_tui.sync.mending import changed_meanwhile
from brain_tui.sync.writing import swap
from brain_tui.text.merging import merged

Edits = Mapping[str, tuple[bytes | None, bytes | None]]
"""By path, the bytes before and after. None is no file."""


def _kept(core: Core, name: str) -> Path:
    return core.store.folder / "kept" / f"{name}.rewrite"


def record(core: Core, label: str, edits: Edits) -> None:
    """Store a rewrite as a step. The step then writes its files, just as a redo does."""
    core.require_person("rewrite a file")
    with core.operation("rewrite", label), explained("write", core.store.folder):
        rewrite = core.store.rewrites.put(Rewrite(core.fresh_id(), tuple(edits)))
        make_private_folder(_kept(core, rewrite.id).parent)
        spelled = [
            [None if one is None else base64.b64encode(one).decode() for one in pair]
            for pair in edits.values()
        ]
        write_atomic(_kept(core, rewrite.id), json.dumps(spelled).encode())


def _pairs_in(path: Path) -> list[list[bytes | None]]:
    kept = json.loads(read_if_there(path) or b"[]")
    return [[None if one is None else base64.b64decode(one) for one in pair] for pair in kept]


def due(core: Core, changes: Iterable[tuple[Rewrite | None, Rewrite | None]]) -> Edits:
    """The writes for rewrites that are made or taken back. A later edit is kept, or refuses them."""
    edits = {}
    for old, new in changes:
        rewrite = new or old
        assert rewrite
        if not (pairs := _pairs_in(_kept(core, rewrite.id))):
            raise InvalidInput(f"A purge has erased what {rewrite.paths[0]} held, so it was left as it is.")
        for path, pair in zip(rewrite.paths, pairs, strict=True):
            before, after = pair if new else pair[::-1]
            try:
                now = files.load(path) if Path(path).exists() else None
            except OSError as error:
                raise InvalidInput(f"{path}: {files.cause(error)}") from None
            edits[path] = (
                now,
                after if now in (before, after) else _with_later_edits(path, before, after, now),
            )
    return edits


def _with_later_edits(path: str, before: bytes | None, after: bytes | None, now: bytes | None) -> bytes:
    if before is not None and after is not None and now is not None:
        text = merged(decode(before).text, decode(after).text, decode(now).text)
        if text is not None:
            return decode(now).encode(text)
    raise InvalidInput(f"{path} has changed since in the same lines, so no file was changed.")


def make(edits: Edits) -> list[str]:
    """Write the edits, and give the changed files. Files that gain text go first, so a crash loses none."""
    done: list[str] = []
    try:
        for path, (old, new) in sorted(
            edits.items(), key=lambda edit: len(edit[1][0] or b"") - len(edit[1][1] or b"")
        ):
            if old != new:
                _write(Path(path), old, new)
                done.append(path)
    except BrainError:
        for path in reversed(done):
            with suppress(BrainError):
                _write(Path(path), *edits[path][::-1])
        raise
    return done


def _write(path: Path, old: bytes | None, new: bytes | None) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not swap(path, old, new):
            raise BrainError(changed_meanwhile(path))
    except OSError as error:
        raise BrainError(f"{path}: {error.strerror or error}.") from None
    if new is None:
        with suppress(OSError):  # It goes only if it is empty.
            path.parent.rmdir()


def forget(core: Core, texts: Iterable[str]) -> None:
    """Drop what is kept of the files that held a line of one of these texts."""
    lines = {max(text.replace("[REDACTED]", "\n").split("\n"), key=len).strip() for text in texts}
    for path in _kept(core, "").parent.glob("*.rewrite"):
        held = [decode(data).text for pair in _pairs_in(path) for data in pair if data]
        if any(line in text for text in held for line in lines):
            path.unlink()
