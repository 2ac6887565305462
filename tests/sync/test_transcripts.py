"""Sessions from the clients' own transcripts."""

import json
import shutil
from datetime import timedelta

import pytest

from brain_tui import NotAllowed, transcripts
from brain_tui.agents import hooks
from brain_tui.model.sections import Section
from brain_tui.text.own_words import own_words
from tests.sync.checkouts import git, is_clean, one, repository
from tests.sync.transcripts import START, Claude, Codex, Gemini

NOTES = ".serena/memories"
DEPLOYS, LOGS = "Deploys go out on Tuesdays.", "Logs are kept for ninety days."
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
each_client = pytest.mark.parametrize("kind", [Claude, Codex, Gemini])


@pytest.fixture
def shop(brain, tmp_path):
    files = {f"{NOTES}/deploys.md": DEPLOYS, f"{NOTES}/logs.md": LOGS, "AGENTS.md": "- Use tabs.\n"}
    brain.sync.follow(folder := repository(tmp_path / "shop", files))
    return folder


def synced(brain):
    assert brain.sync.run().errors == []
    return brain.sessions()


def stored(brain):
    return b"".join(path.read_bytes() for path in brain.path.rglob("*") if path.is_file())


@each_client
def test_a_session_is_listed_with_what_it_wrote_and_read(brain, home, shop, kind):
    new = shop / NOTES / "refunds.md"
    chat = kind(home, shop).say("Fix refund rounding").read(shop / NOTES / "logs.md")
    new.write_text("Refunds round half to even.")
    chat.say("Note that down, marigold").write(new, new.read_text()).say("Thanks")
    before = chat.path.read_bytes()
    (session,) = synced(brain)
    note, logs = one(brain, "half to even"), one(brain, "ninety")
    assert (session.id, session.agent, session.project) == ("s-1", kind.client, "shop")
    assert (session.title, session.wrote, session.read) == ("Fix refund rounding", (note.id,), (logs.id,))
    assert START <= session.started < session.ended == chat.at
    assert session.branch == (None if kind is Gemini else "refunds")
    assert [memory.id for memory in brain.list("session:s-1")] == [note.id]
    assert brain.why(note.id).words == "Note that down, marigold" and brain.why(logs.id) is None
    assert {memory.content for memory in brain.list("-is:unused")} == {LOGS}
    assert b"marigold" not in stored(brain) and chat.path.read_bytes() == before
    assert git(shop, "status", "--porcelain").split() == ["??", f"{NOTES}/refunds.md"]


@each_client
def test_only_the_passages_that_it_added_are_its_own(brain, home, shop, kind):
    text = "- Use tabs.\n- Wrap lines at one hundred\n  characters."
    (shop / "AGENTS.md").write_text(text)
    kind(home, shop).say("Add the rule").edit(shop / "AGENTS.md", "- Use tabs.", text).read(
        shop / "AGENTS.md"
    )
    (session,) = synced(brain)
    assert (session.wrote, session.read) == ((one(brain, "Wrap").id,), ())


@each_client
def test_a_growing_transcript_counts_each_use_once_however_often_it_is_read(brain, home, shop, kind):
    chat = kind(home, shop)
    assert synced(brain) == []
    for _ in range(2):
        chat.say("Look at the logs").read(shop / NOTES / "logs.md")
        synced(brain)
    chat.name("Log retention")
    assert synced(brain)[0].title == "Log retention"
    revision = brain.revision()
    shutil.rmtree(brain.path / "sync")
    with type(brain).open(brain.path) as other:
        assert synced(other) == brain.sessions() and other.revision() == revision
    assert (one(brain, "ninety").recalls, one(brain, "ninety").recall_sessions) == (1, 1)


@each_client
def test_what_cannot_be_understood_is_skipped(brain, home, shop, kind, monkeypatch):
    monkeypatch.setattr(transcripts, "LONGEST_LINE", 2_000)
    chat = kind(home, shop).say("First")
    odd = [b"\xff\xfe", b"[1]", b"null", b'{"type": 3}', b"[" * 1_500, b"", b'{"type":"user","message":7}']
    with chat.path.open("ab") as file:
        file.write(b"\n".join(odd) + b"\n")
    chat.say("x" * 9_000).say("\ud83d").read(shop / NOTES / "logs.md")
    whole = chat.read(shop / NOTES / "deploys.md").path.read_bytes()
    chat.path.write_bytes(whole[: whole.rindex(b"deploys.md") if kind is not Gemini else -20])
    assert [(session.title, len(session.read)) for session in synced(brain)] == [("First", 1)]
    chat.path.write_bytes(whole)
    assert len(synced(brain)[0].read) == 2


