"""scope-rule, make-skill and move-reference: taking text out of a session's start, and losing no word."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from itertools import count as numbers
from pathlib import Path

from msgspec.structs import replace

from brain_tui.checks.advice import moves, returned, staying
from brain_tui.checks.advice.parts import File, Section, is_a_rule, slug_of
from brain_tui.checks.advice.scopes import Scopes
from brain_tui.markdown import frontmatter_edit
from brain_tui.markdown.document import Passage
from brain_tui.model.advice import Advice, AdviceRule
from brain_tui.model.errors import InvalidInput, WouldChangeMeaning
from brain_tui.model.memory import tokens_in
from brain_tui.model.results import count
from brain_tui.repository import ownership
from brain_tui.repository.naming import real
from brain_tui.repository.trees import Tree
from brain_tui.repository.words import files_naming
from brain_tui.sources import modes
from brain_tui.sources.loading import MAIN_FILES, Start
from brain_tui.text import structure

SMALL = 2_000
"""A session that starts with fewer tokens gets no advice on size."""
_WORTH: dict[AdviceRule, int] = {"scope-rule": 150, "make-skill": 200, "move-reference": 300}
"""The fewest tokens that a piece must spare."""
_GLOBS_TOLD, _FEW_LETTERS = 4, 11
_A_STANDING_RULE = re.compile(r"(?i)\b(?:never|absolute|definition of done)\b")
_A_REPAIR = re.compile(r"(?i)troubleshoot|debugging")
_AN_OCCASION = re.compile(
    r"(?i)\b(?:releas(?:e|es|ing)|deploy(?:ing|ment)?|publishing|upgrading|troubleshooting|debugging|onboarding"
    r"|runbook|profiling|install(?:ing|ation)|(?:initial|first.time|local|dev\w*|environment) setup)\b"
    r"|^(?:how to |(?:adding|creating|add|create) (?:an? |new ))|^new \w+ checklist"
)
_A_WAY_OF_WORKING = re.compile(
    r"(?i)\b(?:git|commits?|branch\w*|workflows?|review|pull requests?|security|architecture|overview|general"
    r"|principles|communication|commands?|errors?|standards|performance|ai|agents?|claude|docs?|documentation)\b"
)
_A_CAPTURE = re.compile(r"\(\\[dwS]\+\)")
_WORDS = re.compile(r"(?<![\\\w])[A-Za-z]{2,}(?: [A-Za-z]{2,}(?!\?))+")
_FOR_OTHER_CODE = re.compile(
    r"(?i)\b(?:(?:other|multiple|all|any) (?:packages|modules|code|callers)|anywhere|throughout)\b"
)


class Adviser:
    def __init__(self, start: Start, top: Path, tree: Tree) -> None:
        self._start, self._top, self._tree, self._scopes = start, top, tree, Scopes(tree)
        self._code_naming: dict[str, list[str]] = {}
        """The texts of the code that names a file, by that name."""

    def advice(self, client: str) -> Iterator[Advice]:
        """Advice on the files that a client starts with and git does not ignore. No two pieces overlap."""
        paths = (real(one.path) for one in self._start.files(client))
        names = (path.relative_to(self._top).as_posix() for path in paths if path.is_relative_to(self._top))
        for name in (one for one in names if self._tree.has(one) and ".local." not in one):
            if is_a_rule(name) or posixpath.basename(name) in MAIN_FILES.values():
                with suppress(OSError, InvalidInput):
                    file = File(self._top, self._top / name)
                    whole = self._scoped_file(file) if file.is_a_rule else None
                    yield from (
                        [whole] if whole else chain(self._without_imports(file), self._within(file, None))
                    )

    def by_hand(self, section: Section, rule: AdviceRule, glob: str) -> Advice:
        """Advice on a section that a person has chosen. All of it moves."""
        if not section.may_move:
            raise InvalidInput(
                "That section holds a secret, an import, a tag or generated text, so it stays."
            )
        if rule == "scope-rule":
            found = self._scoped(section, glob.replace(",", " ").split() or self._globs_for(section), [])
        else:
            found = self._skill(section, []) if rule == "make-skill" else self._page(section, [])
        if not found:
            raise InvalidInput("Name the paths, such as `src/api/**`. For an AGENTS.md, that is one folder.")
        if ignored := self._ignored(found):
            raise InvalidInput(f"Git ignores {ignored}, so teammates would lose the text.")
        if not (bans := sum(map(staying.forbids, section.passages))):
            return found
        warning = f"It has {count(bans, 'prohibition')}, which a session will no longer start with."
        return replace(found, warning=f"{warning} {found.warning}".strip())

    def _within(self, file: File, outer: Section | None) -> Iterator[Advice]:
        for section in (one for one in file.within(outer) if one.tokens >= min(_WORTH.values())):
            is_the_title = not outer and section.tokens > 0.9 * tokens_in(file.saved.text)
            is_a_skill = file.is_a_rule and _AN_OCCASION.search(section.title)
            found = self._for_section(section) if is_a_skill or not is_the_title else None
            yield from [found] if found else self._within(file, section)

    def _for_section(self, section: Section) -> Advice | None:
        for rule in (self._skill_if_due, self._scoped_if_due, self._page_if_due) if section.may_move else ():
            with suppress(WouldChangeMeaning):
                if (
                    (found := rule(section))
                    and found.tokens >= _WORTH[found.rule]
                    and not self._ignored(found)
                ):
                    return None if self._is_read_by_code(section) else found
        return None

    def _ignored(self, advice: Advice) -> str:
        """A file of the advice that git ignores, if there is one."""
        found = ownership.ignored([Path(one) for one in advice.files], self._top)
        return next((one.relative_to(self._top).as_posix() for one in sorted(found)), "")

    def _is_read_by_code(self, section: Section) -> bool:
        """Whether a script or test may look for a section: it names that rule, or the file and some of it."""
        name = section.file.path.name
        if name not in self._code_naming:
            self._code_naming[name] = [self._tree.text(one) for one in files_naming(self._tree, [name])[name]]
        quoted = re.compile("|".join(rf"""(?:["'`]|# ){re.escape(one)}["'`\\]""" for one in section.titles))
        return any(
            section.file.is_a_rule
            or quoted.search(text)
            or any(one in section.text for one in _matched(text))
            for text in self._code_naming[name]
        )

    def _readers(self, file: File) -> list[str]:
        return [one for one in self._start.readers_of(file.path) if one in MAIN_FILES]

    # scope-rule

    def _scoped_file(self, file: File) -> Advice | None:
        name, text = re.sub(r".*rules/|\.mdc?$", "", file.name), file.saved.text
        if _A_WAY_OF_WORKING.search(posixpath.basename(name)) or any(
            map(staying.is_general, file.document.passages)
        ):
            return None
        globs = self._scopes.globs_for(name, text)
        if not globs or file.is_generated(range(len(file.document.lines))):
            return None
        values = (
            {"globs": ",".join(globs), "alwaysApply": False} if file.name.endswith("c") else {"paths": globs}
        )
        for key, value in values.items():
            text = frontmatter_edit.with_value(file.saved, text, (key,), value)
        reason, edits = f"Load {file.name} only for {_some_of(globs)}", {file.name: file.saved.encode(text)}
        tokens = tokens_in(modes.as_claude_reads(text))
        return (
            moves.advice("scope-rule", file, "", reason, edits, tokens)
            if tokens >= _WORTH["scope-rule"]
            else None
        )

    def _globs_for(self, section: Section) -> list[str]:
        return self._scopes.globs_for(section.title, section.text)

    def _scoped_if_due(self, section: Section) -> Advice | None:
        """Advice to scope a section, unless it is about commands: only reading a file loads such a rule."""
        commands = sum(len(one.text) for one in section.passages if staying.has_commands(one))
        if commands >= len(section.text) / 3:
            return None
        is_for_all = _A_WAY_OF_WORKING.search(section.title) or _FOR_OTHER_CODE.search(section.text)
        if is_for_all or section.file.is_a_rule:
            globs = self._scopes.globs_for_languages(section.title)
        else:
            globs = self._globs_for(section)
        if not globs:
            return None
        return self._scoped(section, globs, staying.around(section.passages, staying.is_general))

    def _scoped(self, section: Section, globs: list[str], stays: list[Passage]) -> Advice | None:
        file, readers = section.file, self._readers(section.file)
        reason = f"Load “{section.title}” of {file.name} only for {_some_of(globs)}"
        if globs and readers == ["claude-code"]:
            start = f"{slug_of(file.path.stem)}-" if file.is_a_rule else ""
            name = self._free(moves.RULE.format(start + "{}"), section)
            return moves.moved("scope-rule", section, reason, name, stays, {"paths": globs})
        folder = globs[0].removesuffix("/**") if len(globs) == 1 and readers else ""
        if folder not in self._tree.folders or any(
            self._tree.has(f"{folder}/{one}") for one in MAIN_FILES.values()
        ):
            return None
        own, *others = sorted(MAIN_FILES[one] for one in readers)
        others = [one for one in others if (self._top / one).exists()]
        stubs = {f"{folder}/{one}": f"@{own}\n".encode() for one in others}
        return moves.moved("scope-rule", section, reason, f"{folder}/{own}", stays, more=stubs)

    # make-skill

    def _skill_if_due(self, section: Section) -> Advice | None:
        has_steps = "```" in section.text or any(one.is_step or "[ ]" in one.text for one in section.passages)
        if not has_steps:
            return None
        is_for_one_occasion = _AN_OCCASION.search(section.title) and not (
            staying.is_general(section.passages[0]) or _A_STANDING_RULE.search(" ".join(section.titles))
        )
        # A ban that prevents some trouble would come too late in a skill that mends it.
        must_stay = staying.forbids if _A_REPAIR.search(section.title) else staying.is_general
        return (
            self._skill(section, staying.around(section.passages, must_stay)) if is_for_one_occasion else None
        )

    def _skill(self, section: Section, stays: list[Passage]) -> Advice:
        is_claudes = self._readers(section.file) == ["claude-code"]
        name = self._free(moves.CLAUDES_SKILL if is_claudes else moves.SKILL, section)
        about = f"{section.title}: how it is done in this project. Use for any such task"
        header = {"name": name.split("/")[2], "description": f"{about}{moves.topics_of(section, stays)}."}
        reason = f"Make “{section.title}” of {section.file.name} a skill"
        return moves.moved("make-skill", section, reason, name, stays, header)

    # move-reference

    def _page_if_due(self, section: Section) -> Advice | None:
        """Advice to move a section's reference text, unless all of that lies in one of its subsections."""
        names = f"{section.file.path.stem} {section.title}"
        if section.file.is_a_rule and not staying.AN_INVENTORY.search(names):
            return None
        stays = staying.beside_reference(section.passages)
        moving = [one for one in section.passages if one not in stays]
        size, whole = (sum(len(one.text) for one in own) for own in (moving, section.passages))
        first = next((one.lines.start - section.lines.start for one in section.file.within(section)), 0)
        is_in_one = len(section.topics(stays)) == 1 and all(one.start > first for one in moving)
        return self._page(section, stays) if 3 * size >= whole and moving and not is_in_one else None

    def _page(self, section: Section, stays: list[Passage]) -> Advice:
        name, title = self._free(moves.PAGE, section), section.title
        what = "reference text from " if stays else ""
        reason = f"Move {what}“{title}” of {section.file.name} to {name}, and leave a line that points there"
        return moves.moved("move-reference", section, reason, name, stays)

    def _without_imports(self, file: File) -> Iterator[Advice]:
        """Advice to point at each long page that was written for people, instead of importing it."""
        for name, path in self._start.imports_of(file.path):
            if (
                path.name in MAIN_FILES.values()
                or not real(path).is_relative_to(self._top)
                or not path.is_file()
            ):
                continue
            page, spelled = File(self._top, real(path)), rf"(?<!\S)@{re.escape(name)}(?![\w/-])"
            directing = [one for one in page.document.passages if structure.binds(one.text, one.context)]
            is_reference = (
                path.suffix != ".md" or sum(len(one.text) for one in directing) < len(page.data) / 20
            )
            is_for_people = path.suffix != ".md" or re.match(
                r"(?i)readme|changelog|architecture|api", path.name
            )
            tokens = tokens_in(page.saved.text)
            if (
                is_reference
                and is_for_people
                and tokens >= SMALL / 2
                and not any(map(staying.is_general, directing))
            ):
                text = re.sub(rf"(?m)^({spelled})(?=\s*$)", r"Read \1 when you need it.", file.saved.text)
                text = re.sub(spelled, lambda found: f"`{found[0][1:]}`", text)
                reason = f"Point at {name} from {file.name}, and no longer import it"
                yield moves.advice(
                    "move-reference", file, name, reason, {file.name: file.saved.encode(text)}, tokens
                )

    # What they share

    def _free(self, shape: str, section: Section) -> str:
        # A skill's name is in ASCII.
        title = section.title.encode("ascii", "ignore").decode() if "SKILL" in shape else section.title
        slug = slug_of(title) or "notes"
        names = (shape.format(slug + f"-{number}" * (number > 1)) for number in numbers(1))
        return next(one for one in names if not os.path.lexists(self._top / one) or self._holds(one, section))

    def _holds(self, name: str, section: Section) -> bool:
        """Whether a file is where a section, or a part of it, was moved before."""
        with suppress(OSError, InvalidInput):
            return name in section.text or bool(returned.passages(section, File(self._top, self._top / name)))
        return False


def _matched(code: str) -> list[str]:
    """The runs of plain words on the lines of some code whose regular expressions take a value."""
    lines = filter(_A_CAPTURE.search, code.split("\n")) if _A_CAPTURE.search(code) else ()
    return [words for line in lines for words in _WORDS.findall(line) if len(words) > _FEW_LETTERS]


def _some_of(globs: list[str]) -> str:
    more = f" and {len(globs) - _GLOBS_TOLD} more" if len(globs) > _GLOBS_TOLD else ""
    return ", ".join(globs[:_GLOBS_TOLD]) + more
