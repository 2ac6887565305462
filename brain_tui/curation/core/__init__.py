"""What every job works with: the store, the settings, the clock, and who is asking."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from brain_tui.config import Config
from brain_tui.curation.core import policy, steps
from brain_tui.curation.core.policy import Caller
from brain_tui.model.caching import cached_property
from brain_tui.model.errors import InvalidInput, NotAllowed, NotFound, StoreError
from brain_tui.model.fields import shown
from brain_tui.model.ids import new_id
from brain_tui.model.memory import Memory
from brain_tui.model.times import Clock, iso
from brain_tui.search.index import Index
from brain_tui.store import oplog
from brain_tui.store.private_files import explained, write_atomic
from brain_tui.store.projection import Grouping, Projection
from brain_tui.store.store import Store
from brain_tui.store.table import R, Records

if TYPE_CHECKING:
    from brain_tui.search.vectors import Vectors

T = TypeVar("T")
P = TypeVar("P", bound=Projection)
SCRUB_MARK = "scrub-pending"


def quietly(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller who is not watching."""


@dataclass
class Operation:
    label: str
    """How undo names it. Never a memory's text, which a purge would have to find."""
    ids: list[str] = field(default_factory=list)


class Shared:
    """What all callers of one open brain share."""

    def __init__(self, folder: Path, config: Config) -> None:
        self.config = config
        self.store = Store(folder, config.lock_timeout)
        self.index = Index(self.store)
        self.projections: dict[object, Any] = {}
        self.project_names: dict[tuple[Path, str, int], str | None] = {}
        self.seen_by_sync: dict[str, Any] = {}
        self.operation: Operation | None = None
        self.model_problem: str | None = None
        self.destinations: dict[Path, Shared] = {}

    def close(self) -> None:
        self.index.cache.close()
        for other in self.destinations.values():
            other.close()

    def forget_vectors(self) -> None:
        vars(self).pop("vectors", None)

    @cached_property
    def synonyms(self) -> dict[str, tuple[str, ...]]:
        from brain_tui.text.tags import synonyms

        return synonyms(self.config.synonyms)

    @cached_property
    def vectors(self) -> "Vectors | None":
        from brain_tui.search.embedder import model_folder, why_off

        self.model_problem = why_off(self.config)
        if self.model_problem:
            return None
        try:
            from brain_tui.search.vectors import Vectors

            return Vectors(self.index, model_folder(self.config))
        except Exception as error:  # The runtime's errors share no base class, and words alone still work.
            self.model_problem = f"the model could not be loaded ({str(error)[:120]})"
            return None


class Core:
    def __init__(self, shared: Shared, caller: Caller, clock: Clock) -> None:
        self.shared, self.caller, self.now = shared, caller, clock
        self.store, self.index, self.config = shared.store, shared.index, shared.config
        self._rehearse: Callable[[], None] | None = None

    def rehearsing(self, rehearse: Callable[[], None]) -> "Core":
        """A copy that calls `rehearse` while an operation's changes are pending. Raising refuses them."""
        copy = Core(self.shared, self.caller, self.now)
        copy._rehearse = rehearse
        return copy

    @property
    def vectors(self) -> "Vectors | None":
        return None if self.caller.is_hook else self.shared.vectors

    @contextmanager
    def reading(self) -> Iterator[datetime]:
        """Hold the store up to date and unchanged by other threads, and yield the time."""
        self._refuse_if_scoped()
        with self.store.mutex:
            self.store.refresh()
            yield self.now()

    @contextmanager
    def operation(
        self, name: str, label: str = "", *, undoable: bool = True, key: str | None = None
    ) -> Iterator[Operation]:
        """One transaction, with its check of the policy, its undo step and its log line. They nest."""
        if key is None:
            self._refuse_if_scoped()
        with self.store.mutex:
            if self.shared.operation:
                yield Operation(label)
                return
            with self.store.transaction():
                revision = self.store.revision
                self.shared.operation = operation = Operation(label or name)
                try:
                    yield operation
                finally:
                    self.shared.operation = None
                policy.check(self.store, self.caller)
                if self._rehearse:
                    self._rehearse()
                if undoable and not self.caller.agent:
                    steps.record(self.store, operation.label, self.now())
            if self.store.revision != revision:
                self.log(name, operation.ids)
            with suppress(StoreError):
                self.finish_scrubbing()

    def demand_scrubbing(self) -> None:
        """Before a text is destroyed, leave a mark that outlives a crash and stays until no file holds it."""
        with explained("write to", self.store.folder):
            write_atomic(self.store.folder / SCRUB_MARK, b"")

    def finish_scrubbing(self) -> None:
        """Make the journal, the last good copy and the index anew, if a purge has asked for that."""
        mark = self.store.folder / SCRUB_MARK
        if mark.exists():
            with self.store.exclusive(), explained("clean", self.store.folder):
                self.store.compact(forget_past=True)
                self.index.cache.erase()
                self.shared.seen_by_sync.clear()
                self.shared.forget_vectors()
                mark.unlink(missing_ok=True)

    def _refuse_if_scoped(self) -> None:
        if self.caller.scope is not None:
            raise NotAllowed(
                f"The skill {self.caller.skill} may only read and write run records under its keys."
            )

    def log(self, name: str, ids: list[str]) -> None:
        who = {"author": self.caller.author, "interface": self.caller.interface}
        event = {"time": iso(self.now()), "operation": name, "ids": ids} | who
        oplog.record(self.store.folder, dict(event), self.config.on_event)

    def projection(self, kind: Callable[["Core"], P]) -> P:
        """This brain's one projection of a kind."""
        if kind not in self.shared.projections:
            self.shared.projections[kind] = kind(self)
        found: P = self.shared.projections[kind]
        return found

    def grouped(self, table: Records[R], keys: Callable[[R], Iterable[Hashable]]) -> dict[Any, dict[str, R]]:
        """The records under each of their `keys`, by id. Hold the store's mutex while reading it."""
        if keys not in self.shared.projections:
            self.shared.projections[keys] = Grouping(table, keys)
        grouping: Grouping[R] = self.shared.projections[keys]
        return grouping.update().groups

    def group(self, table: Records[R], keys: Callable[[R], Iterable[Hashable]], key: Hashable) -> list[R]:
        with self.store.mutex:
            return list(self.grouped(table, keys).get(key, {}).values())

    def require_person(self, doing: str) -> None:
        if self.caller.agent:
            raise NotAllowed(
                f"Only a person can {doing}; this call was made as the agent {self.caller.agent}."
            )

    def memory(self, prefix: str) -> Memory:
        """The memory with this id, or with the only id that starts so."""
        wanted = prefix.strip().lower()
        if exact := self.store.memories.get(wanted):
            return exact
        return only([m for m in self.store.memories.all() if m.id.startswith(wanted)], prefix, "memory")

    def fresh_id(self) -> str:
        while (candidate := new_id()) in self.store.memories or candidate in self.store.tombstones:
            pass
        return candidate


def only(found: list[T], prefix: str, noun: str) -> T:
    if not prefix.strip():
        raise InvalidInput(f"The id of a {noun} cannot be empty.")
    if len(found) > 1:
        raise InvalidInput(f"{shown(prefix)} starts the id of more than one {noun}. Give more of it.")
    if not found:
        raise NotFound(f"No {noun} has the id {shown(prefix)}.")
    return found[0]
