"""Matching a shell's glob against a tree, in time that no pattern can blow up."""

import fnmatch
import re

from brain_tui.repository.trees import Tree

_LONGEST, _MOST_STARS, _MOST_DESCENTS = 200, 8, 2


def is_plain(glob: str) -> bool:
    """Whether a glob is within the limits, and has no braces, which are not expanded."""
    parts = glob.split("/")
    return (
        len(glob) <= _LONGEST
        and glob.count("*") <= _MOST_STARS
        and parts.count("**") <= _MOST_DESCENTS
        and "{" not in glob
    )


def fixed_folder(glob: str) -> str:
    """The folder that the parts before the first wildcard name."""
    return re.split(r"[*?\[]", glob)[0].rpartition("/")[0]


def matching(tree: Tree, glob: str) -> list[str]:
    """The files and folders that match. A glob that ends in `/` gives folders, and one in `**` files."""
    found, parts = [""], glob.rstrip("/").split("/")
    for part in parts:
        if part == "**":
            found = list(dict.fromkeys(found))
            known = set(found)
            for folder in found:  # It grows as it is walked.
                new = [one for one in _inside(tree, folder, "*") if one in tree.folders and one not in known]
                known.update(new)
                found += new
        else:
            found = [path for folder in found for path in _inside(tree, folder, part)]
    if glob.endswith("/"):
        return [path for path in found if path in tree.folders]
    if parts[-1] == "**":
        return [path for folder in found for path in _inside(tree, folder, "*") if path in tree.files]
    return found


def _inside(tree: Tree, folder: str, pattern: str) -> list[str]:
    """The paths in a folder that match. A name such as `[id]` stands for itself if the folder has it."""
    names, start = tree.children.get(folder, []), f"{folder}/" if folder else ""
    if tree.has(start + pattern):
        return [start + pattern]
    return [start + name for name in names if fnmatch.fnmatchcase(name, pattern)]
