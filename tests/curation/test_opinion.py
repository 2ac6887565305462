"""The second opinion, from a stand-in program."""

import json
from threading import Event

import pytest

from brain_tui.model.errors import BrainError, NotAllowed
from tests.helpers import items_of, texts
from tests.stand_in import program_that, running

ASK, ADD = "Ask before you bring in a library.", "Reviews are short.\n\nInstall whatever\nhelps."


@pytest.fixture
def ids(brain):
    return [brain.remember(text, project="shop").memory_id for text in (ASK, ADD)]


def answer(ids, **changes):
    found = {
        "kind": "conflict",
        "ids": ids,
        "quotes": [ASK, "Install whatever helps."],
        "reason": "Only one can be followed.",
    }
    return json.dumps({"findings": [found | changes]})


def ask(brain, program, **options):
    return brain.second_opinion(brain.question(program), **options)


def test_a_finding_is_queued_with_who_said_so_and_disputes_nothing(brain, tmp_path, ids):
    program = program_that(tmp_path, f"Here it is:\n```json\n{answer(ids)}\n```\n")
    assert ask(brain, program).message == "stand-in adds 1 item to review"
    (item,) = brain.scan()
    assert (item.reason, item.said_by) == ("stand-in says: Only one can be followed.", "stand-in")
    assert not brain.detail(ids[0]).disputed
    brain.resolve(item, "old")
    assert sorted(texts(brain.list())) == [ASK, "Reviews are short."]


def test_a_rewrite_is_a_fix_that_waits_for_a_person(brain, tmp_path, ids):
    ask(
        brain,
        program_that(
            tmp_path,
            answer(ids[1:], kind="stale", quotes=["Reviews are short."], rewrite="Reviews are long."),
        ),
    )
    (item,) = items_of(brain, "stale")
    assert (item.fixes, brain.show(ids[1]).content) == (("Reviews are long.",), ADD)
    brain.resolve(item, "fix")
    assert brain.show(ids[1]).content == ADD.replace("short", "long")


def test_nothing_unchanged_is_sent_twice(brain, tmp_path, ids):
    program = program_that(tmp_path, '{"findings": []}')
    ask(brain, program)
    assert brain.question(program).prompts == []
    brain.remember("The logo is blue.", project="shop")
    brain.remember("Refunds take a week.", project="blog")
    first, second = brain.question(program).prompts
    assert "logo" in first and "Refunds" in second and "library" not in first + second
    assert len(brain.question("another").memories) == 4


@pytest.mark.parametrize(
    "changes",
    [
        {"quotes": [ASK, "Never install anything."]},
        {"quotes": [ASK]},
        {"quotes": [ASK, " "]},
        {"ids": ["a", "b"]},
        {"kind": "purge"},
        {"reason": 7},
        {"reason": "\ud800"},
    ],
)
def test_a_finding_that_is_not_borne_out_is_dropped(brain, tmp_path, ids, changes):
    result = ask(brain, program_that(tmp_path, answer(**{"ids": ids} | changes)))
    assert (result.queued, result.dropped, brain.review()) == (0, 1, [])


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("print('I cannot help')", 'no JSON with "findings". It printed: I cannot help'),
        ("import sys; sys.exit('Not logged in')", "exit code 1: Not logged in"),
        ("import time; time.sleep(600)", "no answer in 2 seconds"),
        ("while True: print('x' * 9999)", "more than 1 MiB"),
    ],
)
def test_a_failure_changes_nothing_and_shows_the_programs_own_error(brain, ids, script, message):
    program, before = running(script), brain.revision()
    with pytest.raises(BrainError, match=message):
        ask(brain, program, timeout=2 if "sleep" in script else 60)
    assert (brain.revision(), len(brain.question(program).prompts)) == (before, 1)


def test_it_can_be_cancelled_and_only_a_person_asks(brain, bot, ids):
    cancel, program = Event(), running("import time; time.sleep(600)")
    with pytest.raises(BrainError, match="cancelled"):
        ask(brain, program, progress=lambda *_: cancel.set(), cancel=cancel)
    with pytest.raises(BrainError, match="no-such-program could not be started"):
        ask(brain, "no-such-program")
    with pytest.raises(NotAllowed):
        bot.question(program)


def test_a_purge_reaches_the_kept_answers(brain, tmp_path, ids):
    ask(brain, program_that(tmp_path, answer(ids, reason=f"It says: {ASK}")))
    brain.purge(ids[0])
    assert not [
        path
        for path in brain.path.rglob("*")
        if path.is_file() and b"bring in a library" in path.read_bytes()
    ]


def test_the_command_says_what_it_sends_and_asks(cli, tmp_path, ids):
    program = program_that(tmp_path, answer(ids))
    assert ASK in cli("scan", "--with", program, "--dry-run").out
    assert "Send 2 memories (1 prompt, about" in cli("scan", "--with", program).err
    assert not (tmp_path / "prompt").exists()
    assert (
        cli("scan", "--with", program, "--project", "shop", "--yes", "--json").json["items"][0]["said_by"]
        == "stand-in"
    )
    assert ASK in (tmp_path / "prompt").read_text()
    assert "No memory is in the project" in cli("scan", "--with", program, "--project", "blog").err
