"""Kept proofs while the code moves on, in one's own brain, a teammate's, and an audit."""

import json

import pytest

from brain_tui import Brain
from brain_tui.checks.proofs.code import Code
from tests.checks.tools import changed
from tests.proofs.tools import IN_SERVER, PORT, SERVER, TAX, false, holds, items, shop_in, verified
from tests.sync.checkouts import commit, git, one, write_all

MOVED_PORT = {"src/server.py": SERVER.replace("8080", "9090")}


def state(brain, words=PORT):
    brain.scan()
    return one(brain, words).verified, len(items(brain, "proof-lost"))


@pytest.mark.parametrize(
    ("proof", "change", "problem"),
    [
        (IN_SERVER, MOVED_PORT, "src/server.py has changed"),
        (IN_SERVER, {"src/server.py": SERVER.replace("8080", "80800")}, "src/server.py has changed"),
        (IN_SERVER, {"src/server.py": None}, "src/server.py is gone"),
        ({"path": "src/server.py"}, {"src/server.py": None}, "src/server.py is gone"),
        ({"absent": "web"}, {"web/a.js": "x"}, "web was added"),
        ({"glob": "src/*.py", "count": 2}, {"src/new.py": "x"}, "src/*.py matches 3 paths, not 2"),
        ({"glob": "src/*.py", "count": 2}, {"src/tax.py": None}, "src/*.py matches 1 path, not 2"),
    ],
)
def test_a_lost_proof_is_a_hunch_with_its_commit(brain, shop, proof, change, problem):
    verified(brain, shop, holds(brain, PORT, proof))
    breaking = git(changed(shop, change), "rev-parse", "--short=7", "HEAD").strip()
    changed(shop, {"README": "Later."}, date="2025-07-01T12:00:00Z")
    brain.sync.run()
    (item,) = items(brain, "proof-lost")
    assert item.hunch and problem in item.reason and item.evidence[0].commit == breaking
    assert (one(brain, PORT).verified, one(brain, PORT).proofs) == ("outdated", [])
    assert [list(batch) for batch in brain.proofs.task(shop, "lost").batches] == [[one(brain, PORT).id]]


def test_it_shows_the_code_before_and_after_and_a_new_answer_clears_it(brain, shop):
    verified(brain, shop, holds(brain))
    write_all(shop, MOVED_PORT)
    assert state(brain) == ("outdated", 1)
    (proof,) = items(brain, "proof-lost")[0].evidence[0].proofs
    assert (proof.quote, proof.loss.now, proof.loss.commit) == ("PORT = 8080", "PORT = 9090", None)
    commit(shop)
    assert state(brain) == ("outdated", 1) and items(brain, "proof-lost")[0].evidence[0].commit
    verified(brain, shop, holds(brain, PORT, {"path": "src"}))
    assert state(brain) == ("holds", 0)


def test_moving_or_respacing_the_code_loses_nothing(brain, shop):
    verified(brain, shop, holds(brain))
    changed(shop, {"src/server.py": "\n\n" + SERVER.replace("PORT = ", "PORT=").replace("\n", "\r\n")})
    assert state(brain) == ("holds", 0) and one(brain, PORT).proofs[0].line == 6


def test_code_that_is_commented_out_proves_nothing_but_a_cited_comment_does(brain, tmp_path):
    top = shop_in(tmp_path, brain, files={"src/tax.py": "# The rate is 20\n"})
    verified(brain, top, holds(brain), holds(brain, TAX, {"path": "src/tax.py", "quote": "rate is 20"}))
    changed(top, {"src/server.py": SERVER.replace("PORT", "# PORT"), "src/tax.py": "\n# The rate is 20\n"})
    assert (state(brain), state(brain, TAX)[0]) == (("outdated", 1), "holds")


def test_a_proof_follows_a_rename_and_a_branch_switch_back(brain, shop):
    verified(brain, shop, holds(brain))
    git(shop, "switch", "-qc", "other")
    git(shop, "mv", "src/server.py", "src/app.py")
    commit(shop)
    assert state(brain) == ("holds", 0) and one(brain, PORT).proofs[0].path == "src/app.py"
    changed(shop, {"src/app.py": MOVED_PORT["src/server.py"]})
    assert state(brain) == ("outdated", 1)
    git(shop, "switch", "-q", "main")
    assert state(brain) == ("holds", 0) and one(brain, PORT).proofs[0].path == "src/server.py"


def test_a_claim_that_names_the_old_path_does_not_follow(brain, tmp_path):
    top = shop_in(tmp_path, brain, files={"CLAUDE.md": "The port is set in `server.py`.\n"})
    verified(brain, top, holds(brain, "The port is set in `server.py`."))
    git(top, "mv", "src", "lib")
    commit(top)
    assert state(brain, "The port") == ("holds", 0)
    git(top, "mv", "lib/server.py", "lib/app.py")
    commit(top)
    assert state(brain, "The port") == ("outdated", 1)


