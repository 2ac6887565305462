"""Verifying with a stand-in for the model: what it is given, and what becomes of its answer."""

import json
from threading import Event

import pytest

from brain_tui.curation.review import programs
from brain_tui.model.errors import BrainError, NotAllowed
from tests.proofs.tools import (
    FILES,
    IN_SERVER,
    PORT,
    TASTE,
    TAX,
    answer,
    false,
    holds,
    items,
    shop_in,
    verified,
)
from tests.stand_in import program_that, running
from tests.sync.checkouts import commit, diff, git, is_clean, one, repository, write_all

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
KEY = f"-----BEGIN PRIVATE KEY-----\n{'MIIEvQIBADANBgkq' * 4}\n-----END PRIVATE KEY-----\n"


def python(script):
    return running(script)


def ask(brain, top, program, **options):
    return brain.proofs.verify(brain.proofs.task(top), program, **options)


def test_each_passage_gets_its_state_and_nothing_is_sent_twice(brain, shop, tmp_path):
    program = program_that(tmp_path, f"Done:\n```json\n{answer(holds(brain), false(brain))}\n```")
    tally = ask(brain, shop, program)
    prompt = (tmp_path / "prompt").read_text()
    assert prompt.index(one(brain, PORT).id) < prompt.index(PORT)
    assert (tally.message, [item.said_by for item in tally.items]) == ("1 claim holds, 1 false", ["stand-in"])
    assert [one(brain, text).verified for text in (PORT, TAX, TASTE)] == ["holds", "false", None]
    assert [(its.path, its.line) for its in one(brain, PORT).proofs] == [("src/server.py", 4)]
    assert [memory.content for memory in brain.list("verified:false")] == [TAX]
    assert brain.proofs.task(shop).prompts == [] and is_clean(shop)
    assert all(text in brain.proofs.task(shop, "all").prompts[0] for text in (PORT, TAX, TASTE))


def test_the_copy_holds_only_tracked_code(brain, tmp_path, home):
    withheld = dict.fromkeys(
        [".env", "certs/a.pem", ".mcp.json", ".Claude/settings.json", "sub/AGENTS.md", ".codex/config.toml"],
        "{}",
    )
    files = {
        ".gitignore": "out/\n",
        ".env.example": "A=\n",
        "deploy/account.json": KEY,
        "docs/more.md": "- More.\n",
    }
    top = repository(tmp_path / "shop", FILES | withheld | files | {"CLAUDE.md": "See @docs/more.md\n"})
    (home / "private").write_text("private")
    for name, target in {"out.txt": home / "private", "in.py": "src/tax.py", "env.txt": ".env"}.items():
        (top / name).symlink_to(target)
    write_all(commit(top), {"src/tax.py": "PERCENT = 21\n", "out/built.js": "x", "scratch.py": "x"})
    brain.sync.follow(top)
    listing = "{str(p): p.read_text() for p in pathlib.Path().rglob('*') if not p.is_dir()}"
    script = f"import json, pathlib; json.dump({listing}, open({str(tmp_path / 'seen')!r}, 'w'))"
    ask(brain, top, python(f"{script}; print('{answer()}')"))
    seen = json.loads((tmp_path / "seen").read_text())
    assert sorted(seen) == [".env.example", ".gitignore", "in.py", "src/server.py", "src/tax.py"]
    assert seen["in.py"] == "PERCENT = 21\n"


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"says": "The server listens on port 80"}, "words that its passage does not have"),
        ({"says": "."}, "words that its passage does not have"),
        ({"id": "nothing"}, "about no passage"),
        ({"verdict": "purge"}, "not in the shape"),
        ({"reason": "\ud800"}, "not in the shape"),
        ({"proof": []}, "no proof that holds"),
        ({"proof": [7]}, "not in the shape"),
        ({"proof": [{"quote": "PORT"}]}, "no known shape"),
        ({"proof": [IN_SERVER | {"quote": "PORT = 9090"}]}, "no proof that holds"),
        ({"proof": [IN_SERVER | {"quote": "PORT = 80"}]}, "no proof that holds"),
        ({"proof": [IN_SERVER | {"quote": "="}]}, "nothing but signs"),
        ({"proof": [{"path": "../private", "quote": "private"}]}, "outside the checkout"),
        ({"proof": [{"path": "/etc/passwd"}]}, "outside the checkout"),
        ({"proof": [{"absent": "src/../../nothing"}]}, "outside the checkout"),
        ({"proof": [{"path": "link", "quote": "private"}]}, "outside the checkout"),
        ({"proof": [{"path": ".git/HEAD"}]}, "outside the checkout"),
        ({"proof": [{"path": "CLAUDE.md", "quote": PORT}]}, "an agent's own file"),
        ({"proof": [{"glob": ".claude/skills/*", "count": 0}]}, "an agent's own file"),
        ({"proof": [{"absent": "out/app.js"}]}, "no proof that holds"),
        ({"proof": [{"glob": "out/*.js", "count": 0}]}, "no proof that holds"),
        ({"proof": [{"glob": "src/*.py", "count": 3}]}, "no proof that holds"),
        ({"proof": [{"glob": "**/" * 40 + "*.py", "count": 2}]}, "too intricate"),
        ({"proof": [{"glob": "*a" * 40 + "b", "count": 0}]}, "too intricate"),
        ({"proof": [{"glob": "src/*.{py,js}", "count": 0}]}, "too intricate"),
    ],
)
def test_a_claim_that_is_not_borne_out_is_dropped_with_its_reason(brain, tmp_path, changes, why):
    top = shop_in(tmp_path, brain, files={".gitignore": "out/\n"})
    (tmp_path / "private").write_text("private")
    (top / "link").symlink_to(tmp_path / "private")
    tally = verified(brain, top, holds(brain) | changes)
    assert (tally.holds, tally.dropped, one(brain, PORT).verified) == (0, 1, None)
    assert why in tally.notes[0]
    assert "id" in changes or PORT in brain.proofs.prompt(top)


