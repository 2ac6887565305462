from datetime import timedelta
from itertools import count

import pytest

from tests.sync.checkouts import repository
from tests.sync.transcripts import START, Claude


@pytest.fixture
def shop(brain, tmp_path):
    top = repository(tmp_path / "shop", {"CLAUDE.md": "# Shop\n\n- Keep functions short.\n", "a.py": ""})
    brain.sync.follow(top)
    return top


@pytest.fixture
def sessions(home, shop):
    """Starts some sessions, each a day after the last."""
    days = count()

    def start(number=3, client=Claude, at=START):
        own = (next(days) for _ in range(number))
        return [client(home, shop, f"s-{day}", at + timedelta(days=day)).say("Get on") for day in own]

    return start
