"""Completing what is being typed in a query or a field."""

from collections.abc import Callable, Iterable, Iterator

from textual.suggester import Suggester

from brain_tui.model.memory import Memory
from brain_tui.search.query import CHOICES, FIELDS, quote


class Completer(Suggester):
    def __init__(self, complete: Callable[[str], str | None]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.complete = complete

    async def get_suggestion(self, value: str) -> str | None:
        return self.complete(value)


def first_fit(text: str, typed: str, options: Iterable[str]) -> str | None:
    """The text, completed to the first option that starts with `typed`."""
    found = next((option for option in options if option.startswith(typed) and option != typed), None)
    return found and text + found[len(typed) :]


def _values_of(field: str, memories: Iterable[Memory]) -> Iterator[str]:
    name = {"tag": "tags", "entity": "entities"}.get(field, field)
    if name not in ("tags", "entities", "project", "author", "repo", "branch", "scope"):
        return
    for memory in memories:
        given = getattr(memory, name) or ()
        yield from map(quote, given if isinstance(given, tuple) else [given])


def complete_query(text: str, memories: Iterable[Memory]) -> str | None:
    field, colon, value = text.rpartition(" ")[2].removeprefix("-").partition(":")
    if colon:
        return first_fit(text, value.rpartition(",")[2], CHOICES.get(field) or _values_of(field, memories))
    return first_fit(text, field, (f"{name}:" for name in FIELDS)) if len(field) > 1 else None
