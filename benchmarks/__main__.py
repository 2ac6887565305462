"""Usage: python -m benchmarks [SIZE...] [--only PART...]"""

import argparse
import compileall
import json
import os
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from tinydb import Query, TinyDB

import brain_tui
from benchmarks.corpus import PROJECTS, Corpus, write_checkout, write_lines
from benchmarks.processes import Server, install_reference, measured, run, timed
from benchmarks.terminal import EMPTY_APP, Terminal

BRAIN = str(Path(sys.executable).with_name("brain"))
Figures = Iterator[tuple[str, str]]
COLD, WARM = 9, 61


def _against(ours: float, theirs: float | None) -> str:
    return f"{ours:.1f} ms" + (f" ({ours / theirs:.2f}x of {theirs:.1f})" if theirs else "")


class Bench:
    def __init__(self, folder: Path, size: int, reference: list[str] | None) -> None:
        self.folder, self.size, self.reference = folder, size, reference
        self.rows, self.fresh = Corpus(1).rows(size), Corpus(2)
        self.path = folder / "brain"
        os.environ["BRAIN_PATH"] = str(self.path)

    def queries(self, count: int) -> list[str]:
        return [" ".join(self.fresh.words(2 + number % 2)) for number in range(count)]

    def sentences(self, count: int) -> list[str]:
        return [self.fresh.sentence() for _ in range(count)]

    def importing(self) -> Figures:
        seconds, peak = measured([BRAIN, "import", str(write_lines(self.folder / "in.jsonl", self.rows))])
        yield "Import and full scan", f"{seconds:.1f} s, {peak:.0f} MB"

    def scan(self) -> Figures:
        (self.path / "index.sqlite").unlink()
        seconds, peak = measured([BRAIN, "scan"])
        yield "Full scan, index rebuilt", f"{seconds:.1f} s, {peak:.0f} MB"

    def _reference_times(self) -> dict[str, float]:
        if not (command := self.reference):
            return {}

        def entity(text: str, name: object) -> dict[str, object]:
            return {"type": "entity", "name": str(name), "entityType": "fact", "observations": [text]}

        graph = write_lines(
            self.folder / "graph.jsonl", [entity(row["content"], row["id"]) for row in self.rows]
        )
        start = partial(Server, command, MEMORY_FILE_PATH=str(graph))

        def search(server: Server, query: str) -> None:
            server.call("search_nodes", query=query)

        def write(server: Server, text: str) -> None:
            server.call("create_entities", entities=[entity(text, hash(text))])

        def cold(call, given: str) -> None:
            with start() as server:
                call(server, given)

        with start() as server:
            return {
                "warm recall": timed(partial(search, server), self.queries(21)),
                "warm remember": timed(partial(write, server), self.sentences(21)),
                "cold recall": timed(partial(cold, search), self.queries(COLD)),
                "cold remember": timed(partial(cold, write), self.sentences(COLD)),
            }

    def calls(self) -> Figures:
        theirs, project = self._reference_times(), PROJECTS[0]
        for name, inputs in (("recall", self.queries), ("remember", self.sentences)):
            ours = timed(lambda text, name=name: run([BRAIN, name, text, "--project", project]), inputs(COLD))
            yield f"brain {name}, whole process", _against(ours, theirs.get(f"cold {name}"))
        with brain_tui.Brain.open(agent="bench") as brain, Server([BRAIN, "mcp"]) as server:
            for name, field, inputs in (
                ("recall", "query", self.queries),
                ("remember", "content", self.sentences),
            ):
                ours = timed(partial(getattr(brain, name), project=project), inputs(WARM))
                yield f"Warm {name}, Python", _against(ours, theirs.get(f"warm {name}"))
                ours = timed(
                    lambda text, n=name, f=field: server.call(n, project=project, **{f: text}), inputs(WARM)
                )
                yield f"Warm {name}, over MCP", _against(ours, theirs.get(f"warm {name}"))

    def hooks(self) -> Figures:
        (checkout := self.folder / PROJECTS[0]).mkdir()
        for hook in ("start", "prompt", "end"):
            events = [
                {"session_id": f"s{n}", "cwd": str(checkout), "prompt": self.fresh.sentence()}
                for n in range(COLD)
            ]
            yield (
                f"Hook {hook}",
                _against(timed(partial(run, [BRAIN, "hook", hook]), map(json.dumps, events)), None),
            )

    def ui(self) -> Figures:
        empty, frames, rows = [], [], []
        for _ in range(5):
            with Terminal(EMPTY_APP) as terminal:
                empty.append(terminal.shows("ready"))
            with Terminal([BRAIN]) as terminal:
                frames.append(terminal.shows("Memories"))
                rows.append(terminal.shows("1 of "))
        yield "First frame", _against(median(frames), median(empty))
        yield "First rows", _against(median(rows), median(empty))
        with Terminal([BRAIN]) as terminal:
            terminal.shows("to read")
            terminal.press("", 2)
            moves = [terminal.press("j", 0.08) for _ in range(80)]
            letters = []
            for query in self.queries(5):
                terminal.press("/", 0.3)
                letters += [terminal.press(letter, 0.3) for letter in query[:12]]
                terminal.press("\x1b", 0.6)
            for name, spans in (("Cursor", moves), ("Filter", letters)):
                yield f"{name} key to paint, 95th percentile", _against(quantiles(spans, n=20)[-1], None)
            yield "Approve key to paint", _against(median(terminal.press("aj", 1) for _ in range(5)), None)
            yield "Idle UI", f"{terminal.idle_share(10):.1f}% of a core"
            yield "Peak memory of the UI", f"{terminal.peak:.0f} MB"

    def reading(self) -> Figures:
        if self.size != 1_000:
            return
        notes = [{"content": self.fresh.note(size), "title": "Note"} for size in [250_000, *[4_000] * 80]]
        other = ["--brain", str(self.folder / "reading")]
        run([BRAIN, "import", str(write_lines(self.folder / "notes.jsonl", notes)), "--approve", *other])
        moves, opens, walks = [], [], []
        for _ in range(3):
            with Terminal([BRAIN, *other]) as terminal:
                terminal.shows("1 of ")
                terminal.press("", 2)
                moves += [terminal.press("j", 0.08) for _ in range(79)]
                opens.append(terminal.press("j", 0.5))
                walks.append(terminal.press("4", 1))
        yield "Cursor between 4 KB notes, 95th percentile", _against(quantiles(moves, n=20)[-1], None)
        yield "Opening a 250 KB note", _against(median(opens), None)
        yield "The passage cursor on it", _against(median(walks), None)

    def busy(self) -> Figures:
        if self.size != 10_000:
            return
        with sqlite3.connect(self.path / "index.sqlite") as index:
            index.execute("DELETE FROM scanned")
        with Terminal([BRAIN]) as terminal:
            terminal.shows("to read")
            terminal.send("F")
            terminal.shows("Scanning")
            waits = [terminal.answers("j", f"{row} of ") for row in range(2, 22)]
        yield "Cursor key during a scan, slowest of 20", _against(max(waits), None)

    def markdown(self) -> Figures:
        if self.size > 10_000:
            return
        notes, other = str(self.folder / "notes"), ["--brain", str(self.folder / "other")]
        run([BRAIN, "export", notes, "--format", "markdown"])
        yield "Import of Markdown files", f"{measured([BRAIN, 'import', notes, *other])[0]:.1f} s"
        run([BRAIN, "sync", "add", notes, *other])
        yield "Sync with no change", _against(timed(run, [[BRAIN, "sync", *other]] * 5), None)

    def checkouts(self) -> Figures:
        tops = [write_checkout(self.folder / "code" / f"repo-{n}", self.fresh) for n in range(20)]
        with brain_tui.Brain.open(shutil.copytree(self.path, self.folder / "following")) as brain:
            brain.sync.follow(*tops)
            time.sleep(3)  # A file that has only just changed is read again each time.
            brain.sync.run()
            yield (
                "Sync of 20 checkouts, no change",
                _against(timed(lambda _: brain.sync.run(), range(9)), None),
            )
            passages = [memory.id for memory in brain.list("file:CLAUDE.md")][::20]
            yield "One trash, to its file", _against(timed(brain.forget, passages), None)

            def after_a_trash(_: int) -> None:
                brain.undo()
                brain.sync.run()

            yield "An undo and the next sync", _against(timed(after_a_trash, range(9)), None)

    def tinydb(self) -> Figures:
        with TinyDB(shutil.copy(self.path / "snapshot.json", self.folder / "stock.json")) as database:
            table = database.table("memories", cache_size=0)
            yield (
                "Stock TinyDB search",
                _against(timed(lambda q: table.search(Query().content.search(q)), self.queries(3)), None),
            )
            yield (
                "Stock TinyDB insert",
                _against(timed(lambda text: table.insert({"content": text}), self.sentences(3)), None),
            )


def main() -> None:
    parts = ("scan", "ui", "reading", "busy", "calls", "hooks", "markdown", "checkouts", "tinydb")
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1_000, 10_000, 100_000])
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(brain_tui.__file__).parent, quiet=1)  # As an installer does.
    with tempfile.TemporaryDirectory() as temporary:
        reference = install_reference(Path(temporary)) if "calls" in arguments.only else None
        for name in [name for name in os.environ if name.startswith(("BRAIN_", "XDG_"))]:
            del os.environ[name]
        os.environ["HOME"] = temporary
        for size in arguments.sizes:
            (folder := Path(temporary) / str(size)).mkdir()
            bench = Bench(folder, size, reference)
            print(f"\n{size:,} memories")
            for part in ("importing", *arguments.only):
                for name, figure in getattr(bench, part)():
                    print(f"  {name:<44}{figure}", flush=True)


if __name__ == "__main__":
    main()
