"""Who is asking, and what an agent may see and change."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from brain_tui.config import Config, Scope
from brain_tui.model.bookkeeping import PROCEDURE_FORMATS, SyncedFile
from brain_tui.model.errors import NotAllowed
from brain_tui.model.memory import USE_FIELDS, Memory
from brain_tui.store.store import Store

_PERSONS_TABLES = ("identities", "tombstones", "followed")
_NOT_IN_A_FILE = USE_FIELDS | {"held", "links"}


@dataclass(frozen=True)
class Caller:
    agent: str | None = None
    """None for a person."""
    session: str | None = None
    interface: str = "python"
    folder: Path | None = None
    """The working folder, if not this process's own."""
    skill: str | None = None
    scope: Scope | None = None
    is_sync: bool = False
    """It brings in what a synced file holds. Sync has its own rules for what a file may change."""

    @property
    def is_hook(self) -> bool:
        """Whether the caller is a hook, which has no time to ask git or to load the model."""
        return self.interface == "hook"

    @property
    def is_demo(self) -> bool:
        """Whether the caller is the demo, which keeps away from the user's own files."""
        return self.interface == "demo"

    @property
    def author(self) -> str:
        return self.agent or "person"


def reaches_agents(config: Config, now: datetime) -> Callable[[Memory], bool]:
    gate = config.gate
    return lambda m: (
        m.is_live(now)
        and not (m.held or m.source_format in PROCEDURE_FORMATS or (gate and m.status == "candidate"))
    )


def is_in_a_file(store: Store, memory: Memory) -> bool:
    """Whether a change to it would change a synced file that agents load."""
    loaded = (one for one in store.folders.all() if not one.is_mirror)
    return any(SyncedFile(one.id, memory.id).id in store.files for one in loaded)


def is_guarded(store: Store, memory: Memory) -> bool:
    """Whether only a person may change it."""
    return memory.protected or is_in_a_file(store, memory)


def must_propose(store: Store, caller: Caller, memory: Memory) -> bool:
    return bool(caller.agent) and not caller.is_sync and is_guarded(store, memory)


def check(store: Store, caller: Caller) -> None:
    """Refuse the open transaction if it holds a change that the caller may not make."""
    if not caller.agent or caller.is_sync:
        return
    refused = [f"the {name}" for name in _PERSONS_TABLES if store.tables[name].pending()]
    refused += [
        f"the memory {memory.id}"
        for old, new in store.memories.pending()
        if (memory := old or new) and not _is_allowed(store, old, new)
    ]
    if refused:
        raise NotAllowed(
            f"Only a person can change {refused[0]}; this call was made as the agent {caller.agent}."
        )


def _is_allowed(store: Store, old: Memory | None, new: Memory | None) -> bool:
    if not (old and new):
        return new is not None and not new.protected
    changed = {name for name in Memory.__struct_fields__ if getattr(old, name) != getattr(new, name)}
    if old.protected or new.protected:
        return changed <= USE_FIELDS
    return changed <= _NOT_IN_A_FILE or not is_in_a_file(store, old)
