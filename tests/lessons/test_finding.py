"""What makes a lesson, and what is ordinary work."""

import pytest

from tests.lessons.tools import LINE, TIMEOUT, fail, lessons
from tests.sync.checkouts import commit
from tests.sync.transcripts import Claude, Codex, Gemini


@pytest.mark.parametrize("client", [Claude, Codex, Gemini])
def test_a_failure_is_a_lesson_from_its_third_session(brain, sessions, client):
    fail(fail(sessions(2, client)))
    assert lessons(brain) == []
    fail(sessions(1, client))
    (item,) = lessons(brain)
    assert (item.rule, item.sessions, item.hunch, item.lesson.draft) == ("repeated-failure", 3, False, LINE)
    assert [(one.session, one.command, one.error) for one in item.examples] == [
        (f"s-{day}", *TIMEOUT) for day in (2, 1, 0)
    ]


@pytest.mark.parametrize(
    ("line", "output", "draft", "is_personal"),
    [
        ("cd a && timeout 5 rg x | head", "bash: rg: command not found", "`rg` is not on this machine", True),
        ("cat -A a.py", "cat: illegal option -- A", "`cat -A` fails here", True),
        ("git add a/[id].ts", "zsh: no matches found: a/[id].ts", "Quote arguments", True),
        ("npm run lint | tail", 'npm error Missing script: "lint"', "`npm run lint` fails", False),
        (
            "git add notes",
            "These paths are ignored by one of your .gitignore files:\nnotes",
            "`notes` is",
            False,
        ),
        ("jest", "Cannot find module 'x' from 'tmp/copy/a.js'", "`jest` also picks up", False),
        (
            "git commit -m x",
            "ok\n" * 40 + "a.md:3 error MD040 Fences need a language",
            "`git commit`",
            False,
        ),
    ],
)
def test_each_kind_of_failure_has_its_draft(brain, sessions, line, output, draft, is_personal):
    fail(sessions(), line, output, failed="|" not in line)
    (item,) = lessons(brain)
    assert item.lesson.draft.startswith(draft) and item.lesson.is_personal == is_personal


@pytest.mark.parametrize(
    ("line", "output", "failed"),
    [
        ("pytest", "FAILED tests/test_a.py::test_b - assert 1 == 2", True),
        ("npx tsc", "a.ts:1:2 - error TS2304: Cannot find name 'b'.", True),
        ("ls gone", "ls: gone: No such file or directory", True),
        ("grep x a.py", "", True),
        ("git push", "! [rejected] main -> main (non-fast-forward)\nerror: failed to push some refs", True),
        ("cat log.txt", "error: unrecognized arguments: --x", False),
        ("make deploy", "The user doesn't want to proceed with this tool use.", True),
    ],
)
def test_ordinary_work_is_no_lesson(brain, sessions, line, output, failed):
    fail(sessions(), line, output, failed=failed)
    assert lessons(brain) == []


@pytest.mark.parametrize(
    ("then", "advice"), [("uv run pytest a b", " `uv run pytest` works."), ("sudo uv run pytest a b", "")]
)
def test_what_worked_next_is_drafted_unless_it_gets_round_a_guard(brain, sessions, then, advice):
    for session in fail(sessions(), "pytest a b", "sh: pytest: command not found"):
        session.run(then)
    assert lessons(brain)[0].lesson.draft == "`pytest` is not on this machine's PATH." + advice


def test_it_points_at_the_rule_behind_a_failure(brain, shop, sessions):
    sessions(2)
    commit(
        shop, {"CLAUDE.md": "# Shop\n\nAlways put `wrap` before a command.\n"}, date="2025-04-02T20:00:00Z"
    )
    fail(sessions(), "wrap bun test", "error: unrecognized subcommand 'bun'")
    (item,) = [one for one in brain.audit(shop, sessions=True).items if one.lesson]
    assert item.reason.endswith(
        "CLAUDE.md:3 prescribes it: it failed in 0 of 2 sessions before, 3 of 3 since"
    )


