OLD = "Integration tests must use a real database."
THEIRS = "Integration tests must use a throwaway container."
OURS = "Integration tests must use the staging cluster."


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def swap(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def reword(brain, memory_id, old, new):
    brain.edit(memory_id, content=brain.show(memory_id).content.replace(old, new))


def counts(report):
    assert report.errors == []
    names = ("added", "updated", "archived", "written", "removed", "conflicts")
    return {name: getattr(report, name) for name in names if getattr(report, name)}


def disputes(brain):
    return [item for item in brain.review() if item.proposal]


def file_of(folder, memory_id):
    (path,) = folder.glob(f"*{memory_id}.md")
    return path
