"""Telling one repository from another, whatever their folders are called."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from brain_tui.model.records import Repository
from brain_tui.repository import git

_URL = re.compile(
    r"(?:(?!file:)[a-z+]+://)?(?:[^@/]*@)?([\w.-]{2,})(?::\d+/|[:/])(?!/)(.+?)(?:\.git)?/?", re.IGNORECASE
)
_LOCAL = "local"


def identify(path: Path, *, quickly: bool = False) -> Repository:
    """A checkout's repository. `quickly` skips the slow search for its first commit if a remote will do."""
    remotes = _remotes(path)
    roots = "" if quickly and _hosted(remotes) else _ask(path, "rev-list", "--max-parents=0", "HEAD")
    return Repository(str(path), remotes, roots.split()[-1] if roots.strip() else None)


def which(path: Path, known: Sequence[Repository]) -> Repository | None:
    """The known repository that the checkout at a path is: as it was, as a clone, or moved."""
    remotes = _remotes(path) if any(one.remotes or one.first_commit for one in known) else ()

    def rank(one: Repository) -> int:
        is_here = one.path == str(path)
        if _hosted(remotes) & _hosted(one.remotes):
            return 2 + is_here
        if is_here and not one.first_commit and (set(remotes) <= set(one.remotes) or not one.remotes):
            return 3
        if _hosted(remotes) and _hosted(one.remotes) and not is_here:
            return 0  # A fork, or a project from the same template.
        if not is_here and Path(one.path).exists() and _is_cut_loose(remotes, _remotes(Path(one.path))):
            return 0
        return 1 + is_here if one.first_commit in commits_held() else 0

    @cache
    def commits_held() -> set[str]:
        asked = "".join(f"{one.first_commit}\n" for one in known if one.first_commit)
        answers = _ask(path, "cat-file", "--batch-check", given=asked) if asked else ""
        return set(re.findall(r"(?m)^(\w+) commit ", answers))

    return max(filter(rank, known), key=rank, default=None)


def _is_cut_loose(remotes: Sequence[str], others: Sequence[str]) -> bool:
    """Whether a copy has lost its remote, or has one on a host that the checkout it came from lacks."""
    return _hosted(remotes).isdisjoint(others) and bool(_hosted(remotes) or (not remotes and _hosted(others)))


def _ask(path: Path, *arguments: str, given: str = "") -> str:
    """What git prints for a repository. Empty in a plain folder, where git would answer for one above."""
    return (
        git.ask(path, *arguments, given=given) if (path / ".git").exists() or (path / "HEAD").exists() else ""
    )


def _remotes(path: Path) -> tuple[str, ...]:
    """Each remote's host and path, without credentials. Only `origin` if set, as many share an upstream."""
    lines = _ask(path, "config", "--local", "--get-regexp", r"^remote\..*\.url$").splitlines()
    own = [line for line in lines if line.startswith("remote.origin.url ")]
    urls = (line.partition(" ")[2] for line in own or lines)
    found = (_URL.fullmatch(url) if ":" in url else None for url in urls)
    return tuple(sorted({f"{url[1]}/{url[2]}".lower() if url else _LOCAL for url in found}))


def _hosted(remotes: Sequence[str]) -> set[str]:
    return set(remotes) - {_LOCAL}
