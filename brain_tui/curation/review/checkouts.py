"""A scan's checks against the code, for each checkout that the brain knows."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from brain_tui.curation.core import Core, findings, holding, projects
from brain_tui.curation.memories import audiences
from brain_tui.curation.review import dismissals, heads
from brain_tui.model.ids import digest, id_from
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.proofs import PROOFS_FILE, Verification
from brain_tui.model.records import Diagnostic, Finding
from brain_tui.repository.codebase import Codebase
from brain_tui.repository.git import GitError

if TYPE_CHECKING:
    from brain_tui.checks.running import Known


_Groups = dict[Codebase | None, list[Memory]]


class _Kept(msgspec.Struct):
    """What the last scan found in a checkout, and the state of the code that it holds for."""

    state: str = ""
    known: dict[str, list[Diagnostic]] = {}


class Checkouts(ExitStack):
    """The checkouts of a scan, as a context that keeps git open. A hook has no time, and checks nothing."""

    def __init__(self, core: Core, now: datetime) -> None:
        super().__init__()
        self._core, self._now, self._paths = core, now, projects.checkouts(core)
        self._codebases: dict[str, Codebase] = {}
        self.skipped: set[str] = set()
        """The checkouts that were not checked, and so keep their findings."""
        self.caveats: dict[Path, str] = {}
        """Why each may have given fewer findings than it should."""
        # A hook's stamp is empty, so the next sync asks git about what the hook brought in.
        self.to_keep = {heads.KEY: heads.stamp(core)}
        """Rows for the index's table of state."""
        self._retested: list[tuple[str, Verification | None, Verification | None]] = []
        """Each verification that has changed: its id, what was read, and what it should be."""
        for top in heads.folders(core):
            try:
                self._codebases[str(top)] = self.enter_context(Codebase(top))
            except GitError as error:
                self.caveats[top] = error.about(top)

    def codebase_for(self, memory: Memory) -> Codebase | None:
        own, of_its_project = audiences.checkout_of(memory), self._paths.get(memory.project or "")
        return self._codebases.get(own or "") or self._codebases.get(of_its_project or "")

    def check(
        self, memories: Sequence[Memory], progress: Progress, only: Collection[str | None] | None
    ) -> list[Finding]:
        """The findings of all checkouts, or `only` of those that these projects have."""
        if self._core.caller.is_hook:
            return []
        groups: _Groups = {one: [] for one in self._codebases.values()}
        for memory in memories:
            codebase = self.codebase_for(memory)
            if codebase or _may_fail_without_code(memory):
                groups.setdefault(codebase, []).append(memory)
        if only is not None:
            groups = self._narrowed(groups, only)
        dismissed, found = dismissals.stored(self._core), dict[str, Finding]()
        for codebase, own in groups.items():
            for finding in self._check(codebase, own, dismissed, progress):
                while self._is_taken(finding, found):
                    finding = replace(
                        finding, id=id_from(f"{finding.id} {finding.checkout}".encode(errors="replace"))
                    )
                found[finding.id] = finding
        return list(found.values())

    def _narrowed(self, groups: _Groups, only: Collection[str | None]) -> _Groups:
        tops = {self._paths.get(name or "") for name in only}
        for codebase, own in groups.items():
            if codebase and str(codebase.top) not in tops and all(one.project not in only for one in own):
                self.skipped.add(str(codebase.top))
        if self.skipped:
            del self.to_keep[heads.KEY]  # One of those may have moved, which the next sync must notice.
        return {one: own for one, own in groups.items() if not one or str(one.top) not in self.skipped}

    def _is_taken(self, finding: Finding, found: dict[str, Finding]) -> bool:
        """Whether its id is that of the same cause in another checkout, or on lines that were dismissed."""
        with self._core.reading():
            twin = found.get(finding.id) or self._core.store.findings.get(finding.id)
        return bool(
            twin and ((twin.dismissed and twin.is_by_line) or twin.checkout not in (None, finding.checkout))
        )

    def _check(
        self,
        codebase: Codebase | None,
        memories: list[Memory],
        dismissed: set[dismissals.Key],
        progress: Progress,
    ) -> Iterator[Finding]:
        from brain_tui.curation.review import claims

        top = codebase.top if codebase else None
        with self._core.reading():
            followed = self._core.store.followed.get(str(top))
        setting = claims.Setting(
            top, codebase, self._now, lambda one: dismissals.key_of(one) not in dismissed, bool(followed)
        )
        state = _state_of(codebase) if codebase else ""
        try:
            setting = setting._replace(from_proofs=self._watch(codebase, memories) if codebase else ())
            outcome = claims.check(memories, setting, self._known(top, state), progress)
        except GitError as error:
            self.caveats[top or Path()] = error.about(top)
            return
        if codebase:
            self.to_keep[f"history {top}"] = msgspec.json.encode(_Kept(state, outcome.checked.known)).decode()
            self.caveats |= {codebase.top: codebase.caveat} if codebase.caveat else {}
        project = followed.project if followed else None
        yield from (replace(one, checkout=str(top or ""), project=project) for one in outcome.findings)

    def _watch(self, codebase: Codebase, memories: list[Memory]) -> list[Diagnostic]:
        from brain_tui.curation.proofs import watching

        core, key = self._core, f"proofs {codebase.top}"
        with core.reading():
            stored = {one.id: one for memory in memories if (one := core.store.verifications.get(memory.id))}
        if not (stored or (codebase.top / PROOFS_FILE).exists()):
            return []
        before = msgspec.json.decode(core.index.kept(key) or "{}", type=watching.Stamps)
        watched = watching.watch(codebase, holding.in_their_files(core, memories), stored, before)
        self._retested += [(name, stored.get(name), new) for name, new in watched.changed.items()]
        self.to_keep[key] = msgspec.json.encode(watched.stamps).decode()
        self.caveats |= {codebase.top / PROOFS_FILE: watched.problem} if watched.problem else {}
        return watched.diagnostics

    def store_verifications(self) -> None:
        """Store retested verifications in the open operation, except any replaced or purged meanwhile."""
        store = self._core.store
        for name, old, new in self._retested:
            if store.verifications.get(name) == old and name in store.memories:
                if new:
                    store.verifications.put(new)
                else:
                    store.verifications.remove(name)

    def _known(self, top: Path | None, state: str) -> "Known":
        with suppress(msgspec.DecodeError):
            kept = msgspec.json.decode(self._core.index.kept(f"history {top}") or "{}", type=_Kept)
            return kept.known if kept.state == state else {}
        return {}


def _may_fail_without_code(memory: Memory) -> bool:
    """Whether it may have a dead import, a link to a missing note, or invisible characters."""
    return bool(memory.line) or "[[" in memory.content or not memory.content.isascii()


def _state_of(codebase: Codebase) -> str:
    """A digest that changes with the commit and the code, but not with an edit to an agent's file."""
    stamps = [one[0] if one[0].endswith((".md", ".mdc")) else one for one in codebase.now.stamps()]
    return digest(repr((findings.EDITION, codebase.head, codebase.is_shallow, stamps)))
