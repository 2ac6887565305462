import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from brain_tui.model.fields import IMPORTABLE, clean_fields
from brain_tui.model.memory import Link, Memory, title_of
from brain_tui.sources.recognising import read_path

NOW = datetime(2031, 2, 3, 4, 5, 6, tzinfo=UTC)


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "data" / "samples"


@pytest.fixture
def write(tmp_path):
    """Save text, bytes or JSON under a relative name, and give its path."""

    def save(name, data):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = data if isinstance(data, str | bytes) else json.dumps(data, indent=1)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return save


@pytest.fixture
def load(write):
    """Save a file, and give the one bundle that reading it finds."""

    def save_and_read(name, data, format=None):
        (bundle,) = read_path(write(name, data), format)
        return bundle

    return save_and_read


@pytest.fixture(scope="session")
def memory():
    def make(content="Use tabs.", **fields):
        base = {"id": "bcdfghjk", "title": title_of(content), "created": NOW, "updated": NOW}
        return Memory(content=content, **base | fields)

    return make


@pytest.fixture(scope="session")
def stored(memory):
    """The memory that a record becomes, without the core's guesses."""

    def make(record):
        fields = {
            name: value
            for name, value in clean_fields(record.fields, IMPORTABLE).items()
            if value is not None
        }
        links = [Link(*link) for link in record.links] + [
            Link(*link, auto=True) for link in record.auto_links
        ]
        return memory(
            id=record.id or "bcdfghjk", links=tuple(links), superseded_by=record.superseded_by, **fields
        )

    return make
