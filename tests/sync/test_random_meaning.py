"""Seeded steps on generated Markdown: what was not chosen stays as it was, and no secret gets out."""

import json
import os
from random import Random

import pytest

from brain_tui import Brain
from brain_tui.model.errors import WouldChangeMeaning
from tests.helpers import TOKEN, files_holding, items_of
from tests.sync.checkouts import claude_folder, commit, git, note, repository, write_all
from tests.sync.test_random_documents import Writer
from tests.sync.tools import contents

SEEDS = range(int(os.environ.get("SEEDS", 15)))
CLIENTS = ("claude-code", "codex", "gemini")


class Author(Writer):
    """Also writes lead-ins that say more, procedures, tags, managed blocks and mentions of a file."""

    def block(self):
        pick, words = self.random.choice, self.words
        items = [line for marker in pick((["- "] * 2, ["1. ", "2. ", "3. "])) for line in self.item(marker)]
        return pick(
            (
                *[super().block()] * 5,
                [f"{words()}. Never do any of these:", "", *items],
                ["<never>", *(f"  {line}" for line in items), "</never>"],
                ["<!-- BEGIN tool -->", "## Tool", "", *items, "<!-- END tool -->"],
                [f"- {words()} is in `src/old.py`.", *items],
            )
        )


def read_anew(path, tmp_path):
    """Each passage as a brain that has never seen the file reads it: its line, its context and its text."""
    with Brain.open(tmp_path / f"reader{len(list(tmp_path.iterdir()))}") as reader:
        reader.import_(path)
        return sorted((memory.line, memory.context, memory.content) for memory in reader.list("is:any"))


def is_subsequence(some, every):
    rest = iter(every)
    return all(one in rest for one in some)


@pytest.mark.parametrize("seed", SEEDS)
def test_what_was_not_chosen_keeps_its_text_context_and_order(brain, tmp_path, seed):
    author, names = Author(seed), ("CLAUDE.md", ".claude/rules/more.md")
    shop = repository(
        tmp_path / "shop", {name: author.document() for name in names} | {"src/old.py": "a = 1\n"}
    )
    git(shop, "mv", "src/old.py", "src/new.py")
    brain.sync.follow(commit(shop, date="2025-04-01T12:00:00Z"))
    paths, dice, done = [shop / name for name in names], author.random, 0
    before = [read_anew(path, tmp_path) for path in paths]
    for verb in dice.sample(["cut", "cut", "cut", "move", "move", "merge", "fix"], 7):
        live = sorted(brain.list(), key=lambda memory: (memory.source, memory.line))
        chosen, kind = dice.sample(live, dice.randint(1, 3)), {"merge": "duplicate", "fix": "stale"}.get(verb)
        items = [item for item in items_of(brain, kind) if verb in item.verdicts] if kind else []
        try:
            if items:
                chosen = list(map(brain.show, items[0].memory_ids))
                result = brain.resolve(items[0], verb)
            elif verb == "move":
                result = brain.move(*(memory.id for memory in chosen), to=dice.choice(paths))
            else:
                result = brain.forget(*(memory.id for memory in chosen))
            assert not any("left as it is" in said for said in result.notes)
            done += 1
        except WouldChangeMeaning:
            chosen = []
        after = [read_anew(path, tmp_path) for path in paths]
        for path, old, new in zip(paths, before, after, strict=True):
            lines = {memory.line for memory in chosen if memory.source == str(path)}
            assert is_subsequence([one[1:] for one in old if one[0] not in lines], [one[1:] for one in new])
        held = sorted((memory.context or "", memory.content) for memory in brain.list())
        assert held == sorted((context or "", text) for file in after for _, context, text in file)
        before = after
    assert done


