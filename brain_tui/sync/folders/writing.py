"""Carrying out moves on disk. The index is written first, so that a crash leaves a file out of step."""

from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import InvalidInput
from brain_tui.model.keywords import Progress
from brain_tui.sync import kept
from brain_tui.sync.folders.folder import Folder, is_retired
from brain_tui.sync.folders.outward import Move

_FLUSHED = 50
"""New files. More than these are not flushed one by one, as the brain still holds them all."""
_REPLACED = 8


def carry_out(folder: Folder, moves: list[Move], progress: Progress) -> list[SyncedFile]:
    """The new ties of the moves that were made."""
    done = []
    for number, move in enumerate(moves):
        if number % 250 == 249:
            progress("Writing", number, len(moves))
        try:
            if _make(folder, move, durable=len(moves) <= _FLUSHED):
                done.append(move.tie.but(**move.outcome, replaced=_replaced(move)))
        except (OSError, InvalidInput) as error:
            folder.fail(move.tie.name, error)
    return done


def _replaced(move: Move) -> tuple[str, ...]:
    digests = (*move.tie.replaced, *([move.old.digest] if move.old else ()))
    return tuple(one for one in digests if not (move.new and move.new.digest == one))[-_REPLACED:]


def _make(folder: Folder, move: Move, *, durable: bool) -> bool:
    report, old, new = folder.report, move.old, move.new
    if new and not (old and old.name == new.name) and folder.holds(new.name):
        return False
    before, after = old.data if old else None, new.data if new else None
    if before == after and not (old and new and old.name != new.name):
        return True
    if old and old.secrets and move.memory:
        kept.save_note(folder.core, move.memory.id, old.data)
    name = old.name if old else new.name if new else ""
    if before != after and not folder.swap(name, before, after, durable=durable):
        return False
    if new and new.name != name:
        folder.rename(name, new.name)
    if not new or (old and is_retired(new.name) and not is_retired(name)):
        report.removed += 1
    else:
        report.written += 1
    return True
