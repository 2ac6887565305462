"""`Brain.proofs`: verifying a followed checkout, and writing its shared file of proofs."""

import json
from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from threading import Event

from brain_tui.curation import jobs
from brain_tui.curation.core import Core, quietly
from brain_tui.curation.memories import audiences
from brain_tui.curation.memories.purge import DISTINCTIVE
from brain_tui.curation.proofs import shared_file
from brain_tui.model.errors import BrainError
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import PROOFS_FILE, Excerpt, Proof, Which
from brain_tui.model.results import Changed, count
from brain_tui.model.review import Tally, Task
from brain_tui.sync.mending import changed_meanwhile
from brain_tui.sync.writing import swap

Where = str | PathLike[str]


class Proofs:
    def __init__(self, core: Core, scan: Callable[[], object]) -> None:
        self._core, self._scan = core, scan

    def is_followed(self, path: Where = ".") -> bool:
        """Whether the git checkout around a path is followed, as verifying needs."""
        return jobs.verifying.is_followed(self._core, Path(path))

    def task(self, path: Where = ".", which: Which = "due") -> Task:
        """Scan, and give what `verify` would send: the passages that are `due`, `lost`, or `all`."""
        self._scan()
        return jobs.verifying.task(self._core, Path(path), which)

    def verify(
        self,
        task: Task,
        program: str,
        progress: Progress = quietly,
        *,
        cancel: Event | None = None,
        timeout: float = 900,
    ) -> Tally:
        """Run `claude`, `codex` or a command in a copy of the code, for up to `timeout` seconds a batch."""
        return jobs.verifying.ask(self._core, task, program, progress, cancel, timeout)

    def prompt(self, path: Where = ".", which: Which = "due") -> str:
        """The task for an agent that is at work in the checkout. Empty if nothing is due."""
        self._scan()
        return "".join(jobs.verifying.task_for_a_session(self._core, Path(path), which).prompts)

    def answer(self, text: str, path: Where = ".") -> Tally:
        """Test and keep an agent's answer to `prompt`."""
        self._scan()
        return jobs.verifying.answer(self._core, Path(path), text)

    def excerpt(self, memory: Memory, proof: Proof) -> Excerpt | None:
        """The code around one of a memory's proofs."""
        return jobs.excerpts.excerpt(self._core, memory, proof)

    def save(self, path: Where = ".") -> Changed:
        """Write the proofs of the checkout's committed files to `.brain-proofs.jsonl`."""
        self._core.require_person("write the file of proofs")
        self._scan()
        top, shared, lines = jobs.verifying.to_share(self._core, Path(path))
        if not lines and shared.data is None:
            return Changed(message="No passage of a committed file is verified, so nothing was saved")
        _write(top / PROOFS_FILE, shared.data, shared_file.render(lines))
        message = f"Saved {count(len(lines), 'passage')} in {top / PROOFS_FILE}. Commit it to share them"
        return Changed(message=message, files=[str(top / PROOFS_FILE)])


def _write(path: Path, old: bytes | None, new: bytes) -> None:
    try:
        if old != new and not swap(path, old, new):
            raise BrainError(changed_meanwhile(path))
    except OSError as error:
        raise BrainError(f"Could not write to {path}: {error.strerror or error}.") from error


def erase(core: Core, memories: Sequence[Memory]) -> Iterator[str]:
    """After a purge, drop the shared lines that were of those memories or quote them. Says what it missed."""
    traces = [json.dumps(one.content.rstrip("."), ensure_ascii=False)[1:-1] for one in memories]
    for top in {Path(at) for memory in memories if (at := audiences.checkout_of(memory))}:
        if not (shared := shared_file.read(top)).lines:
            continue
        names = {shared_file.name_in(top, memory) for memory in memories}
        with core.reading():
            left = {shared_file.key_of(top, one) for one in core.store.memories.all()}
        gone = [
            line.encode()
            for key, line in shared.lines.items()
            if (key[0] in names and key not in left)
            or any(shared.strays.get(one.fingerprint) == line for one in memories)
            or any(len(one) >= DISTINCTIVE and one in line for one in traces)
        ]
        rows = (shared.data or b"").splitlines(keepends=True)
        kept = (row for row in rows if not any(line in row for line in gone))
        try:
            _write(top / PROOFS_FILE, shared.data, b"".join(kept))
        except BrainError as error:
            yield f"{error} Remove it there yourself."