@each_client
def test_a_session_outlives_its_transcript(brain, home, shop, kind):
    chat = kind(home, shop).say("Note the day").write(shop / NOTES / "deploys.md", DEPLOYS)
    listed = synced(brain)
    chat.path.unlink()
    assert brain.why(one(brain, "Tuesdays").id) is None
    assert synced(brain) == listed != []


def test_a_call_that_fails_or_waits_for_permission_wrote_nothing(brain, home, shop, clock):
    logs, new = shop / NOTES / "logs.md", shop / NOTES / "new.md"
    chat = (
        Claude(home, shop).say("Note it").call("Write", file_path=str(logs), content="x").result(failed=True)
    )
    chat.call("Write", file_path=str(new), content="Carts last two hours.")
    assert synced(brain)[0].wrote == ()
    new.write_text("Carts last two hours.")
    chat.result()
    assert synced(brain)[0].wrote == (one(brain, "Carts").id,)


@pytest.mark.parametrize(
    ("tool", "given", "reads"),
    [
        ("mcp__serena__read_memory", {"memory_name": "logs"}, 1),
        ("Bash", {"command": f"cd . && cat {NOTES}/logs.md {NOTES}/deploys.md | wc"}, 2),
        ("Bash", {"command": f"ls {NOTES}/logs.md; cat > {NOTES}/deploys.md"}, 0),
        ("Read", {"file_path": "no\0where.md"}, 0),
    ],
)
def test_a_note_may_be_read_with_other_tools(brain, home, shop, tool, given, reads):
    Claude(home, shop).say("Look").call(tool, **given).result()
    assert len(synced(brain)[0].read) == reads


def test_a_subagents_reading_counts_but_its_prompt_is_not_the_persons(brain, home, shop):
    chat = Claude(home, shop).say("Mine")
    chat.path = chat.path.with_suffix("") / "subagents" / "agent-1.jsonl"
    chat.path.parent.mkdir(parents=True)
    chat.message("user", "An agent's", isSidechain=True).read(shop / NOTES / "logs.md")
    assert [(session.title, len(session.read)) for session in synced(brain)] == [("Mine", 1)]


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("<system-reminder>Be good.</system-reminder>\nFix <b>it</b>", "Fix <b>it</b>"),
        ("<command-name>/clear</command-name>\n<command-message>clear</command-message>", ""),
        ("<local-command-stdout>Done</local-command-stdout>", ""),
        ("[Request interrupted by user]", ""),
        (
            "<command-message>ship</command-message>\n<command-name>/ship</command-name>\n"
            "<command-args>now</command-args>",
            "/ship now",
        ),
    ],
)
def test_what_a_client_adds_is_not_the_persons_words(prompt, words):
    assert own_words(prompt) == words


def test_a_session_that_a_hook_reported_is_one_session(brain, home, shop, clock):
    def hook(event):
        payload = json.dumps({"session_id": "s-1", "cwd": str(shop)}).encode()
        hooks.respond(["hook", event, "--brain", str(brain.path)], payload)

    chat = Claude(home, shop, at=clock() - timedelta(minutes=5)).say("Remember the port")
    hook("start")
    assert brain.sessions()[0].title is None
    saved = brain.acting(agent="claude-code", session="s-1").remember("The API is on port 7741.").memory_id
    chat.at = clock()
    chat.say("Now something else")
    (session,) = synced(brain)
    assert (session.title, session.ended, session.wrote) == ("Remember the port", None, (saved,))
    assert brain.show_view(saved)["why"]["words"] == "Remember the port"
    with pytest.raises(NotAllowed):
        brain.acting(agent="bot").why(saved)


