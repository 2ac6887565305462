"""Unusual clones and settings of git give a right answer, or say why there is none."""

import os
import shutil
from pathlib import Path

import pytest

from brain_tui import Brain
from tests.checks.tools import CODE, changed, evidence_in, history, package
from tests.helpers import items_of, posix_only
from tests.sync.checkouts import commit, git, repository, write_all

FIRST = {"CLAUDE.md": "- Reports are in `src/report.py`.\n", "src/report.py": CODE}
MOVE = {"src/report.py": None, "src/summary.py": CODE + "more\n"}
MOVED = [("src/report.py", "src/summary.py")]


@pytest.fixture
def origin(tmp_path):
    return history(tmp_path / "origin", FIRST, MOVE)


def clone(origin, *options):
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(origin.parent, "clone", "-q", *options, origin.as_uri(), "clone")
    return origin.parent / "clone"


def test_a_shallow_clone_fails_a_strict_audit_until_it_is_deepened(brain, origin, cli):
    brain.sync.follow(shop := clone(origin, "--depth=1"))
    code, _, err = cli("audit", "--strict", str(shop))
    assert code == 1 and "is a shallow clone" in err
    git(shop, "fetch", "-q", "--unshallow")
    brain.sync.run()
    assert [item.evidence[0].fix for item in items_of(brain, "stale")] == ["src/summary.py"]


def test_a_blobless_clone_does_not_call_a_moved_file_deleted(origin):
    audit = Brain.audit(clone(origin, "--filter=blob:none"))
    assert [one.problem for item in audit.items for one in item.evidence] == ["is gone"]
    assert "is a partial clone" in audit.warnings[0]


def test_what_a_sparse_checkout_leaves_out_is_still_there(tmp_path):
    files = {
        "api/cart.py": "def sum_cart():\n",
        "api/package.json": package(scripts={"seed": "a"}),
        "web/a": "",
    }
    shop = repository(tmp_path / "shop", files | {"CLAUDE.md": "`sum_cart` in `api/cart.py`; `npm run seed`"})
    git(shop, "sparse-checkout", "set", "--cone", "web")
    assert not (shop / "api").exists() and Brain.audit(shop).items == []


def test_a_folder_that_became_a_submodule_is_still_there(tmp_path):
    files = {"cart.py": "def sum_cart():\n", "Makefile": "bench:\n"}
    library, inside = (
        repository(tmp_path / "lib", files),
        {f"core/{name}": text for name, text in files.items()},
    )
    shop = repository(tmp_path / "shop", inside | {"CLAUDE.md": "`sum_cart` in `cart.py`; `make bench`"})
    git(shop, "rm", "-rq", "core")
    git(shop, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "core")
    assert Brain.audit(commit(shop)).items == []


def test_a_deletion_in_a_merge_is_found_whatever_other_branches_hold(tmp_path):
    shop = repository(tmp_path / "shop", FIRST)
    git(shop, "switch", "-qc", "side")
    git(commit(shop, {"a": ""}), "switch", "-qc", "squashed")
    git(commit(shop, {"src/report.py": "edited"}), "switch", "-q", "main")
    git(commit(shop, {"b": ""}), "merge", "-q", "--no-commit", "side")
    (item,) = Brain.audit(changed(shop, {"src": None})).items
    assert item.evidence[0].commit == git(shop, "rev-parse", "HEAD")[:7]


@pytest.mark.parametrize(
    "option", ["--separate-git-dir=apart", "--ref-format=reftable", "--object-format=sha256"]
)
def test_a_commit_brings_a_scan_however_git_keeps_it(brain, tmp_path, option):
    try:
        git(tmp_path, "init", "-qb", "main", option, "shop")
    except Exception:
        pytest.skip(f"This git has no {option}")
    brain.sync.follow(shop := commit(tmp_path / "shop", FIRST))
    changed(shop, MOVE)
    brain.sync.run()
    assert [item.evidence[0].fix for item in items_of(brain, "stale")] == ["src/summary.py"]


@posix_only
def test_a_checkout_of_another_user_is_read_where_git_allows_it(origin, tmp_path, monkeypatch):
    wrapper = write_all(
        tmp_path / "bin",
        {"git": f'#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec {shutil.which("git")} "$@"\n'},
    )
    (wrapper / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(wrapper))
    refused = Brain.audit(origin)
    assert not refused.is_complete and "dubious ownership" in refused.warnings[0]
    write_all(tmp_path, {"settings": f"[safe]\ndirectory = {origin}\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "settings"))
    assert evidence_in(origin) == MOVED


def test_a_git_in_the_checkout_is_never_run(origin, monkeypatch):
    ran, real = origin / "ran", Path(shutil.which("git")).parent
    write_all(origin, {"git": f"#!/bin/sh\n: > {ran}\n"}).joinpath("git").chmod(0o755)
    monkeypatch.chdir(origin)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(origin), str(real)]))
    assert (evidence_in(origin), ran.exists()) == (MOVED, False)


def test_the_users_settings_change_nothing(brain, origin):
    settings = {"blame.ignoreRevsFile": "missing", "diff.orderFile": "missing", "log.follow": "true"}
    for name, value in (settings | {"i18n.logOutputEncoding": "UTF-16", "color.ui": "always"}).items():
        git(origin, "config", name, value)
    brain.sync.follow(origin)
    assert (evidence_in(origin), brain.list()[0].created.month) == (MOVED, 3)


def test_a_clone_with_crlf_line_ends_gives_the_same_findings(origin, tmp_path):
    commit(origin, {".gitignore": "dist/\n\n*.log\n"})
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", origin, "crlf")
    assert b"\r\n" in (tmp_path / "crlf/.gitignore").read_bytes()
    assert evidence_in(tmp_path / "crlf") == MOVED