def test_an_edited_passage_is_unverified(brain, shop):
    verified(brain, shop, holds(brain))
    changed(shop, MOVED_PORT)
    assert state(brain) == ("outdated", 1)
    (shop / "CLAUDE.md").write_text((shop / "CLAUDE.md").read_text().replace(PORT, f"{PORT} Usually."))
    assert state(brain) == (None, 0) and "Usually" in brain.proofs.prompt(shop)


def test_a_false_claim_is_checked_again_once_its_contradiction_goes(brain, shop):
    verified(brain, shop, false(brain))
    changed(shop, {"src/tax.py": "PERCENT = 19\n"})
    assert state(brain, TAX) == ("outdated", 1) and items(brain, "disproved") == []


def test_only_proofs_whose_files_have_changed_are_tested(brain, shop, monkeypatch):
    verified(brain, shop, holds(brain), false(brain))
    tested, held = [], Code.held
    monkeypatch.setattr(
        Code, "held", lambda code, proof, *rest: tested.append(proof.path) or held(code, proof, *rest)
    )
    brain.scan()
    changed(shop, {"src/tax.py": "# Rates.\nPERCENT = 20\n"})
    brain.scan()
    assert tested == ["src/tax.py"]


@pytest.fixture
def clone(brain, tmp_path):
    top = shop_in(tmp_path, brain, files={"CLAUDE.local.md": "- My own port is 1.\n"})
    verified(brain, top, holds(brain), false(brain), holds(brain, "My own port is 1."))
    brain.proofs.save(top)
    git(commit(top), "clone", "-q", ".", tmp_path / "clone")
    return tmp_path / "clone"


def test_a_teammates_brain_reads_the_saved_file_and_saves_the_same(clone, tmp_path):
    saved = (clone / ".brain-proofs.jsonl").read_text()
    assert saved.splitlines() == sorted(saved.splitlines()) and "My own" not in saved
    with Brain.open(tmp_path / "theirs") as theirs:
        theirs.sync.follow(clone)
        assert [one(theirs, text).verified for text in (PORT, TAX)] == ["holds", "false"]
        assert items(theirs, "disproved")[0].said_by == ".brain-proofs.jsonl"
        theirs.proofs.save(clone)
        assert (clone / ".brain-proofs.jsonl").read_text() == saved
        changed(clone, {".brain-proofs.jsonl": None})
        assert state(theirs) == (None, 0)


def test_an_audit_tells_a_branch_what_it_may_have_made_false(clone, cli):
    assert "No findings" in cli("audit", clone, "--since", "main").out
    git(clone, "switch", "-qc", "work")
    changed(clone, {"src/server.py": SERVER.replace("PORT = 8080", "PORT = int(os.environ.get('P', 8080))")})
    done = cli("audit", clone, "--since", "main", "--strict", "--format", "github")
    assert done.code == 0 and done.out.startswith(
        f"::notice file=CLAUDE.md,line=3,title=proof-lost::“{PORT}”"
    )
    assert Brain.audit(clone, since="work").items == []
    assert Brain.audit(clone, fix=True).fixed == []


@pytest.mark.parametrize(
    "spell", [lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"), lambda text: "<<<<<<<\n" + text]
)
def test_the_file_is_read_as_it_is_found(clone, spell):
    file = clone / ".brain-proofs.jsonl"
    file.write_bytes((text := spell(file.read_text())).encode())
    result = Brain.audit(clone)
    assert [item.rule for item in result.items] == ["disproved"]
    assert any(":1: 1 line could not be read" in one for one in result.warnings) == text.startswith("<")


@pytest.mark.parametrize(
    "proof",
    [
        {"path": "../private", "quote": "privat"},
        {"path": "link", "quote": "private word"},
        {"glob": "**/" * 99, "count": 1},
    ],
)
def test_the_file_reads_nothing_outside_the_checkout(clone, tmp_path, cli, proof):
    (tmp_path / "private").write_text("private words")
    (clone / "link").symlink_to(tmp_path / "private")
    file = clone / ".brain-proofs.jsonl"
    entries = [json.loads(line) for line in file.read_text().splitlines()]
    for claim in (claim for entry in entries for claim in entry["claims"]):
        claim["proof"] = [proof]
    file.write_text("\n".join(map(json.dumps, entries)))
    done = cli("audit", clone, "--json")
    assert "private words" not in done.out and all(item["hunch"] for item in done.json["items"])


def test_a_file_that_is_a_link_is_neither_read_nor_written(brain, shop, tmp_path, cli):
    verified(brain, shop, holds(brain))
    (tmp_path / "private").write_text("mine")
    (shop / ".brain-proofs.jsonl").symlink_to(tmp_path / "private")
    assert "It is a link" in cli("verify", shop, "--save").err
    assert (tmp_path / "private").read_text() == "mine"


def test_the_saved_proofs_follow_a_renamed_instruction_file(clone, tmp_path):
    git(clone, "mv", "CLAUDE.md", "AGENTS.md")
    with Brain.open(tmp_path / "theirs") as theirs:
        theirs.sync.follow(commit(clone))
        assert one(theirs, PORT).verified == "holds"
        theirs.proofs.save(clone)
    assert (clone / ".brain-proofs.jsonl").read_text().count('"file":"AGENTS.md"') == 3
