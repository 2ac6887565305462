"""What a release made public stays. Never regenerate a list here; add one for the new release."""

import pytest

from scripts import interface
from tests.helpers import DATA

RELEASES = sorted((DATA / "interfaces").glob("*.txt"))
SHAPES = sorted((DATA / "interfaces").glob("*.shapes"))


def lines_of(path):
    return path.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.stem)
def test_every_released_name_remains(release):
    assert sorted(set(lines_of(release)) - set(interface.facts())) == []


def keys_in(value, path):
    if isinstance(value, dict):
        return {key for name, inner in value.items() for key in keys_in(inner, f"{path}.{name}")}
    inner = {key for item in value for key in keys_in(item, path)} if isinstance(value, list) else set()
    return inner | {path}


def json_keys(cli, folder):
    """The path of every key that the commands print, on a brain with something of each kind."""
    cli("session", "start", "--project", "shop")
    first = cli("remember", "Always use tabs", "--json").json["memory_id"]
    cli("runs", "record", "ci", "--score", "1")
    commands = [
        ("remember", "Never use tabs"),
        ("recall", "tabs", "--depth", "2", "--context"),
        *((name, first) for name in ("show", "history", "check")),
        ("compare", "Use tabs", "Use spaces"),
        ("entity", "tabs"),
        ("sync", "add", folder / "notes"),
        ("export", folder / "all.json"),
        ("import", folder / "all.json"),
        *((name,) for name in ("list", "review", "scan", "consolidate", "briefing", "status", "health")),
        *((name,) for name in ("doctor", "undo", "dump", "sync")),
        *((name, "list") for name in ("sync", "project", "session", "runs")),
        ("identity", "show"),
        ("session", "start", "--project", "shop"),
        ("session", "end"),
    ]
    found = set()
    for command in commands:
        name = " ".join(command[: 2 if command[0] in ("sync", "project", "session", "runs") else 1])
        found |= keys_in(cli(*command, "--json").json, name)
    return found


@pytest.mark.parametrize("release", SHAPES, ids=lambda release: release.stem)
def test_every_released_json_key_remains(release, cli, tmp_path):
    assert sorted(set(lines_of(release)) - json_keys(cli, tmp_path)) == []
