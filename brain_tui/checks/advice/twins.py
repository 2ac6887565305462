"""twins: two clients' files that say the same become one file, and an import of it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from brain_tui.checks.advice.parts import File
from brain_tui.markdown.revision import Revision
from brain_tui.model.advice import Advice
from brain_tui.model.errors import InvalidInput, WouldChangeMeaning
from brain_tui.model.ids import id_from
from brain_tui.model.memory import tokens_in
from brain_tui.sources.loading import Start
from brain_tui.text import drift


def advice(start: Start, top: Path) -> Iterator[Advice]:
    """Advice to join twins that have not drifted. AGENTS.md stays as it is, since Codex expands no import."""
    for name, client in (("CLAUDE.md", "claude-code"), ("GEMINI.md", "gemini")):
        if client in start.readers_of(top / "AGENTS.md") or (top / name).is_symlink():
            continue
        with suppress(OSError, InvalidInput, WouldChangeMeaning):
            if found := _joined(File(top, top / name), File(top, top / "AGENTS.md")):
                yield found


def _joined(copy: File, kept: File) -> Advice | None:
    ours, theirs = ([(one.context, one.text) for one in file.document.passages] for file in (copy, kept))
    compared = drift.compared(ours, theirs)
    if (
        not compared
        or any(None not in pair for pair in compared.differing)
        or compared.share < drift.JOINABLE
    ):
        return None
    if copy.document.secrets or copy.is_generated(range(len(copy.document.lines))):
        return None
    shared = {
        copy.document.passages[at].start: str(at) for at, _ in compared.same if ours[at][1] == theirs[_][1]
    }
    revision = Revision(copy.document, shared)
    revision.cut(list(shared.values()))
    rest = revision.finish()
    own = copy.saved.new("\n") + rest.text if rest.passages or "<!--" in rest.text else ""
    text = copy.saved.new("@AGENTS.md\n") + own
    return Advice(
        id=id_from(f"twins {copy.path}".encode(errors="replace")),
        rule="twins",
        reason=f"{copy.name} repeats {len(shared):,} passages of AGENTS.md. Import that instead",
        gist=f"{copy.name} and AGENTS.md",
        tokens=max(tokens_in(copy.saved.text) - tokens_in(text) - tokens_in(kept.saved.text), 0),
        files=[str(copy.path)],
        edits={str(copy.path): (copy.data, copy.saved.encode(text))},
    )
