import shutil

import pytest

from tests.helpers import SAMPLES
from tests.sync.checkouts import RULES, repository


@pytest.fixture
def unsynced(tmp_path):
    """A copy of the sample Claude Code folder, for the project shop-api."""
    shutil.copytree(SAMPLES / "claude-memory" / "projects", tmp_path / "projects")
    return tmp_path / "projects" / "-home-dev-code-shop-api" / "memory"


@pytest.fixture
def claude(brain, unsynced):
    assert not brain.sync.add(unsynced).errors
    return unsynced


@pytest.fixture
def topic(claude):
    return claude / "feedback_no_db_mocks.md"


@pytest.fixture
def mocks(brain, topic):
    """The id of the memory in `topic`."""
    return brain.list(f"source:{topic.name}")[0].id


@pytest.fixture
def shop(brain, tmp_path):
    """A followed checkout with a CLAUDE.md."""
    folder = repository(tmp_path / "shop", {"CLAUDE.md": RULES})
    assert not brain.sync.follow(folder).errors
    return folder
