import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import pytest

from brain_tui.config import default_brain
from brain_tui.demo import throwaway_brain
from brain_tui.model.errors import BrainError
from scripts.staging import NOW, staged_brain
from tests.helpers import posix_only
from tests.tui.driver import opened


@pytest.fixture
def demo():
    with staged_brain() as brain:
        yield brain


@pytest.fixture
def anyio_backend():
    return "asyncio"


def top_of(demo):
    return Path(demo.projects()[0]["path"])


def with_evidence(demo):
    return [item for item in demo.review() if item.evidence and not (item.hunch or item.said_by)]


def staged_queue():
    with staged_brain() as demo:
        items = [(item.id, item.memory_ids, item.reason, item.created) for item in demo.review()]
        return items, [(memory.id, memory.created, memory.updated) for memory in demo.list()]


def test_the_queue_has_every_common_kind(demo):
    queue = demo.review()
    assert [project["name"] for project in demo.projects()] == ["shop-api", "shop-web", "tiles"]
    assert (demo.working_project(), demo.sync.followed()) == ("shop-api", [])
    assert {item.kind for item in queue} >= {"conflict", "duplicate", "candidate", "junk", "stale"}
    assert len(queue) < 30
    assert any(item.hunch for item in queue)
    (unread,) = (item for item in queue if item.query)
    assert "AGENTS.md" in unread.gist
    (conflict,) = (item for item in queue if item.variant == "conflict of passages")
    files = {Path(demo.show(name).source).name for name in conflict.memory_ids}
    assert files == {"CLAUDE.md", "project_checkout_load.md"}


def test_the_scan_finds_its_evidence_in_the_history(demo):
    items = with_evidence(demo)
    assert [(item.evidence[0].reference, item.evidence[0].fix) for item in items] == [
        ("src/tax/rates.py", "src/billing/tax.py"),
        ("post_entry", "record_transfer"),
        ("make e2e", None),
    ]
    moved = items[0].evidence[0]
    assert (moved.subject, moved.date) == ("Fold tax into billing", NOW - timedelta(days=96))


def test_it_shows_each_state_of_a_proof(demo):
    assert {memory.verified for memory in demo.list()} == {"holds", "false", "outdated", "unsure", None}
    (lost,) = (item for item in demo.review() if item.rule == "proof-lost")
    assert lost.evidence[0].subject == "Round totals as the tax office does"


def test_an_agent_has_just_changed_added_and_removed_something(demo):
    (changed,) = (item for item in demo.review() if item.variant == "rewritten")
    note = demo.show(changed.memory_ids[0])
    lines = zip(demo.earlier_text(changed).split("\n"), note.content.split("\n"), strict=True)
    (row,) = (row for row, (old, new) in enumerate(lines) if old != new)
    assert row > 40
    (new,) = (memory for memory in demo.list() if memory.title == "Rules for partial refunds")
    assert all(NOW - timedelta(days=1) < time < NOW for time in (note.updated, new.created))
    (gone,) = demo.list("is:archived")
    assert gone.is_missing


def test_verdicts_change_the_throwaway_files(demo):
    rules, ledger = top_of(demo) / "CLAUDE.md", top_of(demo) / ".claude/memory/project_ledger.md"
    before = rules.read_bytes(), ledger.read_bytes()
    for item, verdict in zip(with_evidence(demo), ("fix", "fix", "cut"), strict=True):
        demo.resolve(item, verdict)
    assert b"`src/billing/tax.py`" in rules.read_bytes()
    assert b"make e2e" not in rules.read_bytes()
    assert b"`record_transfer`" in ledger.read_bytes()
    for _ in range(3):
        demo.undo()
    assert (rules.read_bytes(), ledger.read_bytes()) == before


@posix_only
def test_staging_gives_the_same_brain_whatever_git_is_set_to(home, monkeypatch):
    plain = staged_queue()
    (home / "ignored").write_text("*.py\n*.md\nMakefile\n")
    (home / "attributes").write_text("* binary\n")
    (home / "hooks").mkdir()
    for name in ("reference-transaction", "post-index-change"):
        (home / "hooks" / name).write_text(f"#!/bin/sh\ntouch {home}/ran\n")
        (home / "hooks" / name).chmod(0o755)
    (home / ".gitconfig").write_text(
        f"[core]\nabbrev = 20\nhooksPath = {home}/hooks\nexcludesFile = {home}/ignored\n"
        f"attributesFile = {home}/attributes\nautocrlf = true\n[commit]\ngpgSign = true\n"
    )
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"):
        monkeypatch.setenv(name, str(home / "other"))
    assert staged_queue() == plain
    assert not (home / "ran").exists()
    assert not (home / "other").exists()


def test_it_opens_without_git(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with throwaway_brain() as demo:
        assert demo.working_project() == "shop-api"
        assert demo.list("tax rules")
        assert with_evidence(demo) == []


def test_opening_it_reads_no_file_of_the_users_agents(home):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text("{}")
    program = (
        "import sys; from brain_tui.demo import throwaway_brain\n"
        "sys.addaudithook(lambda event, given: event in ('open', 'os.scandir') and print(given[0]))\n"
        "with throwaway_brain() as demo: demo.scan()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=Path(__file__).parent.parent, capture_output=True, check=True
    )
    assert b"AGENTS.md" in done.stdout
    assert bytes(home / ".claude") not in done.stdout


def test_nothing_in_it_leads_to_the_users_own_files(demo, home):
    (own := home / ".claude/CLAUDE.md").parent.mkdir()
    own.write_text("- Answer briefly.\n")
    assert demo.discover() == demo.discover_projects() == []
    with pytest.raises(BrainError, match="No synced file"):
        demo.move(with_evidence(demo)[0].memory_ids[0], to="global")
    with pytest.raises(BrainError, match="follows no project"):
        demo.sync.follow(top_of(demo))
    assert own.read_text() == "- Answer briefly.\n"


@pytest.mark.anyio
async def test_one_key_opens_and_leaves_it_with_no_trace(brain, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    async with opened(brain) as ui:
        await ui.press("D", "x")
        assert len(ui.rows) > 60
        await ui.press("D")
        await ui.loaded()
        assert ui.rows == []
    assert list(temporary.iterdir()) == []
    assert not brain.path.exists()
    assert not default_brain().exists()
