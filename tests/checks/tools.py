"""Repositories with a history, and what an audit says of them."""

import json

from brain_tui import Brain
from tests.sync.checkouts import commit, git, repository

LATER = "2025-06-01T12:00:00Z"
CODE = "".join(f"step_{n} = {n}\n" for n in range(20))


def changed(folder, files, **options):
    """A later commit, in which None deletes a file."""
    for name in [name for name, text in files.items() if text is None]:
        git(folder, "rm", "-rq", name)
    kept = {name: text for name, text in files.items() if text is not None}
    return commit(folder, kept, **{"date": LATER} | options)


def history(folder, first, *later):
    repository(folder, first)
    for files in later:
        changed(folder, files)
    return folder


def package(**parts):
    return json.dumps(parts)


def evidence_in(folder, *, sure=True, **options):
    items = [item for item in Brain.audit(folder, **options).items if item.hunch != sure]
    return [(one.reference, one.fix) for item in items for one in item.evidence]
