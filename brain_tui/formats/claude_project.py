"""Which project a Claude Code memory folder belongs to."""

import os
import re
from contextlib import suppress
from pathlib import Path

from brain_tui.formats import files

_SLUG = re.compile(r"-.*|[A-Za-z]--.*")
_USUAL_PARENTS = re.compile(
    r"^(?:[a-z]-)?-(?:(?:mnt-[a-z]-)?(?:home|users)-[^-]+-|root-)?"
    r"(?:(?:code|src|source|projects?|dev|work|workspaces?|repos?|git|github|documents|desktop)-)*"
)


def project_of(folder: Path) -> tuple[str | None, bool]:
    """The project's name, and whether it is only a guess."""
    slug = folder.resolve().parent.name
    if not _SLUG.fullmatch(slug):
        return None, False
    root, rest = ("/", slug[1:]) if slug[0] == "-" else (f"{slug[0]}:\\", slug[3:])
    if checkout := _find(root, rest):
        return checkout.casefold(), False
    return _USUAL_PARENTS.sub("", slug.lower()).strip("-") or None, True


def _slug(name: str) -> str:
    # Claude Code counts in UTF-16, so a character beyond it gives two dashes.
    return re.sub(r"[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", name)


def _find(folder: str, rest: str) -> str | None:
    """The slug cannot be reversed, so follow every folder whose own slug starts it."""
    found: list[os.DirEntry[str]] = []
    with suppress(OSError):
        found = files.entries(folder)
    # Longest first: `shop-api` is a likelier checkout than `shop/api`.
    for entry in sorted(found, key=lambda entry: -len(entry.name)):
        part = _slug(entry.name)
        with suppress(OSError):
            if rest in (part, entry.name) and entry.is_dir():
                return entry.name
            if rest.startswith((f"{part}-", f"{entry.name}-")) and (
                name := _find(entry.path, rest[len(part) + 1 :])
            ):
                return name
    return None
