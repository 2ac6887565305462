"""One flag per field of a memory, for `remember` and `edit`."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from brain_tui.model import vocabulary as words
from brain_tui.model.fields import SETTABLE

F = TypeVar("F", bound=Callable[..., Any])
_HELP = {
    "type": ", ".join(words.TYPES),
    "tier": ", ".join(words.TIERS),
    "status": ", ".join(words.STATUSES),
    "importance": "1 to 10, low, medium, high, or a fraction below 1",
    "confidence": "0 to 1",
    "ttl_days": "Days until it expires, or none",
    "tags": "Separated by commas",
    "entities": "Separated by commas",
    "people": "Entities that are people",
    "method": ", ".join(words.METHODS),
    "scope": "Free text; global, or project:NAME, sets the project",
    "kind": ", ".join(words.KINDS),
    "category": ", ".join(words.CATEGORIES),
    "domain": ", ".join(words.DOMAINS),
}


def field_flags(function: F) -> F:
    function = click.option("--meta", multiple=True, metavar="KEY=VALUE", help="Metadata; repeat it")(
        function
    )
    for name in reversed([name for name in SETTABLE if name not in ("content", "metadata")]):
        function = click.option(f"--{name.replace('_', '-')}", help=_HELP.get(name))(function)
    return function


def given_fields(flags: dict[str, Any]) -> dict[str, Any]:
    fields = {name: value for name, value in flags.items() if value is not None and name != "meta"}
    if flags["meta"]:
        fields["metadata"] = pairs(flags["meta"], "--meta")
    return fields


def pairs(given: tuple[str, ...], flag: str) -> dict[str, str]:
    split = [pair.partition("=") for pair in given]
    if not all(key and sign for key, sign, _ in split):
        raise click.UsageError(f"{flag} takes KEY=VALUE.", click.get_current_context())
    return {key: value for key, _, value in split}
