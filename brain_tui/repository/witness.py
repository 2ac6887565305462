"""A checkout as it is now, beside what its history says it had."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path

from brain_tui.model.ids import digest
from brain_tui.repository import git, history, manifests
from brain_tui.repository.history import Commit, GitLog
from brain_tui.repository.manifests import Requirement, Script

_PROSE = ("*.md", "*.mdc", "*.mdx", "*.txt", "*.rst", "*.jsonl", "*.log", "*.patch", "*.diff")
_MOST_MANIFESTS, _LARGEST_MANIFEST, _MOST_MOVES = 500, 1_000_000, 10


class Paths:
    """Files and the folders above them, found by any ending of their path."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self.folders: dict[str, str] = {}
        """The first file that was seen below each."""
        for file in files:
            path = file
            while path and path not in self.folders:
                above, _, name = path.rpartition("/")
                self._by_name[name].append(path)
                if path is not file:
                    self.folders[path] = file
                path = above

    def ending_in(self, end: str) -> list[str]:
        return [
            path for path in self._by_name.get(end.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{end}")
        ]


class Witness:
    def __init__(self, top: Path, earlier: GitLog, progress: Callable[[int, int], None]) -> None:
        self.top = top
        shallow, _, head = (
            git.ask(top, "rev-parse", "--is-shallow-repository", "--verify", "-q", "HEAD")
            .strip()
            .partition("\n")
        )
        self.history = history.read(top, head, earlier, progress) if head else GitLog()
        self._is_shallow = shallow == "true"

    @property
    def caveat(self) -> str | None:
        """Why there may be fewer findings than there should."""
        if not self.history.head:
            return f"git gives no history of {self.top}, so what has gone from it cannot be told."
        if self._is_shallow:
            return f"{self.top} is a shallow clone, so what went before its first commit is not seen."
        return None if self.history.is_whole else f"Only part of the history of {self.top} could be read."

    def answer(self, question: str, work: Callable[[], str]) -> str:
        """Worked out once for each head."""
        if question not in self.history.answers:
            self.history.answers[question] = work()
        return self.history.answers[question]

    # Paths

    @cached_property
    def files(self) -> list[str]:
        return git.ask(self.top, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[
            :-1
        ]

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.files)

    @cached_property
    def _modules(self) -> Paths:
        return Paths(file.rpartition(".")[0] for file in self.files)

    @cached_property
    def _deleted(self) -> Paths:
        return Paths(self.history.deleted)

    def has(self, path: str) -> bool:
        """Whether anything in it ends so, perhaps but for a file's ending, as an import would."""
        return bool(
            self.paths.ending_in(path) or os.path.lexists(self.top / path) or self._modules.ending_in(path)
        )

    def deletion_of(self, path: str) -> tuple[str, Commit] | None:
        """The whole path of what ended so, and the commit that took it away."""
        deleted = self.history.deleted
        found = [
            (one, self.history.commits[deleted.get(one) or deleted[self._deleted.folders[one]]])
            for one in self._deleted.ending_in(path)
        ]
        last = max(found, key=lambda pair: (pair[0] == path, pair[1].time), default=None)
        # A name that several had at once, such as `tasks.md`, is a convention and no one file.
        is_shared = last and last[0] != path and len({commit for _, commit in found}) < len(found)
        return None if is_shared else last

    def was_empty(self, folder: str) -> bool:
        """Whether a deleted folder only ever held placeholders."""
        return all(path.endswith("keep") for path in self.history.deleted if path.startswith(f"{folder}/"))

    def elsewhere(self, paths: Collection[str]) -> set[str]:
        """Those that git ignores, or that a local branch is still working on."""
        if not paths:
            return set()
        asked = "".join(f"./{path}\0./{path}/\0" for path in paths)
        ignored = git.ask(
            self.top, "check-ignore", "--no-index", "-z", "--stdin", given=asked, has_patterns=True
        )
        changed = git.ask(
            self.top,
            "log",
            "--no-renames",
            "--no-show-signature",
            "--format=",
            "--name-only",
            "--diff-filter=AM",
            "--branches",
            "--not",
            "HEAD",
        )
        on_branches = Paths(changed.split("\n"))
        return {path[2:].rstrip("/") for path in ignored.split("\0")} | set(
            filter(on_branches.ending_in, paths)
        )

    def _moves_in(self, commit: str) -> dict[str, str]:
        def ask() -> str:
            return git.ask(
                self.top,
                "diff-tree",
                "-r",
                "-z",
                "-M",
                "-l1000",
                "--no-commit-id",
                "--name-status",
                "--diff-filter=R",
                commit,
            )

        words = self.answer(f"moves {commit}", ask).split("\0")
        return dict(zip(words[1::3], words[2::3], strict=False))

    def moved_to(self, path: str, commit: Commit) -> str | None:
        """Where a file or most of a folder is now, if git can tell."""
        for _ in range(_MOST_MOVES):
            moves = self._moves_in(commit.id)
            inside = {old[len(path) :]: new for old, new in moves.items() if old.startswith(f"{path}/")}
            folders = Counter(new.removesuffix(rest) for rest, new in inside.items() if new.endswith(rest))
            most = next((folder for folder, files in folders.most_common(1) if 2 * files > len(inside)), "")
            if most and self.answer(
                f"had {commit.id} {most}", partial(git.ask, self.top, "ls-tree", f"{commit.id}^", "--", most)
            ):
                most = ""  # Its files joined another folder, which is not its new name.
            if not (path := moves.get(path) or most) or path in self.paths.ending_in(path):
                return path or None
            if not (later := self.deletion_of(path)):
                break
            commit = later[1]
        return None

    # Symbols

    def named_in_code(self, names: Collection[str]) -> set[str]:
        answers = self.history.answers
        if asked := [name for name in names if f"named {name}" not in answers]:
            options = (
                "-I",
                "-h",
                "-o",
                "-w",
                "-F",
                "--no-textconv",
                "--no-color",
                "--no-line-number",
                "--no-column",
            )
            output = git.Output(
                self.top,
                "grep",
                *options,
                "--untracked",
                "--no-recurse-submodules",
                "-f",
                "-",
                "--",
                *(f":!{one}" for one in _PROSE),
                given="\n".join(asked),
                has_patterns=True,
            )
            found = {word.decode() for chunk in output for word in chunk.split()}
            answers |= {
                f"named {name}": "yes" if name in found or not output.is_whole else "" for name in asked
            }
        return {name for name in names if answers[f"named {name}"]}

    def renames(self, names: Collection[str]) -> dict[str, str]:
        """For removed definitions, the new name that the code still has."""
        found = {name: self._replacement_of(name, *self.history.definitions[name]) for name in names}
        alive = self.named_in_code(set(filter(None, found.values())))
        return {name: new for name, new in found.items() if new in alive}

    def _replacement_of(self, name: str, commit: str, path: str) -> str:
        """The word that took its place on lines that are otherwise the same."""

        def work() -> str:
            files = (path, self._moves_in(commit).get(path, path))
            lines = git.ask(
                self.top, "diff-tree", "-r", "--no-renames", *git.PLAIN_DIFF, commit, "--", *files
            ).split("\n")
            added = "\n".join(line[1:] for line in lines if line.startswith("+"))
            removed = {line[1:] for line in lines if line.startswith("-")}
            sides = (re.split(rf"\b{name}\b", line) for line in removed if len(line) < 300)
            patterns = (
                "^" + r"(\w+)".join(map(re.escape, parts)) + "$" for parts in sides if len(parts) == 2
            )
            found = {
                one[1]
                for pattern in patterns
                for one in re.finditer(pattern, added, re.M)
                if one[0] not in removed
            }
            return found.pop() if len(found) == 1 else ""

        return self.answer(f"renamed {name}", work)

    def written_at(self, file: Path, line: str) -> datetime | None:
        """When a line of one of its own files was committed."""

        def key(text: str) -> str:
            return digest(text.strip().lstrip("-*+.) 0123456789"))[:8]

        def work() -> str:
            lines = git.line_times(file) if file.is_relative_to(self.top) else ()
            return " ".join(f"{key(text)}:{time}" for text, time in lines)

        found = re.search(rf"{key(line)}:(\d{{1,10}})", self.answer(f"blame {digest(str(file))}", work))
        return datetime.fromtimestamp(int(found[1]), UTC) if found else None

    # Manifests

    @cached_property
    def _manifests(self) -> dict[str, list[str]]:
        paths = sorted(filter(manifests.is_manifest, self.files), key=len)[:_MOST_MANIFESTS]
        found = {}
        for path in paths:
            with suppress(OSError):
                if (file := self.top / path).is_file() and file.stat().st_size < _LARGEST_MANIFEST:
                    found[path] = (
                        file.read_text("utf-8-sig", "replace")
                        .replace('","', '",\n"')
                        .replace('{"', '{\n"')
                        .splitlines()
                    )
        return found

    @cached_property
    def scripts(self) -> list[Script]:
        return [
            one for path, lines in self._manifests.items() for _, one in manifests.scripts_in(path, lines)
        ]

    @cached_property
    def old_scripts(self) -> dict[tuple[str, str], tuple[Script, str, Commit]]:
        """By tool and name, each with its manifest."""
        found = [
            (script, path, self.history.commits[lines[line]])
            for path, lines in self.history.manifest_lines.items()
            for line, script in manifests.scripts_in(path, lines)
        ]
        return {(one[0].tool, one[0].name): one for one in sorted(found, key=lambda one: one[2].time)}

    @cached_property
    def versions(self) -> dict[str, list[tuple[Requirement, str]]]:
        """By name, each with its manifest, the topmost first."""
        found = defaultdict(list)
        for path, lines in self._manifests.items():
            for _, version in manifests.versions_in(path, lines):
                found[version.name].append((version, path))
        return found

    @cached_property
    def old_versions(self) -> list[tuple[Requirement, Commit]]:
        return [
            (version, self.history.commits[lines[line]])
            for path, lines in self.history.manifest_lines.items()
            for line, version in manifests.versions_in(path, lines)
        ]

    def manager_instead_of(self, tool: str) -> tuple[str, str] | None:
        """The language's one package manager with a lock file here, and that file, if it is another."""
        for locks in (locks for locks in manifests.LOCKS if tool in locks.values()):
            here = {manager: lock for lock, manager in locks.items() if self.paths.ending_in(lock)}
            if len(here) == 1 and tool not in here:
                return here.popitem()
        return None

    def uses(self, name: str) -> bool:
        """Whether it is a dependency, or the package manager."""
        key = manifests.key_of(name)
        locks = (lock for locks in manifests.LOCKS for lock, manager in locks.items() if manager == key)
        return key in self.versions or any(map(self.paths.ending_in, locks))
