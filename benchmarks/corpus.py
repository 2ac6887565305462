"""Seeded memories that read like a developer's: a few common words, and a long tail of names."""

import json
import random
import subprocess
from datetime import timedelta
from itertools import accumulate
from pathlib import Path
from typing import Any

from brain_tui.model.ids import id_from
from brain_tui.model.times import iso, utc_now

COMMON = (
    "test service database cache deploy build config api user request error token queue worker migration "
    "schema index timeout retry log metric branch release client server session file script module handler "
    "job payment order invoice search upload image report webhook cluster pipeline socket header cookie"
)
SHAPES = (
    "The {} {} reads its {} from the {} {} on start, and keeps it in the {}.",
    "Never call {} from the {} {}; go through the {} {} so that the {} is recorded.",
    "We chose {} for the {} {} because the {} needs a {} {}.",
    "The {} {} lives in src/{}/{}.py and is shared with the {} {}.",
    "When the {} {} fails, check the {} {} before restarting the {} {}.",
    "The user prefers {} {} in the {} {}, with one {} per {}.",
    "Watch out: the {} {} drops the {} {} if the {} {} is empty.",
    "Turns out the {} {} is slow because every {} loads the whole {} {} {}.",
)
PROJECTS = [f"project-{letter}" for letter in "abcdefgh"]


class Corpus:
    def __init__(self, seed: int) -> None:
        naming = random.Random(0)
        syllables = [
            start + end for start in "bdfgklmnprstvz" for end in ("a", "e", "i", "o", "u", "an", "er", "ol")
        ]
        names = ("".join(naming.choices(syllables, k=naming.choice((2, 3, 3)))) for _ in range(20_000))
        self._words = list(dict.fromkeys([*COMMON.split(), *names]))
        # Zipf's law, with its head flattened as it is once stop words are gone.
        self._weights = list(accumulate(1 / (rank + 8) for rank in range(len(self._words))))
        self._random = random.Random(seed)

    def words(self, count: int) -> list[str]:
        return self._random.choices(self._words, cum_weights=self._weights, k=count)

    def sentence(self) -> str:
        return self._random.choice(SHAPES).format(*self.words(6))

    def queries(self, count: int) -> list[str]:
        return [" ".join(self.words(2 + number % 2)) for number in range(count)]

    def sentences(self, count: int) -> list[str]:
        return [self.sentence() for _ in range(count)]

    def note(self, size: int) -> str:
        """Markdown of about so many bytes: headings, lists, code and tables."""
        text = ""
        while len(text) < size:
            a, b, c = self.words(3)
            text += f"## The {a} {b}\n\n**Why:** {self.sentence()} See `{a}_{c}`. {self.sentence()}\n\n"
            text += "".join(f"- {self.sentence()}\n" for _ in range(4))
            text += f'\n```python\ndef {a}({b}):\n    return {c}({b}, "{a}")\n```\n\n'
            text += f"| {a} | {b} |\n|---|---|\n| `{c}` | {self.sentence()} |\n\n"
        return text

    def rows(self, count: int) -> list[dict[str, Any]]:
        """One in ten is a long note, and three in a hundred repeat or contradict another."""
        chance, now = self._random, utc_now()
        rows: list[dict[str, Any]] = []
        for number in range(count):
            made = now - timedelta(days=80 * (1 - number / count))
            content = "\n".join(self.sentence() for _ in range(4 if chance.random() < 0.1 else 1))
            row: dict[str, Any] = {
                "id": id_from(str(number).encode()),
                "content": content,
                "project": chance.choice(PROJECTS) if chance.random() < 0.9 else None,
                "status": "approved" if chance.random() < 0.7 else "candidate",
                "created": iso(made),
            }
            if rows and chance.random() < 0.03:
                other = chance.choice(rows)
                row |= {"content": other["content"].replace("Never", "Always"), "project": other["project"]}
            if chance.random() < 0.3:
                row |= {"recalls": chance.randint(1, 20), "recalled": iso(now)}
            if rows and chance.random() < 0.2:
                row["links"] = [{"type": "related", "target": chance.choice(rows)["id"]}]
            if chance.random() < 0.1:
                row["versions"] = [{"content": self.sentence(), "at": iso(made)}]
            rows.append(row)
        return rows


def write_lines(path: Path, rows: list[dict[str, Any]]) -> Path:
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return path


def write_checkout(top: Path, corpus: Corpus) -> Path:
    """A repository of 60 folders, with 80 passages in two documents and ten notes."""

    def document(sections: int) -> str:
        items = ("".join(f"- {corpus.sentence()}\n" for _ in range(10)) for _ in range(sections))
        return "\n".join(f"## {corpus.words(1)[0]}\n\n{section}" for section in items)

    files = {"CLAUDE.md": document(6), "AGENTS.md": document(2)}
    files |= {f".serena/memories/note-{number}.md": document(1) for number in range(10)}
    files |= {f"src/part{number % 6}/module{number}/main.py": "" for number in range(54)}
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text, encoding="utf-8")
    subprocess.run(["git", "init", "-q", top], check=True)
    return top