@pytest.mark.parametrize(
    "proof",
    [
        IN_SERVER | {"quote": "PORT=8080\r\n  WORKERS"},
        IN_SERVER | {"path": ".\\src\\server.py", "count": None},
        {"path": "src/"},
        {"absent": "src/old.py"},
        {"glob": "src/*.py", "count": "2"},
        {"glob": "**/*.py", "count": 2},
        {"glob": "src/**", "count": 2},
        {"glob": "*/", "count": 1},
    ],
)
def test_a_proof_holds_however_it_is_spelled_and_a_bad_one_beside_it_goes(brain, shop, proof):
    tally = verified(brain, shop, holds(brain, PORT, {"path": "nowhere"}, proof, verdict="Holds"))
    assert (tally.holds, tally.dropped, len(one(brain, PORT).proofs)) == (1, 0, 1)


def test_a_passage_that_the_answer_forgets_stays_due(brain, shop):
    brain.proofs.prompt(shop)
    unsure = holds(brain, verdict="unsure", proof=[])
    tally = brain.proofs.answer(answer(unsure, no_claims=[one(brain, TASTE).id]), shop)
    assert (tally.unsure, tally.unanswered, one(brain, PORT).verified) == (1, 1, "unsure")
    assert [text in brain.proofs.prompt(shop) for text in (PORT, TAX, TASTE)] == [False, True, False]


def test_an_answer_about_a_passage_that_has_changed_since_is_dropped(brain, shop):
    brain.proofs.prompt(shop)
    claim = holds(brain)
    brain.edit(claim["id"], content=f"{PORT} Or so.")
    assert brain.proofs.answer(answer(claim), shop).dropped == 1


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("print('I cannot help')", 'no JSON with "claims". It printed: I cannot help'),
        ("import sys; sys.exit('Not logged in')", "exit code 1: Not logged in"),
        ("import time; time.sleep(600)", "no answer in 2 seconds"),
    ],
)
def test_a_failure_is_one_line_and_finished_batches_are_kept(brain, tmp_path, script, message):
    filler = "".join(f"- Rule {n} says {'word ' * 60}\n" for n in range(60))
    top = shop_in(tmp_path, brain, files={"CLAUDE.md": FILES["CLAUDE.md"] + filler})
    first = f"import sys\nif {PORT!r} in sys.stdin.read(): print({answer(holds(brain))!r}); sys.exit()\n"
    with pytest.raises(BrainError, match=f"{message}. Kept the 1 batch of 2"):
        ask(brain, top, python(first + script), timeout=2 if "sleep" in script else 60)
    assert (one(brain, PORT).verified, len(brain.proofs.task(top).prompts)) == ("holds", 1)


def test_it_can_be_cancelled_and_only_a_person_runs_a_program(brain, bot, shop):
    cancel, program = Event(), python("import time; time.sleep(600)")
    with pytest.raises(BrainError, match=r"cancelled\. Nothing was changed"):
        ask(
            brain, shop, program, progress=lambda stage, *_: "Asking" in stage and cancel.set(), cancel=cancel
        )
    with pytest.raises(NotAllowed):
        ask(bot, shop, program)
    assert verified(bot, shop, false(brain)).items[0].said_by == "bot"
    with pytest.raises(NotAllowed):
        bot.resolve(items(brain, "disproved")[0], "fix")


