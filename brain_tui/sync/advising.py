"""`Brain.advice`: the changes that would make a session start with less, and taking one."""

from pathlib import Path
from textwrap import shorten

from brain_tui.curation import jobs
from brain_tui.curation.core import Core, projects
from brain_tui.markdown import frontmatter_edit
from brain_tui.model import fields
from brain_tui.model.advice import Advice, AdviceRule, FileSection
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.memory import Memory
from brain_tui.model.news import OwnStep
from brain_tui.model.results import Changed, FileChange
from brain_tui.model.review import ReviewItem
from brain_tui.model.vocabulary import CLIENTS
from brain_tui.repository.naming import real, work_tree_of
from brain_tui.sync import rewrites, stepping
from brain_tui.sync.receipts import names_of
from brain_tui.sync.writing import Write

_WORDS: dict[AdviceRule, tuple[str, str]] = {
    "scope-rule": ("Scoped {}", "scope {}"),
    "make-skill": ("Made {} a skill", "make a skill of {}"),
    "move-reference": ("Moved {}", "move {}"),
    "twins": ("Joined {}", "make {} import AGENTS.md"),
    "twin-drift": ("Took the text of {}", "give {} the text of its twin"),
    "make-global": ("Made {} global", "make a rule global in {}"),
    "returned-text": ("Moved the returned text out of {}", "move returned text out of {}"),
}
"""The receipt, which quotes the advice's gist, and the name of the step, which may quote no text."""
_FOR_AN_IMPORT = ("Stopped importing {}", "drop an import from {}")
_LONGEST_DESCRIPTION = 1_024


class Advising:
    def __init__(self, core: Core) -> None:
        self._core = core

    def find(self, advice_id: str) -> Advice | None:
        """The advice with this id, looked for in the working project and then in the others."""
        names = dict.fromkeys((projects.working_project(self._core), *projects.checkouts(self._core)))
        every = (
            one
            for name in names
            for client in CLIENTS
            for one in jobs.advising.advice_for(self._core, name, client)
        )
        return next((one for one in every if one.id == advice_id.strip().lower()), None)

    def sections_of(self, path: str) -> list[FileSection]:
        """The sections of a followed document, in its order."""
        return jobs.advising.sections_of(self._core, str(real(path)))

    def sections_around(self, memory: Memory) -> list[FileSection]:
        """The sections that a passage stands in, the innermost first."""
        return jobs.advising.sections_around(self._core, memory)

    def for_section(self, section: FileSection, rule: AdviceRule, paths: str = "") -> Advice:
        """What `scope-rule`, `make-skill` or `move-reference` would do to all of a section."""
        return jobs.advising.by_hand(self._core, section, rule, paths)

    def for_item(self, item: ReviewItem, verdict: str, *, is_for_all: bool = False) -> Advice:
        """What `fix` would do to returned text, or `old` and `new` to twins."""
        self._core.require_person("settle a review item")
        if item.variant == "returned":
            return jobs.advising.for_returned(item)
        return jobs.advising.for_twins(item, int(verdict == "new"), is_for_all=is_for_all)

    def changes(self, advice: Advice) -> list[FileChange]:
        """The lines that each file would lose and gain."""
        names = zip(advice.edits.items(), names_of(self._core, advice.files), strict=True)
        return [FileChange(path, name, *Write(name, *pair).lines()) for (path, pair), name in names]

    def take(self, advice: Advice, description: str | None = None) -> Changed:
        """Make the changes of a piece of advice as one step. A skill may be given another `description`."""
        edits = dict(advice.edits)
        if description is not None:
            about = fields.line(description, "description") or ""
            if not (advice.description and 0 < len(about) <= _LONGEST_DESCRIPTION):
                raise InvalidInput("Only a skill takes a text: its description, of at most 1,024 characters.")
            saved = decode(edits[path := advice.files[1]][1] or b"")
            edits[path] = (
                edits[path][0],
                saved.encode(frontmatter_edit.with_value(saved, saved.text, ("description",), about)),
            )
        first, *others = map(Path, advice.files)
        is_an_import = advice.rule == "move-reference" and not others
        done, doing = _FOR_AN_IMPORT if is_an_import else _WORDS[advice.rule]
        what = advice.gist if advice.rule == "returned-text" else first.name
        if others and advice.rule not in ("make-global", "returned-text"):
            what = f"{others[0].parent.name if advice.description else others[0].stem} from {first.name}"
        gist = shorten(advice.gist, 60, placeholder="…")
        return self._rewrite(done.format(f"“{gist}”"), edits, doing.format(what))

    def take_back(self, step: OwnStep) -> Changed:
        """Reverse the rewrite of an earlier step, as a new step. What was changed since stays."""
        self._core.require_person("rewrite a file")
        with self._core.reading():
            rewrite = self._core.store.rewrites.get(step.rewrite or "")
        if not rewrite:
            raise InvalidInput(
                "Only a step that rewrote whole files, as advice does, can be taken back alone."
            )
        edits = rewrites.due(self._core, [(rewrite, None)])
        return self._rewrite(f"Took back: {step.label}", edits, f"take back: {step.label}")

    def note_edit(self, path: Path, before: bytes) -> Changed:
        """Make a step of what a person has done to a file in their editor, so that it can be undone."""
        edits = {str(path): (before, path.read_bytes() if path.exists() else None)}
        return self._rewrite(f"Edited {path.name}", edits, f"edit {path.name}")

    def _rewrite(self, done: str, edits: rewrites.Edits, label: str) -> Changed:
        top = work_tree_of(Path(next(iter(edits))).parent)
        project = top and projects.name_of(self._core, top)
        where = f" ({project})" if project else ""

        def work(core: Core) -> Changed:
            rewrites.record(core, label.removesuffix(where) + where, edits)
            return Changed(message=done)

        return stepping.take(self._core, work, may_rewrite=True)
