"""Real git repositories in a temporary folder."""

import os
import subprocess

RULES = """# Shop

Orders are kept for seven years.

## Never

- Edit files under `gen/`
- Commit `.env`

## Testing

Run them so:

```sh
make test
```

Before a release:

1. Freeze the clock
2. Reset the sandbox
   - and its queue
"""


def git(folder, *words, date="2025-03-01T12:00:00Z"):
    dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    command = ["git", "-C", folder, "-c", "user.name=t", "-c", "user.email=t@example.com", *words]
    return subprocess.run(command, env=os.environ | dates, check=True, capture_output=True, text=True).stdout


def write_all(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def commit(folder, files=None, **options):
    write_all(folder, files or {})
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "change", "--allow-empty", **options)
    return folder


def repository(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-qb", "main")
    return commit(folder, files)


def follow_unread(brain, folder):
    """Follow a checkout whose files are committed only afterwards, so that they wait for a look."""
    git(folder, "update-ref", "-d", "HEAD")
    brain.sync.follow(folder)
    return commit(folder)


def diff(folder):
    """The lines that git shows as removed or added."""
    lines = git(folder, "diff", "-U0").splitlines()
    return [line for line in lines if line[0] in "+-" and not line.startswith(("--- a/", "+++ "))]


def is_clean(folder):
    return not git(folder, "status", "--porcelain")


def note(name, text):
    return f"---\nname: {name}\ndescription: {name}\ntype: project\n---\n\n{text}\n"


def claude_folder(home, checkout):
    slug = "".join(letter if letter.isalnum() else "-" for letter in str(checkout))
    return home / ".claude" / "projects" / slug / "memory"


def one(brain, words):
    (memory,) = [memory for memory in brain.list("is:any") if words in memory.content]
    return memory