def test_no_secret_is_kept_and_a_purge_reaches_the_proofs(brain, tmp_path):
    top = shop_in(tmp_path, brain, files={"src/keys.py": f'GITHUB_TOKEN = "{TOKEN}"\n'})
    proof = {"path": "src/keys.py", "quote": f'GITHUB_TOKEN = "{TOKEN}"'}
    verified(brain, top, holds(brain, PORT, proof), false(brain, reason=f"{TOKEN}, and {PORT}"))
    memory = one(brain, PORT)
    assert "[REDACTED]" in brain.proofs.excerpt(memory, memory.proofs[0]).text

    def holding(text):
        files = [*brain.path.rglob("*"), top / ".brain-proofs.jsonl"]
        return [path for path in files if path.is_file() and text.encode() in path.read_bytes()]

    brain.proofs.save(top)
    assert holding(TOKEN) == []
    brain.purge(memory.id)
    assert holding("listens on port") == holding("GITHUB_TOKEN") == []
    assert one(brain, TAX).verified == "false"


def test_the_presets_only_read_and_start_none_of_the_users_servers(home):
    write_all(home, {".codex/config.toml": '[mcp_servers."a.b"]\ncommand = "x"\n'})
    claude, codex = (" ".join(programs.words_of(name, reads=True)) for name in ("claude", "codex"))
    assert "--safe-mode" in claude and claude.endswith("--tools Read,Grep,Glob")
    assert "-s read-only" in codex and codex.endswith('-c mcp_servers={"a.b"={enabled=false}} -')


def test_the_command_asks_before_it_follows_and_before_code_is_read(cli, brain, tmp_path):
    top = repository(tmp_path / "shop", FILES)
    assert "not followed yet" in cli("verify", top, "--prompt").err
    assert "no git checkout" in cli("verify", tmp_path, "--prompt").err
    assert cli("verify", top).code == cli("verify", top, "--prompt", "--with", "x").code == 2
    assert PORT in cli("verify", top, "--prompt", "--yes").out
    program = program_that(tmp_path, answer(holds(brain), false(brain)))
    assert "read the code of" in cli("verify", top, "--with", program).err
    assert not (tmp_path / "prompt").exists()
    said = cli("verify", top, "--with", program, "--yes").out
    assert "CLAUDE.md:4: stale: “Tax is 19 percent.” is false, says stand-in: It is 20 (src/tax.py:1)" in said
    shape = cli("verify", top, "--answer", tmp_path / "answer", "--json").json
    assert [shape[name] for name in ("holds", "false", "unsure", "dropped")] == [1, 1, 0, 0]
    assert (shape["items"][0]["rule"], shape["items"][0]["evidence"][0]["line"]) == ("disproved", 4)
    shown = cli("show", one(brain, PORT).id, "--json").json
    assert (shown["verified"], shown["proofs"]) == ("holds", [IN_SERVER | {"line": 4}])
    assert "--fix" not in cli("audit", top, "--fix").out and diff(top) == []
    assert git(top, "status", "--porcelain") == ""


def test_a_secret_of_the_cited_code_is_not_kept_where_the_model_repeats_it(brain, tmp_path):
    top = shop_in(tmp_path, brain, files={"src/tax.py": "PERCENT = 20\npassword = 'Kq7vLm2xPz'\n"})
    said = false(brain, rewrite="Tax is Kq7vLm2xPz.", reason="It has Kq7vLm2xPz and 20.")
    (item,) = verified(brain, top, said).items
    assert "It has [REDACTED] and 20." in item.reason and item.fixes == ()


def test_an_answer_leaves_alone_the_verdicts_that_it_does_not_mention(brain, shop):
    brain.proofs.prompt(shop, "all")
    brain.proofs.answer(answer(false(brain), no_claims=[]), shop)
    brain.proofs.prompt(shop, "all")
    brain.proofs.answer(answer(holds(brain)), shop)
    assert (one(brain, TAX).verified, one(brain, PORT).verified) == ("false", "holds")


def test_a_passage_whose_false_claim_is_dropped_stays_due(brain, tmp_path):
    top = shop_in(tmp_path, brain, files={"CLAUDE.md": f"{PORT} {TAX}\n"})
    verified(brain, top, holds(brain), false(brain, proof=[{"path": "src/tax.py", "quote": "invented"}]))
    assert one(brain, TAX).verified is None and TAX in brain.proofs.prompt(top)


@pytest.mark.parametrize(
    ("name", "text"),
    [("prod.env", "A=b"), (".envrc", "export A=b"), (".npmrc", "//npm.example/:_authToken=abcdefgh1234")],
)
def test_other_files_of_credentials_prove_nothing(brain, tmp_path, name, text):
    top = shop_in(tmp_path, brain, files={name: text})
    assert verified(brain, top, holds(brain, PORT, {"path": name, "quote": text[:3]})).holds == 0
