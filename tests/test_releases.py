"""What a release stored must open, whole, in every later one. Never regenerate a folder here; add one."""

import json
import shutil
from datetime import datetime

import pytest

from brain_tui import Brain
from brain_tui.store.snapshot import FORMAT
from tests.helpers import DATA, texts

RELEASES = sorted((DATA / "releases").iterdir())


def assert_holds(found, expected):
    """Later releases may add fields."""
    if isinstance(expected, dict):
        for key in expected:
            assert_holds(found[key], expected[key])
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == expected


def test_the_current_format_has_a_fixture():
    assert f"format-{FORMAT}" in [release.name for release in RELEASES]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_brain_opens_whole(release, tmp_path):
    expected = json.loads((release / "expected.json").read_text(encoding="utf-8"))
    now = datetime.fromisoformat(expected["now"])
    with Brain.open(shutil.copytree(release / "brain", tmp_path / "old"), clock=lambda: now) as brain:
        assert brain.doctor().ok
        assert_holds(json.loads(brain.export().text), expected["export"])
        assert sorted(item.kind for item in brain.review()) == expected["queue"]
        assert [folder.files for folder in brain.sync.list()] == expected["synced_files"]
        assert brain.recall("東京")[0].memory.content == "本番環境は東京リージョンにデプロイする。"
        assert brain.acting(agent="bot").remember(expected["purged"]).action == "skipped"
        brain.undo()
        assert expected["trashed_last"] in texts(brain.list())