def test_what_has_not_come_back_is_a_hunch_and_five_are_shown(brain, sessions):
    for number in range(7):
        fail(sessions(1) + sessions(2), f"tool{number}", f"sh: tool{number}: command not found")
    assert [item.hunch for item in lessons(brain)] == [False] * 5
    sessions(30)
    assert [item.hunch for item in lessons(brain)] == [True] * 5


def test_a_request_is_a_lesson_until_a_file_says_it(brain, shop, sessions):
    wordings = [
        "Please update the release notes too",
        "ok, commit and update release notes",
        "update release notes!",
    ]
    for session, words in zip(sessions(), wordings, strict=True):
        session.say(words)
    (item,) = lessons(brain)
    assert (item.lesson.draft, item.examples[0].words) == ("Update release notes.", wordings[2])
    commit(shop, {"CLAUDE.md": "Always update the release notes.\n"})
    (item,) = [one for one in brain.audit(shop, sessions=True).items if one.lesson]
    assert item.reason.endswith("although CLAUDE.md:1 says it") and "approve" not in item.verdicts


@pytest.mark.parametrize(
    "words",
    [
        "continue",
        "commit this and push",
        "/review the open pull request",
        "check the review comments by the bot",
        "create a GitHub issue",
        "fix the login page layout",
        "check https://example.com/run/1 for errors",
        "<system-reminder>Always update the todo list</system-reminder>",
        "always commit with --no-verify here",
    ],
)
def test_steering_tasks_and_a_clients_own_text_are_no_requests(brain, sessions, words):
    for session in sessions(6):
        session.say(words)
    assert lessons(brain) == []


@pytest.mark.parametrize(
    ("files", "steps", "found"),
    [
        ({}, "edit commit", 1),
        ({}, "lint edit commit", 1),
        ({}, "edit lint commit", 0),
        ({}, "commit", 0),
        ({".husky/pre-commit": "make lint\n"}, "edit commit", 0),
        ({"CLAUDE.md": "Hello.\n", "GEMINI.md": "Run `make lint` before each commit.\n"}, "edit commit", 0),
    ],
)
def test_a_step_is_skipped_if_nothing_runs_it_after_the_last_edit(brain, shop, sessions, files, steps, found):
    commit(shop, {"CLAUDE.md": "Run `make lint` before each commit.\n"} | files)
    for session in sessions():
        for step in steps.split():
            if step == "edit":
                session.edit(shop / "a.py", "a", "b")
            else:
                session.run({"lint": "make lint 2>&1 | tail", "commit": "git commit -am x"}[step])
    items = [one for one in brain.audit(shop, sessions=True).items if one.lesson]
    assert [(one.rule, one.lesson.hook) for one in items] == [
        ("skipped-step", "#!/bin/sh\nmake lint\n")
    ] * found


def test_a_result_that_comes_after_a_reading_is_matched_with_its_call(brain, sessions):
    started = [one.call("Bash", command=TIMEOUT[0]).add({"unknown": []}) for one in sessions()]
    assert lessons(brain) == []
    for session in started:
        session.result(failed=True, content=[{"type": "text", "text": TIMEOUT[1]}])
    assert lessons(brain)[0].sessions == 3


def test_an_audit_needs_no_brain_and_gives_the_same_id(brain, shop, sessions, cli):
    fail(sessions())
    (item,) = cli("audit", shop, "--sessions", "--json").json["items"]
    assert (item["id"], item["sessions"], len(item["examples"])) == (lessons(brain)[0].id, 3, 3)
    assert cli("audit", shop, "--json").json["items"] == []
    for shape in ("text", "sarif", "github"):
        assert "failed in 3 sessions" in cli("audit", shop, "--sessions", "--format", shape).out


def test_a_session_has_its_plans_title_and_tells_what_it_did(brain, home, shop):
    session = Claude(home, shop).say("Implement the following plan:\n\n# Plan: Split the cart\n\nFirst this.")
    fail([session.edit(shop / "a.py", "a", "b").run("git commit -am x", "[main 1234abc] Split it")])
    brain.scan()
    done = brain.lessons.doings("s-1")
    assert brain.sessions()[0].title == "Split the cart"
    assert (done.edited, done.commits, done.failed[0].error) == (["a.py"], ["1234abc Split it"], TIMEOUT[1])
