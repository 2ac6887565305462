"""Settings and folders. A mistake in the config file is named and its default is used."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from string import Formatter
from typing import Any

import msgspec

from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput

APP = "brain-tui"
VOICE_FIELDS = ("action", "id", "title", "type", "tier", "confidence", "linked_count", "reason")


class Route(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Sends a new memory to another brain when every given condition holds."""

    to: str
    folder: str | None = None
    entity: str | None = None
    content: str | None = None
    metadata: dict[str, Any] = {}


class Scope(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    read: frozenset[str] = frozenset()
    write: frozenset[str] = frozenset()


class Config(msgspec.Struct, kw_only=True):
    skip_threshold: float = 0.90
    patch_threshold: float = 0.75
    link_threshold: float = 0.70
    max_links: int = 5
    default_scope: str | None = None
    gate: bool = False
    stale_days: int = 90
    lock_timeout: int = 30
    theme: str | None = None
    transcripts: bool = True
    semantic: bool = True
    model: str | None = None
    on_event: str | list[str] | None = None
    synonyms: dict[str, tuple[str, ...]] = {}
    voice: dict[str, str] = {}
    keys: dict[str, str] = {}
    destinations: dict[str, str] = {}
    scopes: dict[str, Scope] = {}
    routes: list[Route] = []
    problems: list[str] = []


def config_folder() -> Path:
    return _user_folder("XDG_CONFIG_HOME", "~/.config", "user_config_path")


def data_folder() -> Path:
    return _user_folder("XDG_DATA_HOME", "~/.local/share", "user_data_path")


def _user_folder(variable: str, on_linux: str, finder: str) -> Path:
    if root := os.environ.get(variable) or (sys.platform == "linux" and expanded(on_linux)):
        return Path(root) / APP
    import platformdirs  # Slow enough to import that a hook would feel it.

    return Path(getattr(platformdirs, finder)(APP, appauthor=False))


def expanded(path: str | os.PathLike[str]) -> Path:
    """A path with `~` filled in. An unknown `~name` stays as typed, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def config_path() -> Path:
    named = os.environ.get("BRAIN_CONFIG")
    return expanded(named) if named else config_folder() / "config.toml"


def default_brain() -> Path:
    return data_folder() / "default"


def brain_folder(named: str | os.PathLike[str] | None, config: Config) -> Path:
    """The folder meant by a destination's name or a path, else by BRAIN_PATH, else the default."""
    named = named or os.environ.get("BRAIN_PATH") or "default"
    if isinstance(named, str):
        named = config.destinations.get(named) or (default_brain() if named == "default" else named)
    return expanded(named).absolute()


def _typed(kind: Any, value: object, key: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"{key}: {str(error).replace('`', '').replace('$.', '')}.") from None


def _template(value: object, key: str) -> str:
    template = str(_typed(str, value, key))
    if key.partition(".")[2] not in ("new", "patched", "skipped", "conflict"):
        raise InvalidInput(f"{key} is not an action. Use new, patched, skipped or conflict.")
    try:
        plain = all(
            name is None or (name in VOICE_FIELDS and not spec and not conversion)
            for _, name, spec, conversion in Formatter().parse(template)
        )
    except ValueError:
        plain = False
    if not plain:
        raise InvalidInput(f"{key} may only use {', '.join(f'{{{name}}}' for name in VOICE_FIELDS)}.")
    return template


def _folder(value: object, key: str) -> str:
    """A folder setting as an absolute path. It starts at the config file, since hooks run in any folder."""
    if not fields.line(_typed(str, value, key), key):
        raise InvalidInput(f"{key} needs the path of a folder.")
    return str(config_path().absolute().parent / expanded(str(value)))


def _route(config: Config, value: object, key: str) -> Route:
    route: Route = _typed(Route, value, key)
    if route.to not in (names := ["default", *config.destinations]):
        raise InvalidInput(f"{key}.to names no destination. Use one of: {', '.join(names)}.")
    folder = None if route.folder is None else _folder(route.folder, f"{key}.folder")
    return msgspec.structs.replace(route, folder=folder)


_Validator = Callable[[object, str], Any]
_text = partial(_typed, str)
_SETTINGS: dict[str, tuple[str, _Validator]] = {
    "default_scope": ("default_scope", fields.line),
    "on_event": ("on_event", partial(_typed, str | list[str])),
    "thresholds.skip": ("skip_threshold", fields.fraction),
    "thresholds.patch": ("patch_threshold", fields.fraction),
    "thresholds.link": ("link_threshold", fields.fraction),
    "links.max": ("max_links", partial(fields.whole, 0, 50)),
    "review.gate": ("gate", partial(_typed, bool)),
    "review.stale_days": ("stale_days", partial(fields.whole, 1, 36_500)),
    "store.lock_timeout": ("lock_timeout", partial(fields.whole, 0, 3_600)),
    "sessions.transcripts": ("transcripts", partial(_typed, bool)),
    "ui.theme": ("theme", _text),
    "semantic.enabled": ("semantic", partial(_typed, bool)),
    "semantic.model": ("model", _folder),
}
_OPEN_TABLES: dict[str, _Validator] = {
    "synonyms": fields.names,
    "voice": _template,
    "keys": _text,
    "destinations": _folder,
    "scopes": partial(_typed, Scope),
}


def load_config() -> Config:
    config, path = Config(), config_path()
    if not os.path.exists(path) and not os.environ.get("BRAIN_CONFIG"):  # noqa: PTH110  # It cannot raise.
        return config
    import tomllib

    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        config.problems.append(f"{path} could not be read, so the defaults are used: {error}")
        return config
    # Routes last, because they name destinations.
    for key, value in sorted(_entries(document), key=lambda entry: entry[0].startswith("routes[")):
        try:
            _apply(config, key, value)
        except InvalidInput as error:
            config.problems.append(f"Config: {error}")
    return config


def _entries(document: dict[str, Any]) -> list[tuple[str, object]]:
    entries: list[tuple[str, object]] = []
    for section, value in document.items():
        if isinstance(value, dict):
            entries += [(f"{section}.{name}", inner) for name, inner in value.items()]
        elif section == "routes" and isinstance(value, list):
            entries += [(f"routes[{number}]", route) for number, route in enumerate(value, 1)]
        else:
            entries.append((section, value))
    return entries


def _apply(config: Config, key: str, value: object) -> None:
    section, _, name = key.partition(".")
    if key in _SETTINGS:
        attribute, check = _SETTINGS[key]
        setattr(config, attribute, check(value, key))
    elif section in _OPEN_TABLES and name:
        getattr(config, section)[name] = _OPEN_TABLES[section](value, key)
    elif section.startswith("routes["):
        config.routes.append(_route(config, value, key))
    else:
        from difflib import get_close_matches

        near = get_close_matches(key, [*_SETTINGS, *(f"{table}.NAME" for table in _OPEN_TABLES)], n=1)
        raise InvalidInput(f"{key} is not a setting." + (f" Did you mean {near[0]}?" if near else ""))
