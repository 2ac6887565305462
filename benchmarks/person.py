"""A home like a real person's: followed projects with documents, long notes and a gigabyte of transcripts."""

import json
import os
import random
import time
from datetime import timedelta
from functools import partial
from pathlib import Path

import brain_tui
from benchmarks.corpus import Corpus, write_checkout
from benchmarks.processes import BRAIN, Figures, against, measured, run, timed
from benchmarks.screen import first_key, keys
from brain_tui.model.times import iso, utc_now
from brain_tui.sources.owners import slug_of

PROJECTS, NOTES, TRANSCRIPTS, TRANSCRIPT_BYTES = 20, 60, 2_000, 500_000
"""With those of `write_checkout`, each project has 150 memories."""
COMMANDS = (
    "pytest -q tests/test_{}.py 2>&1 | tail -20",
    "grep -rn name{} src",
    "git diff --stat",
    "make lint",
    "git add -A && git commit -m 'Step {}'",
    "pytest --timeout={}",
)


class Person:
    def __init__(self, home: Path) -> None:
        os.environ.update(HOME=str(home), BRAIN_PATH=str(home / "brain"))
        self.home, self.corpus, self.chance = home, Corpus(3), random.Random(3)
        self.tops = [write_checkout(home / "code" / f"repo-{n}", self.corpus) for n in range(PROJECTS)]

    def _folder(self, top: Path) -> Path:
        return self.home / ".claude/projects" / slug_of(top)

    def _write_notes(self, top: Path) -> None:
        (folder := self._folder(top) / "memory").mkdir(parents=True)
        index = ""
        for number in range(NOTES):
            name, about = " ".join(self.corpus.words(3)), self.corpus.sentence()
            header = f"---\nname: {name}\ndescription: {json.dumps(about)}\ntype: project\n---\n\n"
            text = self.corpus.note(self.chance.choice((500, 1_000, 2_000, 6_000)))
            (folder / f"note-{number}.md").write_text(header + text, encoding="utf-8")
            index += f"- [{name}](note-{number}.md) — {about}\n"
        (folder / "MEMORY.md").write_text(index, encoding="utf-8")

    def _write_transcript(self, number: int, outputs: list[str]) -> None:
        """Mostly what tools printed, as a real one is. One call in fifty reads or writes a note."""
        top, at = self.tops[number % PROJECTS], utc_now() - timedelta(hours=number + 1)
        around = {
            "sessionId": f"session-{number}",
            "cwd": str(top),
            "gitBranch": "main",
            "timestamp": iso(at),
        }
        with (self._folder(top) / f"session-{number}.jsonl").open("wb") as file:

            def add(role: str, content: object) -> None:
                line = around | {"type": role, "message": {"role": role, "content": content}}
                file.write(json.dumps(line).encode() + b"\n")

            while file.tell() < TRANSCRIPT_BYTES:
                add("user", self.corpus.sentence())
                for call in map(str, range(10)):
                    note = self._folder(top) / f"memory/note-{self.chance.randrange(NOTES)}.md"
                    path = note if self.chance.random() < 0.02 else top / "src/main.py"
                    tool = self.chance.choice(("Read", "Read", "Bash", "Bash", "Write"))
                    given = {"file_path": str(path)} | ({"content": outputs[0]} if tool == "Write" else {})
                    given = (
                        {"command": self.chance.choice(COMMANDS).format(call)} if tool == "Bash" else given
                    )
                    add("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": given}])
                    fails = "--timeout" in given.get("command", "")
                    output = (
                        "error: unrecognized arguments: --timeout" if fails else self.chance.choice(outputs)
                    )
                    add(
                        "user",
                        [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": fails}],
                    )

    def _cold_calls(self) -> Figures:
        for name, inputs in (("recall", self.corpus.queries), ("remember", self.corpus.sentences)):
            commands = [[BRAIN, name, text, "--project", self.tops[0].name] for text in inputs(9)]
            yield f"brain {name}, whole process", against(timed(run, commands))
        events = [json.dumps({"session_id": f"s{n}", "cwd": str(self.tops[0])}) for n in range(9)]
        yield "Hook start", against(timed(partial(run, [BRAIN, "hook", "start"]), events))

    def figures(self) -> Figures:
        for top in self.tops:
            self._write_notes(top)
        seconds, peak = measured([BRAIN, "project", "add", *map(str, self.tops)])
        yield "Following them, with a full scan", f"{seconds:.1f} s, {peak:.0f} MB"
        yield "First key, with no transcripts", first_key()
        outputs = [self.corpus.note(size) for size in (500, 500, 1_000, 2_000, 8_000)]
        for number in range(TRANSCRIPTS):
            self._write_transcript(number, outputs)
        os.sync()
        yield "First key, with all of them unread", first_key()
        seconds, peak = measured([BRAIN, "sync"])
        yield "Reading the transcripts, and learning", f"{seconds:.1f} s, {peak:.0f} MB"
        with brain_tui.Brain.open() as brain:
            assert len(brain.sessions()) == TRANSCRIPTS
            assert sum(item.kind == "lesson" for item in brain.review()) >= PROJECTS
            time.sleep(3)  # A file that has only just changed is read again each time.
            brain.sync.run()
            again = timed(lambda _: (brain.sync.read_transcripts(), brain.lessons.refresh()), range(5))
            yield "A second pass", against(again)
        yield "First key", first_key()
        yield from self._cold_calls()
        yield from keys(self.corpus)
