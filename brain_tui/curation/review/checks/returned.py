"""returned-text: a file that loads at the start holds text again that had been moved out. It is one item."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from brain_tui.checks.advice.parts import File, key_of
from brain_tui.curation.core import findings
from brain_tui.curation.review.checks import Scanned
from brain_tui.markdown.context import SEPARATOR
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import id_from
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding, Place
from brain_tui.model.results import count
from brain_tui.sources.loading import MAIN_FILES


def find(scanned: Scanned) -> Iterator[Finding]:
    by_checkout = defaultdict[str, defaultdict[str, list[Memory]]](lambda: defaultdict(list))
    for memory in (*scanned.live, *scanned.skills):
        if memory.source and (audience := memory.audience) and audience.is_shared and audience.checkout:
            by_checkout[audience.checkout][memory.source].append(memory)
    for top, files in by_checkout.items():
        starting = {path for path, (one, *_) in files.items() if one.audience and one.audience.is_at_start}
        titles = {path: key_of(_title_of(own[0])) for path, own in files.items() if path not in starting}
        for path in sorted(starting):
            headings = {
                key_of(part)
                for one in {own.context or "" for own in files[path]}
                for part in one.split(SEPARATOR)
            }
            titled = (home for home, title in titles.items() if title and title in headings)
            if homes := [home for home in titled if _may_serve(files[home][0], files[path][0])]:
                with suppress(OSError, InvalidInput):
                    yield from _in_file(Path(top), path, homes, files, scanned)


def _title_of(memory: Memory) -> str:
    """The first heading of a memory's file."""
    if memory.line:
        return (memory.context or "").partition(SEPARATOR)[0]
    return memory.content.partition("\n")[0].lstrip("# ")


def _may_serve(home: Memory, start: Memory) -> bool:
    """Whether a file reaches the clients of a start file. No line need point to one below `.claude`."""
    its, wanted = (
        MAIN_FILES.keys() & (one.audience.readers if one.audience else ()) for one in (home, start)
    )
    return wanted <= its if ".claude" in Path(home.source or "").parts[-4:] else bool(wanted & its)


def _in_file(
    top: Path, path: str, homes: Sequence[str], files: Mapping[str, list[Memory]], scanned: Scanned
) -> Iterator[Finding]:
    from brain_tui.checks.advice import returned

    file, shown, back, there = File(top, Path(path)), list[Place](), list[Memory](), list[Memory]()
    for section, home, moving in returned.sections(file, [File(top, Path(one)) for one in homes]):
        lines = {section.lines.start + one.start + 1 for one in moving}
        if own := [one for one in files[path] if one.line in lines]:
            shown += (
                Place(own[0].id, path, section.lines.start + 1, section.title),
                Place("", str(home.path), None, home.name),
            )
            back += own
            there += files[str(home.path)]
    if back:
        what = count(len(shown) // 2, "section")
        reason = f"Text that was moved out of {file.name} is back in it, in {what}"
        found = findings.make("duplicate", [*back, *there], reason, scanned.now, places=tuple(shown))
        seed = "\0".join([str(back[0].project), file.name, *sorted(one.content for one in back)])
        more = f" +{len(shown) // 2 - 1}" if shown[2:] else ""
        name, gist = id_from(seed.encode(errors="replace")), f"{shown[0].text}{more} in {file.name}"
        yield replace(found, id=name, gist=gist, variant="returned", rule="returned-text")