def test_only_followed_projects_are_read_and_worktrees_are_theirs(brain, home, shop, tmp_path):
    blog = repository(tmp_path / "blog", {})
    git(shop, "worktree", "add", "-q", tmp_path / "shop-wt")
    Claude(home, tmp_path / "shop-wt").say("In a worktree")
    Codex(home, blog, "s-2").say("In the blog")
    assert [(session.project, session.title) for session in synced(brain)] == [("shop", "In a worktree")]
    brain.sync.follow(blog)
    assert len(brain.sessions()) == 2


def test_config_turns_it_off(configured, home, shop):
    Claude(home, shop).say("Hello")
    assert synced(configured("[sessions]\ntranscripts = false\n")) == []


@pytest.mark.parametrize("padding", [0, 60, 190])
def test_a_secret_reaches_neither_the_title_nor_the_reason(brain, home, shop, padding):
    Claude(home, shop).say(f"{'x' * padding} use {TOKEN}").write(shop / NOTES / "logs.md", LOGS)
    synced(brain)
    assert b"ghp_" not in stored(brain) and brain.why(one(brain, "ninety").id).words.endswith(
        "use [REDACTED]"
    )


def test_cleared_sessions_stay_away_until_that_is_undone(brain, home, shop, clock):
    chat = Claude(home, shop).say("Old words")
    before = synced(brain)
    brain.clear("sessions")
    chat.path.touch()
    assert synced(brain) == []
    brain.undo()
    assert synced(brain) == before
    brain.redo()
    chat.at = clock()
    chat.say("New words")
    assert [session.title for session in synced(brain)] == ["New words"]


@pytest.mark.parametrize("is_cleared", [False, True])
def test_a_purge_reaches_the_titles_that_give_its_text_away(brain, home, shop, is_cleared):
    Claude(home, shop, "wrote").say("Note that it is 90, marigold").write(shop / NOTES / "logs.md", LOGS)
    Claude(home, shop, "quoted").say("Is it true that logs are kept for ninety days?")
    Claude(home, shop, "other").say("Fix the cart")
    synced(brain)
    if is_cleared:
        brain.clear("sessions")
    brain.purge(one(brain, "ninety").id)
    if is_cleared:
        brain.undo()
    titles = {session.id: session.title for session in synced(brain)}
    assert titles == {"wrote": "[purged]", "quoted": "[purged]", "other": "Fix the cart"}
    assert b"marigold" not in stored(brain) and b"ninety" not in stored(brain)


def test_a_note_that_was_read_is_not_archived_as_unused_and_a_step_can_still_be_undone(
    brain, home, shop, clock
):
    brain.approve(one(brain, "tabs").id)
    clock.advance(days=200)
    Claude(home, shop, at=clock() - timedelta(days=1)).say("Look").read(shop / NOTES / "logs.md")
    synced(brain)
    assert brain.health()["unused"] == 2
    assert one(brain, "ninety").id not in {move.id for move in brain.consolidate().plan}
    assert not brain.undo().skipped and is_clean(shop)


@each_client
def test_a_change_or_a_cut_belongs_to_the_session_that_made_it(brain, home, shop, clock, kind):
    rules = shop / "AGENTS.md"
    rules.write_text(first := "- Use tabs.\n- Ship on Mondays.\n")
    kind(home, shop, "first", clock()).say("Note the day").edit(rules, "- Use tabs.\n", first)
    synced(brain)
    clock.advance(days=1)
    since = clock()
    rules.write_text("- Ship on Sundays.\n")
    chat = kind(home, shop, "second", since).say("Switch to Sundays")
    chat.edit(rules, "Mondays", "Sundays").edit(rules, "- Use tabs.\n", "")
    clock.advance(days=1)
    synced(brain)
    day, section = one(brain, "Sundays"), Section("shop", "session", "second")
    assert {(event.what, event.session) for event in brain.news(since).events} == {
        ("changed", "second"),
        ("gone", "second"),
    }
    assert (brain.list(within=section), brain.sections()[section].memories) == ([day], 1)
    assert [item.memory_ids for item in brain.review(section)] == [(day.id,)]
    assert [memory.content for memory in brain.work_of("second").gone] == ["Use tabs."]
    assert (brain.why(day.id).words, brain.why(day.id).change.words) == ("Note the day", "Switch to Sundays")
