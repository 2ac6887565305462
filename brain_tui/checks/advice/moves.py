"""Moving a section to a file that loads later: the new text of both, and the line that points there."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from brain_tui.checks.advice import joining, staying
from brain_tui.checks.advice.parts import File, Section, as_a_page, slug_of
from brain_tui.markdown import frontmatter_edit
from brain_tui.markdown.document import Passage
from brain_tui.model.advice import Advice, AdviceRule
from brain_tui.model.bookkeeping import PAGES
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import id_from
from brain_tui.model.memory import tokens_in
from brain_tui.repository.naming import real
from brain_tui.sources import files
from brain_tui.sources.loading import MAIN_FILES
from brain_tui.sources.walking import Walker

CLAUDES_SKILL, SKILL = ".claude/skills/{}/SKILL.md", ".agents/skills/{}/SKILL.md"
RULE, PAGE = ".claude/rules/{}.md", f"{PAGES}/{{}}.md"
"""The names of the files that a section moves to, for the slug of its title."""
_A_NESTED_FILE = re.compile(r"(?<=read `)[^`\n]+/[A-Z]+\.md(?=`)")
_USES = {
    r"\bdoc(?:s|umentation)\b|references\b|links|resources": "to find the docs on a subject",
    r"\btests?\b.*(?:structure|layout|files)": "before you look for a test or add one",
    r"architectur|overview": "to see how the parts fit together, before you add or move one",
    r"structure|layout|\bfiles\b|\bwhere\b|director(?:y|ies)": "to find where something lies",
}
"""By its title, what a moved page is for. No task would be seen to touch such a title."""


def moved(
    rule: AdviceRule,
    section: Section,
    reason: str,
    name: str,
    stays: list[Passage],
    header: Mapping[str, object] | None = None,
    more: Mapping[str, bytes] | None = None,
) -> Advice:
    """Advice to move all of a section but what `stays` to the file `name`. Raises WouldChangeMeaning."""
    file, about = section.file, str((header or {}).get("description", ""))
    pointing = [one for one in section.passages if name in one.text]
    left = [one for one in section.passages if one in stays or one in pointing]
    rest, text = section.parted(left, "" if pointing else _pointer(name, section, stays))
    page = as_a_page(text, file.name, name)
    if (path := file.top / name).exists():
        data, warning = joining.joined(File(file.top, path), file, page)
    else:
        page = frontmatter_edit.compose(header, page.rstrip("\n")) if header else page
        data, warning = file.saved.new(page).encode(errors="surrogateescape"), ""
    edits = {file.name: None if file.is_a_rule and not rest.strip() else rest, name: data}
    tokens = (len(file.data) - len(rest)) // 4 - tokens_in(about)
    twins = sum(one.title == section.title for one in file.sections if one.lines.start < section.lines.start)
    found = advice(rule, file, section.title + "'" * twins, reason, edits | dict(more or {}), tokens)
    return replace(found, description=about, warning=(_twins_note(section) + warning).strip())


def homes_for(title: str, beside: Sequence[File]) -> Iterator[File]:
    """The files that a section of this title has been moved to, from one of the files of a folder."""
    top, shapes = beside[0].top, (RULE, CLAUDES_SKILL, SKILL, PAGE)
    own = "".join(one.text for file in beside for one in file.sections if one.title == title)
    for name in (*(one.format(slug_of(title)) for one in shapes), *_A_NESTED_FILE.findall(own)):
        with suppress(OSError, InvalidInput):
            if real(top / name).is_relative_to(real(top)):
                home = File(top, top / name)
                yield from [home] if home.has_the_title(title) else []


def _twins_note(section: Section) -> str:
    """What becomes of the same section in the file of another client."""
    file, heading = section.file, section.text.partition("\n")[0]
    others = (file.path.with_name(one) for one in MAIN_FILES.values() if not file.is_a_rule)
    twins = (one for one in others if real(one) != file.path and heading in Walker().text(one).splitlines())
    return "".join(
        f"{one.name} keeps its own copy, which is no longer compared with this one. " for one in twins
    )


def _pointer(name: str, section: Section, stays: list[Passage]) -> str:
    """The line that is left in a section's place. It is empty where the client finds the text by itself."""
    if name.startswith(f"{PAGES}/"):
        title, topics = section.title, topics_of(section, stays)
        if staying.is_history([one for one in section.passages if one not in stays]):
            return f"Read `{name}` when you need the record of “{title.replace('@', '')}”."
        uses = (use for words, use in _USES.items() if re.search(words, title, re.IGNORECASE))
        use = next(uses, f"when a task touches “{title.replace('@', '')}”")
        return f"Read `{name}` {use}{topics}."
    if name.endswith("/SKILL.md"):
        # Not every client looks in `.agents`, and other files may name a rule.
        is_needed = stays or name.startswith(".agents/") or section.file.is_a_rule
        return f"For this, follow `{name}`." if is_needed else ""
    if name.startswith(".claude/rules/"):
        return f"`{name}` has more on this, and loads with the code that it is about." if stays else ""
    # Codex loads a nested file by itself only when it starts in that folder.
    return f"Before you work in `{posixpath.dirname(name)}/`, read `{name}`."


def topics_of(section: Section, stays: list[Passage]) -> str:
    """The titles of the subsections that move, in brackets after a space. Empty if there are none."""
    topics = (re.sub(r"\s*\(.*", "", one).replace("@", "") for one in section.topics(stays)[:16])
    listed = ", ".join(topics)[:400]
    return f" ({listed})" if listed else ""


def advice(
    rule: AdviceRule,
    file: File,
    part: str,
    reason: str,
    new: Mapping[str, bytes | None],
    tokens: int,
) -> Advice:
    """Advice on a part of a file. `new` has the bytes that it gives each file of the checkout."""
    old = {name: files.load(path) for name in new if (path := file.top / name).is_file()}
    old[file.name] = file.data
    edits = {str(file.top / name): (old.get(name), data) for name, data in new.items()}
    return Advice(
        id=id_from(f"{rule} {file.path} {part}".encode(errors="replace")),
        rule=rule,
        reason=reason,
        gist=part.rstrip("'") or file.path.name,
        tokens=tokens,
        files=list(edits),
        edits=edits,
    )
