"""Asking git, read-only. Nothing that a repository's config names is run."""

import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from brain_tui.repository.naming import real, work_tree_of

PLAIN_DIFF = (
    *("-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules"),
    *("--src-prefix=a/", "--dst-prefix=b/"),
)
_SECONDS, _MOST_BYTES, _CHUNK = 25, 2**30, 2**20
_SETTINGS = ("core.fsmonitor=false", "protocol.allow=never", "blame.ignoreRevsFile=", "core.quotePath=false")
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


class Output:
    """What git prints, in chunks of whole lines. `has_patterns` is only for paths that we spell ourselves."""

    def __init__(self, top: Path, *arguments: str, given: str = "", has_patterns: bool = False) -> None:
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        self._command, self._given = ["git", "-C", str(top), *settings, *arguments], given
        # Inside a git hook these would point at another repository.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        self._environment = (
            inherited | _ENVIRONMENT | ({} if has_patterns else {"GIT_LITERAL_PATHSPECS": "1"})
        )
        self.is_whole = False
        """Once read: git was there, did not fail, and kept within the limits."""

    def __iter__(self) -> Iterator[bytes]:
        pipe = subprocess.PIPE
        try:
            git = subprocess.Popen(
                self._command, env=self._environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        except (OSError, ValueError):
            return
        assert git.stdout
        limit, size = threading.Timer(_SECONDS, git.kill), 0
        limit.daemon = True
        limit.start()
        threading.Thread(target=self._give, args=(git,), daemon=True).start()
        try:
            while size < _MOST_BYTES and (chunk := git.stdout.read(_CHUNK) + git.stdout.readline(_CHUNK)):
                size += len(chunk)
                yield chunk
            # grep and check-ignore exit with 1 when nothing matches.
            self.is_whole = size < _MOST_BYTES and git.wait() in (0, 1)
        finally:
            limit.cancel()
            git.kill()
            git.wait()
            git.stdout.close()

    def _give(self, git: "subprocess.Popen[bytes]") -> None:
        assert git.stdin
        with suppress(OSError), git.stdin:
            git.stdin.write(self._given.encode(errors="replace"))


def ask(top: Path, *arguments: str, given: str = "", has_patterns: bool = False) -> str:
    """What git prints; nothing if it is absent."""
    return b"".join(Output(top, *arguments, given=given, has_patterns=has_patterns)).decode(errors="replace")


def line_times(path: Path) -> list[tuple[str, int]]:
    """Each committed line of a file, stripped, with the time at which it was written."""
    path = real(path)
    if not (top := work_tree_of(path.parent)):
        return []
    # Of HEAD and not of the work tree, which git would pass through the repository's filters.
    output = ask(top, "blame", "--porcelain", "--no-textconv", "HEAD", "--", str(path.relative_to(top)))
    times: dict[str, int] = {}
    found, commit = [], ""
    for row in output.split("\n"):
        if row.startswith("\t"):
            found.append((row.strip().lstrip("\ufeff"), times[commit]))
            commit = ""
        elif not commit:
            commit = row.partition(" ")[0]
        elif row.startswith("author-time "):
            times[commit] = int(row.partition(" ")[2])
    return found


def line_dates(path: Path, lines: list[str]) -> dict[int, datetime]:
    """When each of a file's present lines was committed, by index. An uncommitted one is left out."""
    from rapidfuzz.distance import Indel

    committed = line_times(path)
    same = Indel.opcodes([text for text, _ in committed], [line.strip() for line in lines])
    return {
        block.b + step: datetime.fromtimestamp(time, UTC)
        for block in same.as_matching_blocks()
        for step, (_, time) in enumerate(committed[block.a : block.a + block.size])
        if 0 < time < 2**33
    }


def head(path: Path) -> str:
    """The commit and the branch that the work tree around a file is on; empty if there is none."""
    top = work_tree_of(path.parent)
    return " ".join(ask(top, "rev-parse", "HEAD", "--abbrev-ref", "HEAD").split()) if top else ""


def branch_left(path: Path, then: str) -> str | None:
    """The branch of the `head` of then, if the work tree is now on one that has not merged it."""
    top, branch = work_tree_of(path.parent), then.partition(" ")[2]
    unmerged = ask(top, "for-each-ref", "--no-merged=HEAD", f"refs/heads/{branch}") if top and branch else ""
    return branch if unmerged else None


def is_foreign(line: str, path: Path, then: str) -> bool:
    """Whether the work tree has left the `head` of then, for a branch whose file never had a line."""
    top = work_tree_of(path.parent)
    if not (top and then) or not set(then.split()).isdisjoint(set(head(path).split()) - {"HEAD"}):
        return False
    log = ("log", "-1", "--format=%h", "--no-textconv")
    return bool(ask(top, *log, "--all", "--reflog", "--", str(path))) and not ask(
        top, *log, f"-S{line}", "HEAD", "--", str(path)
    )
