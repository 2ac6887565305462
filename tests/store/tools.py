"""Ways to look at a brain's files from outside."""

import hashlib

from brain_tui.store.store import Store

SNAPSHOT, JOURNAL = "snapshot.json", "journal.log"


def text(*key):
    """A statement that is nothing like any other, so that none merges."""
    letters = (
        hashlib.sha256(repr(key).encode()).hexdigest().translate(str.maketrans("0123456789", "ghklmnprst"))
    )
    return " ".join(letters[at : at + 8] for at in range(0, 48, 8)).capitalize() + "."


def fill(brain, count, key="note"):
    return {brain.remember(text(key, n)).memory_id: text(key, n) for n in range(count)}


def contents(brain):
    return {memory.id: memory.content for memory in brain.list()}


def records(store):
    store.refresh()
    return {name: table.all() for name, table in store.tables.items()}


def on_disk(folder):
    """Every record, in order, as a new process would find it."""
    return records(Store(folder))


def in_memory(brain):
    return records(brain._core.store)


def files(folder):
    """The bytes of the files that matter: no lock, log or index."""
    paths = (path for path in folder.rglob("*") if path.name.endswith((SNAPSHOT, JOURNAL, ".tmp")))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def change(path, how):
    """Rewrite a file, or delete it if `how` gives None."""
    if (data := how(path.read_bytes())) is None:
        path.unlink()
    else:
        path.write_bytes(data)