def loaded(brain, shop):
    """For each client, the rules in what it loads; and the rules that a teammate's clone has."""

    def rules_in(paths):
        return {rule for rule in RULES if any(rule in path.read_text() for path in paths if path.is_file())}

    files = {name: brain.context("shop", client=name).files for name in CLIENTS}
    found = {name: rules_in([shop / one.path for one in own]) for name, own in files.items()}
    return found | {"team": rules_in([shop / name for name in git(shop, "ls-files").split()])}


RULES = ["Prices are stored as integer cents.", "Logs are shipped to Loki.", "Sign every single commit."]


@pytest.mark.parametrize("seed", SEEDS)
def test_after_any_merge_each_client_loads_what_it_loaded(brain, home, tmp_path, seed):
    dice = Random(seed)

    def some(*names):
        chosen = dice.sample(names, dice.randint(1, len(names)))
        return {name: "".join(f"- {rule}\n" for rule in dice.choices(RULES, k=2)) for name in chosen}

    shop = repository(
        tmp_path / "shop", some("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude/rules/a.md", "api/CLAUDE.md")
    )
    write_all(shop, some("CLAUDE.local.md", "AGENTS.override.md"))
    write_all(home, some(".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md"))
    write_all(
        claude_folder(home, shop), {"MEMORY.md": "- [a](a.md)\n", "a.md": note("a", dice.choice(RULES))}
    )
    brain.sync.follow(shop)
    before = loaded(brain, shop)
    assert all(before[name] for name in ("claude-code", "team"))
    while items := items_of(brain, "duplicate"):
        brain.resolve(items[0], "merge")
        assert loaded(brain, shop) == before


PLACES = [
    "## Deploy with {}\n\n- {words}",
    "Deploy with {}\n---\n\n{words}.",
    "Log in with `{}` and run:\n\n- {words}",
    "- {words} <!-- {} -->",
    "<!--\n{}\n-->",
    "| {words} |\n|---|\n| {} |",
    "{words}:\n\n```\n{}\n```",
    '<rules key="{}">\n{words}.\n</rules>',
    "[{words}]: https://example.com/?key={}",
]
SECRETS = {
    TOKEN: TOKEN,
    "Kx82mQp19zLw": "postgres://app:Kx82mQp19zLw@db.example.com/shop",
    "Zebracorp": "<private>Zebracorp</private>",
    "sunshine": "password: sunshine",
}
BLOCKS = {
    "Zk39dLq0Pw82nVb71XyT5uRc": "Staging API key:\n\n```\nZk39dLq0Pw82nVb71XyT5uRc\n```",
    "Yakcorp": "<private>\n## Yakcorp\n\n- The buyer is Yakcorp.\n</private>",
}


@pytest.mark.parametrize("place", PLACES)
def test_a_secret_is_in_no_stored_field_and_no_answer_wherever_it_stands(brain, home, tmp_path, place):
    author = Author(PLACES.index(place))
    planted = [*(place.format(one, words=author.words()) for one in SECRETS.values()), *BLOCKS.values()]
    parts = [part for text in planted for part in (text, "\n".join(author.block()))]
    text = f"---\ndescription: uses {TOKEN}\n---\n" + "\n\n".join(parts) + "\n"
    shop = repository(tmp_path / "shop", {"AGENTS.md": text, ".serena/memories/a.md": text})
    write_all(claude_folder(home, shop), {"MEMORY.md": text})
    before = contents(shop)
    assert not brain.sync.follow(shop).errors
    bot = brain.acting(agent="bot", folder=shop)
    answers = [
        bot.session_start().briefing.text,
        bot.reminder("deploy"),
        brain.export().text,
        str(brain.audit(shop)),
    ]
    answers += [json.dumps(bot.show_view(memory.id), default=str) for memory in bot.list()]
    answers += [str(brain.question("cat", "shop")), str(brain.review()), str(brain.context("shop"))]
    for secret in SECRETS | BLOCKS:
        assert (files_holding(brain.path, secret), [one for one in answers if secret in one]) == ([], [])
    assert items_of(brain, "secret")
    assert contents(shop) == before
