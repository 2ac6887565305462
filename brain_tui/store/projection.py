"""Data that is worked out from tables, and kept up to date at the cost of what changed in them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, Self

from brain_tui.store.table import R, Records

RecordChanges = list[tuple[Any, Any]]
"""Each changed record before and after. None stands for one that was not there, or is gone."""
_HORIZON = timedelta(hours=1)


class Projection(ABC):
    """A view of tables that follows their changes, uncommitted ones too. Read it under the store's mutex."""

    def __init__(self, *tables: Records[Any]) -> None:
        self._watches = [(table, table.watch()) for table in tables]
        self._is_valid = False

    @abstractmethod
    def rebuild(self) -> None: ...

    @abstractmethod
    def apply(self, changes: RecordChanges) -> None: ...

    def update(self) -> Self:
        changes: RecordChanges = []
        for table, watch in self._watches:
            self._is_valid &= not watch.is_lost
            before, watch.before, watch.is_lost = watch.before, {}, False
            changes += [(old, new) for doc, old in before.items() if (new := table.at(doc)) or old]
        if changes or not self._is_valid:
            was_valid, self._is_valid = self._is_valid, False  # In case the work fails halfway.
            if was_valid:
                self.apply(changes)
            else:
                self.rebuild()
            self._is_valid = True
        return self


class Grouping(Projection, Generic[R]):
    """A table's records grouped by key, and by id within a group. A record may have several keys."""

    def __init__(self, table: Records[R], keys: Callable[[R], Iterable[Hashable]]) -> None:
        super().__init__(table)
        self._table, self._keys = table, keys
        self.groups: dict[Any, dict[str, R]] = {}

    def rebuild(self) -> None:
        groups = defaultdict[Any, dict[str, R]](dict)
        for record in self._table.all():
            for key in self._keys(record):
                groups[key][record.id] = record
        self.groups = dict(groups)

    def apply(self, changes: RecordChanges) -> None:
        for old, new in changes:
            keys = set(self._keys(new) if new else ())
            for key in set(self._keys(old) if old else ()) - keys:
                del self.groups[key][old.id]
                if not self.groups[key]:
                    del self.groups[key]
            for key in keys:
                self.groups.setdefault(key, {})[new.id] = new


class Timed(Projection, ABC):
    """A projection that also depends on the time. It is rebuilt hourly; in between, `due` is reapplied."""

    def __init__(self, *tables: Records[Any]) -> None:
        super().__init__(*tables)
        self.now = self.horizon = datetime.min.replace(tzinfo=UTC)
        self.due: dict[str, Any] = {}
        """By id, the records that time alone will change before `horizon`."""

    def at(self, now: datetime) -> Self:
        if not self.now <= now < self.horizon:
            self._is_valid, self.horizon = False, now + _HORIZON
        self.now = now
        self.update()
        self.apply([(record, record) for record in self.due.values()])
        return self
