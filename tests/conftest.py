import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets an empty home, so none can touch real settings or memories."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(
            ("BRAIN_", "XDG_", "CLAUDE_", "CODEX_", "WICKED_", "AMEM_", "ENGRAM_", "NO_COLOR")
        ):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    return folder
