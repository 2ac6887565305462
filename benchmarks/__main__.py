"""Usage: python -m benchmarks [person] [SIZE...] [--only PART...]"""

import argparse
import compileall
import json
import os
import shutil
import sqlite3
import tempfile
import time
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median, quantiles

from tinydb import Query, TinyDB

import brain_tui
from benchmarks.corpus import PROJECTS, Corpus, write_checkout, write_lines
from benchmarks.person import Person
from benchmarks.processes import (
    BRAIN,
    EMPTY_SERVER,
    Figures,
    Server,
    against,
    install_reference,
    measured,
    run,
    timed,
)
from benchmarks.screen import first_key, keys
from benchmarks.terminal import Terminal

COLD, WARM = 9, 61


class Bench:
    def __init__(self, folder: Path, size: int, reference: list[str] | None) -> None:
        self.folder, self.size, self.reference = folder, size, reference
        self.rows, self.fresh = Corpus(1).rows(size), Corpus(2)
        self.path = folder / "brain"
        os.environ.update(HOME=str(folder), BRAIN_PATH=str(self.path))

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
                "warm recall": timed(partial(search, server), self.fresh.queries(21)),
                "warm remember": timed(partial(write, server), self.fresh.sentences(21)),
                "cold recall": timed(partial(cold, search), self.fresh.queries(COLD)),
                "cold remember": timed(partial(cold, write), self.fresh.sentences(COLD)),
            }

    def calls(self) -> Figures:
        theirs, project = self._reference_times(), PROJECTS[0]
        for name, inputs in (("recall", self.fresh.queries), ("remember", self.fresh.sentences)):
            ours = timed(lambda text, name=name: run([BRAIN, name, text, "--project", project]), inputs(COLD))
            yield f"brain {name}, whole process", against(ours, theirs.get(f"cold {name}"))
        with brain_tui.Brain.open(agent="bench") as brain, Server([BRAIN, "mcp"]) as server:
            for name, field, inputs in (
                ("recall", "query", self.fresh.queries),
                ("remember", "content", self.fresh.sentences),
            ):
                ours = timed(partial(getattr(brain, name), project=project), inputs(WARM))
                yield f"Warm {name}, Python", against(ours, theirs.get(f"warm {name}"))
                ours = timed(
                    lambda text, n=name, f=field: server.call(n, project=project, **{f: text}), inputs(WARM)
                )
                yield f"Warm {name}, over MCP", against(ours, theirs.get(f"warm {name}"))

    def hooks(self) -> Figures:
        (checkout := self.folder / PROJECTS[0]).mkdir()
        for hook in ("start", "prompt", "end"):
            events = [
                {"session_id": f"s{n}", "cwd": str(checkout), "prompt": self.fresh.sentence()}
                for n in range(COLD)
            ]
            yield (
                f"Hook {hook}",
                against(timed(partial(run, [BRAIN, "hook", hook]), map(json.dumps, events))),
            )

    def server(self) -> Figures:
        def start(command: list[str]) -> None:
            with Server(command):
                pass

        pairs = [[timed(start, [command]) for command in ([BRAIN, "mcp"], EMPTY_SERVER)] for _ in range(COLD)]
        yield "First answer of brain mcp", against(*map(median, zip(*pairs, strict=True)))

    def ui(self) -> Figures:
        yield "First key", first_key()
        yield from keys(self.fresh)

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
        yield "Cursor between 4 KB notes, 95th percentile", against(quantiles(moves, n=20)[-1])
        yield "Opening a 250 KB note", against(median(opens))
        yield "The passage cursor on it", against(median(walks))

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
        yield "Cursor key during a scan, slowest of 20", against(max(waits))

    def markdown(self) -> Figures:
        if self.size > 10_000:
            return
        notes, other = str(self.folder / "notes"), ["--brain", str(self.folder / "other")]
        run([BRAIN, "export", notes, "--format", "markdown"])
        yield "Import of Markdown files", f"{measured([BRAIN, 'import', notes, *other])[0]:.1f} s"
        run([BRAIN, "sync", "add", notes, *other])
        yield "Sync with no change", against(timed(run, [[BRAIN, "sync", *other]] * 5))

    def checkouts(self) -> Figures:
        tops = [write_checkout(self.folder / "code" / f"repo-{n}", self.fresh) for n in range(20)]
        with brain_tui.Brain.open(shutil.copytree(self.path, self.folder / "following")) as brain:
            brain.sync.follow(*tops)
            time.sleep(3)  # A file that has only just changed is read again each time.
            brain.sync.run()
            yield (
                "Sync of 20 checkouts, no change",
                against(timed(lambda _: brain.sync.run(), range(9))),
            )
            passages = [memory.id for memory in brain.list("file:CLAUDE.md")][::20]
            yield "One trash, to its file", against(timed(brain.forget, passages))

            def after_a_trash(_: int) -> None:
                brain.undo()
                brain.sync.run()

            yield "An undo and the next sync", against(timed(after_a_trash, range(9)))

    def tinydb(self) -> Figures:
        with TinyDB(shutil.copy(self.path / "snapshot.json", self.folder / "stock.json")) as database:
            table = database.table("memories", cache_size=0)
            yield (
                "Stock TinyDB search",
                against(timed(lambda q: table.search(Query().content.search(q)), self.fresh.queries(3))),
            )
            yield (
                "Stock TinyDB insert",
                against(timed(lambda text: table.insert({"content": text}), self.fresh.sentences(3))),
            )


def _print(title: str, figures: Figures) -> None:
    print(f"\n{title}")
    for name, figure in figures:
        print(f"  {name:<44}{figure}", flush=True)


def main() -> None:
    parts = ("scan", "ui", "reading", "busy", "calls", "server", "hooks", "markdown", "checkouts", "tinydb")
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("brains", nargs="*", default=["person", "1000", "10000", "100000"])
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(brain_tui.__file__).parent, quiet=1)  # As an installer does.
    with tempfile.TemporaryDirectory() as temporary:
        reference = install_reference(Path(temporary)) if "calls" in arguments.only else None
        for name in [name for name in os.environ if name.startswith(("BRAIN_", "XDG_"))]:
            del os.environ[name]
        for name in arguments.brains:
            (folder := Path(temporary).resolve() / name).mkdir()
            if name == "person":
                _print("A person's brain", Person(folder).figures())
            else:
                bench = Bench(folder, int(name), reference)
                measured_parts = (getattr(bench, part)() for part in ("importing", *arguments.only))
                _print(f"{bench.size:,} memories", chain.from_iterable(measured_parts))


if __name__ == "__main__":
    main()
