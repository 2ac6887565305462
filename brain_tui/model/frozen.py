"""Maps and lists that cannot be changed, for the free-form values of records that every reader shares."""

from typing import Any, NoReturn

from msgspec.structs import force_setattr


def _refuse(*arguments: object, **keywords: object) -> NoReturn:
    raise TypeError("A stored record is read-only. Change a copy, and give that to `edit`.")


class FrozenDict(dict[str, Any]):
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # A copy is an ordinary map.


class FrozenList(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


EMPTY: dict[str, Any] = FrozenDict()


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return FrozenDict({key: _frozen(inner) for key, inner in value.items()}) or EMPTY
    return FrozenList(map(_frozen, value)) if isinstance(value, list | tuple) else value


def freeze(record: Any, field: str) -> None:
    """Make a record's mapping field read-only. Call it in `__post_init__`."""
    if not isinstance(value := getattr(record, field), FrozenDict):
        force_setattr(record, field, _frozen(value))
