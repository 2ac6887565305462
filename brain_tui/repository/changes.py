"""What a checkout's files hold that is not committed, and who changed a line. No filter of git's is run."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from brain_tui.repository import git
from brain_tui.repository.naming import work_tree_of


def uncommitted(top: Path, paths: Sequence[Path]) -> set[Path]:
    """The paths that differ from the last commit in more than their line ends."""
    if not (paths and (top / ".git").exists()):
        return set()
    rows = git.ask(top, "ls-tree", "-z", "HEAD", "--", *map(str, paths)).split("\0")
    blobs = {top / row.partition("\t")[2]: row.split()[2] for row in rows if row}
    return {path for path in paths if not _is_blob(path, blobs.get(path, ""))}


def _is_blob(path: Path, blob: str) -> bool:
    with suppress(OSError):
        data, algorithm = path.read_bytes(), "sha1" if len(blob) == 40 else "sha256"
        spellings = (data, data.replace(b"\r\n", b"\n"))
        return any(
            hashlib.new(algorithm, b"blob %d\0%b" % (len(one), one)).hexdigest() == blob for one in spellings
        )
    return not blob


def committed_text(path: Path, commit: str = "HEAD") -> str:
    top = work_tree_of(path.parent)
    return git.ask(top, "cat-file", "blob", f"{commit}:{path.relative_to(top).as_posix()}") if top else ""


def added_in(path: Path) -> str:
    """The last commit that added a file. Empty if none did."""
    top, log = work_tree_of(path.parent), ("log", "-1", "--diff-filter=A", "--format=%H", "HEAD")
    return git.ask(top, *log, "--", str(path)).strip() if top else ""


def last_commits(path: Path, most: int, *, besides: str = "") -> list[str]:
    """The commits that have changed a file on any merged branch, the newest first. A merge is none.

    `besides` is a commit that is left out, with all that it rests on.
    """
    top, log = work_tree_of(path.parent), ("log", f"-{most}", "--full-history", "--no-merges", "--date-order")
    tips = ("HEAD", f"^{besides}") if besides else ("HEAD",)
    return git.ask(top, *log, "--format=%H", *tips, "--", str(path)).split() if top else []


def credit(path: Path, line: str, since: datetime, *, is_gone: bool) -> str:
    """The commit and author, or the branch switch, by which a file gained or lost a line since a moment."""
    if not (top := work_tree_of(path.parent)):
        return ""
    if (line in committed_text(path)) == is_gone:
        return "not committed"
    time, _, commit = _commit_that(top, path, line, removed=is_gone).partition(" ")
    if commit and int(time) >= since.timestamp():
        return commit
    moves = git.ask(top, "reflog", "-20", f"--since={int(since.timestamp())} +0000", "--format=%gs").split(
        "\n"
    )
    switch = next((one.rpartition(" to ")[2] for one in moves if one.startswith("checkout: moving")), None)
    return f"a switch to {switch}" if switch else commit


def _commit_that(top: Path, path: Path, line: str, *, removed: bool) -> str:
    """The time and name of the last commit that added or removed a line. A merge counts only if none did."""
    log = ("log", "-1", "-s", "--no-textconv", "--format=%ct %h by %an: %s", f"-S{line}")
    found = git.ask(top, *log, "HEAD", "--", str(path)).strip()
    if found and (line in committed_text(path, found.split()[1])) != removed:
        return found
    return git.ask(top, *log, "-m", "--first-parent", "HEAD", "--", str(path)).strip()


def credit_for_growth(path: Path, since: datetime) -> str:
    """The commit since a moment that began to import a file, or else the last one that changed it."""
    if not (top := work_tree_of(path.parent)):
        return ""
    log = ("log", "-1", "--no-textconv", f"--since={int(since.timestamp())} +0000", "--format=%h by %an: %s")
    name = path.relative_to(top).as_posix()
    if importing := git.ask(top, *log, f"-S@{name}", "HEAD").strip():
        return f"imported since {importing}"
    last = git.ask(top, *log, "HEAD", "--", str(path)).strip()
    is_changed = path.is_file() and uncommitted(top, [path])
    return ", and ".join(filter(None, (last, "changes that are not committed" if is_changed else "")))


def is_only_by_the_user(path: Path) -> bool:
    """Whether nobody else has committed to a file."""
    if not (top := work_tree_of(path.parent)):
        return True
    authors = git.ask(top, "log", "--format=%ae", "HEAD", "--", str(path)).lower().split()
    return set(authors) <= {git.ask(top, "config", "user.email").strip().lower()}
