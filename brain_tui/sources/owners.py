"""Which checkout a tool's own folder was made for, and which checkouts agents have worked in."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

from brain_tui.sources import files
from brain_tui.sources.walking import Walker

_SLUG = re.compile(r"-.*|[A-Za-z]--.*")
_WORKTREE = re.compile(r"--claude-worktrees-.*|[/\\]\.claude[/\\]worktrees[/\\].*")
_USUAL_PARENTS = re.compile(
    r"^(?:[a-z]-)?-(?:(?:mnt-[a-z]-)?(?:home|users)-[^-]+-|root-)?"
    r"(?:(?:code|src|source|projects?|dev|work|workspaces?|repos?|git|github|documents|desktop)-)*"
)
_CWD = re.compile(rb'"cwd":\s*("(?:[^"\\]|\\.)*")')
_LONGEST_SLUG = 200
_OPENING = 256 * 1024
"""Bytes of a transcript in which its working folder is looked for."""


def folder_for(walker: Walker, memory_folder: Path) -> Path | None:
    """The working folder that a folder of Claude Code, Gemini or VS Code belongs to."""
    for above in memory_folder.parents[:4]:
        listing = walker.listing(above)
        if ".project_root" in listing:
            return _absolute(walker.text(above / ".project_root").strip())
        if "workspace.json" in listing:
            from urllib.request import url2pathname

            uri = urlsplit(str(walker.settings(above / "workspace.json").get("folder")))
            return _absolute(url2pathname(uri.path)) if uri.scheme == "file" else None
        if is_slug(above.name):
            return from_slug(walker, above)
    return None


def is_slug(name: str) -> bool:
    return bool(_SLUG.fullmatch(name))


def from_slug(walker: Walker, folder: Path) -> Path | None:
    """The checkout that Claude Code named this folder after, with a dash for each punctuation mark."""
    slug = _WORKTREE.sub("", folder.name)
    top, rest = ("/", slug[1:]) if slug[0] == "-" else (f"{slug[0]}:\\", slug[3:])
    transcripts = islice(walker.glob(folder, "*.jsonl"), 5)
    return _find(top, rest) or next(filter(None, map(working_folder_in, transcripts)), None)


def guessed_name(slug: str) -> str | None:
    return _USUAL_PARENTS.sub("", _WORKTREE.sub("", slug).lower()).strip("-") or None


def working_folder_in(transcript: Path) -> Path | None:
    with suppress(OSError, ValueError), transcript.open("rb") as file:
        if found := _CWD.search(file.read(_OPENING)):
            return _absolute(_WORKTREE.sub("", json.loads(found[1])))
    return None


def worked_in(walker: Walker, tools: dict[str, Path], home: Path) -> Iterator[Path | None]:
    """The working folders that the agents' own files name. Some may be gone."""
    for folder in walker.glob(tools["claude"], "projects/*/"):
        yield from_slug(walker, folder) if is_slug(folder.name) else None
    configs = (home / ".claude.json", tools["claude"] / ".claude.json", tools["codex"] / "config.toml")
    named = (walker.settings(path).get("projects") for path in configs)
    yield from (_absolute(path) for paths in named if isinstance(paths, dict) for path in paths)
    rollouts = list(walker.glob(tools["codex"], "sessions/**/rollout-*.jsonl"))
    yield from map(working_folder_in, sorted(rollouts)[-200:])
    for folder in walker.glob(tools["gemini"], "tmp/*/"):
        yield _absolute(walker.text(folder / ".project_root").strip())


def _absolute(text: str) -> Path | None:
    return Path(text) if Path(text).is_absolute() and "\0" not in text else None


def _slug(name: str) -> str:
    # Claude Code counts in UTF-16, so a character beyond it gives two dashes.
    return re.sub(r"[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", name)


def slug_of(folder: Path) -> str:
    """Claude Code's folder name for a path. A long name is cut, and ends in Java's hash in base 36."""
    if len(slug := _slug(str(folder))) <= _LONGEST_SLUG:
        return slug
    code, digits = 0, ""
    for unit in memoryview(str(folder).encode("utf-16", "surrogatepass")).cast("H")[1:]:
        code = (code * 31 + unit + 2**31) % 2**32 - 2**31
    code = abs(code)
    while code:
        code, digit = divmod(code, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{slug[:_LONGEST_SLUG]}-{digits}"


def _find(folder: str, rest: str) -> Path | None:
    """The folder below `folder` whose slug is `rest`. A slug cannot be reversed, so each match is tried."""
    try:
        found = files.entries(folder)
    except OSError:
        return None
    # Longest first: `shop-api` is a likelier checkout than `shop/api`.
    for entry in sorted(found, key=lambda entry: -len(entry.name)):
        part = _slug(entry.name)
        with suppress(OSError):
            if rest in (part, entry.name) and entry.is_dir():
                return Path(entry)
            if rest.startswith((f"{part}-", f"{entry.name}-")) and (
                path := _find(entry.path, rest[len(part) + 1 :])
            ):
                return path
    return None
