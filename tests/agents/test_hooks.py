import json
import subprocess
import sys

import pytest

from brain_tui import Brain
from brain_tui.agents.clients import agent_name
from brain_tui.agents.hooks import respond
from brain_tui.model.errors import StoreError
from tests.helpers import run_brain, write_jsonl

RULE = "Never mock the database in integration tests."


def context(answer):
    return answer["hookSpecificOutput"]["additionalContext"]


def test_start_injects_exactly_the_briefing_and_names_the_queue(brain, hook):
    brain.remember(RULE, project="shop")
    brain.remember("The blog is built with Hugo.", project="blog")
    brain.acting(agent="bot").remember("Refunds go through the ledger service.", project="shop")
    answer = hook("start", session_id="s1", cwd="/code/shop")
    text = brain.briefing("shop", client="claude-code").text
    assert answer == {
        "systemMessage": "brain-tui: 1 item awaits review. Run `brain` to see the queue.",
        "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text},
    }
    assert RULE in text and "Hugo" not in text


def test_start_again_resumes_and_an_empty_queue_is_not_mentioned(brain, hook):
    for source in ("startup", "compact"):
        assert list(hook("start", session_id="s1", source=source)) == ["hookSpecificOutput"]
    assert [(s.id, s.project, s.agent) for s in brain.sessions()] == [("s1", "workspace", "claude-code")]


@pytest.mark.parametrize(
    ("flags", "payload", "agent"),
    [
        (["--client", "codex"], {"session_id": "s"}, "codex"),
        (["--client=gemini", "--unheard-of"], {"session_id": "s"}, "gemini"),
        ([], {"session_id": "s", "transcript_path": "/u/.codex/sessions/1.jsonl"}, "codex"),
        ([], {"session_id": "s", "timestamp": "2026-01-01T00:00:00Z"}, "gemini"),
        ([], {"conversation_id": "s", "workspace_roots": []}, "cursor"),
    ],
)
def test_the_agent_is_the_client(brain, hook, flags, payload, agent):
    hook("start", *flags, **payload)
    assert [(s.id, s.agent) for s in brain.sessions()] == [("s", agent)]


def test_a_client_has_one_name_over_hooks_and_mcp():
    announced = ["Claude Code", "codex-mcp-client", "gemini-cli-mcp-client", "cursor-vscode", "Zed\x1b", ""]
    assert list(map(agent_name, announced)) == ["claude-code", "codex", "gemini", "cursor", "zed", "agent"]


def test_each_client_is_answered_in_its_own_shape(brain, hook):
    brain.remember(RULE, project="shop")
    cursor = hook("start", conversation_id="c", workspace_roots=["/code/shop"])
    assert cursor == {"additional_context": brain.briefing("shop", client="cursor").text}
    gemini = hook("prompt", "--client", "gemini", cwd="/code/shop", prompt="mock the database")
    assert gemini["hookSpecificOutput"]["hookEventName"] == "BeforeAgent"


def test_prompt_gives_what_fits_or_nothing(brain, hook):
    brain.remember(RULE)
    hook("start", session_id="s1")
    assert RULE in context(hook("prompt", session_id="s1", prompt="Can we mock the database here? \ud83d"))
    assert hook("prompt", session_id="s1", prompt="What is the weather like?") == {}
    assert brain.sessions()[0].recalled == 1


def test_prompt_opens_a_session_whose_start_was_missed(brain, hook):
    brain.remember(RULE)
    hook("start", session_id="late-comer")
    assert RULE in context(hook("prompt", session_id="late", prompt="mock the database"))
    assert {s.id: s.recalled for s in brain.sessions()} == {"late-comer": 0, "late": 1}


def test_a_subfolder_of_the_clients_project_is_that_project(brain, hook, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/code/shop")
    hook("start", session_id="a", cwd="/code/shop/api")
    hook("start", session_id="b", cwd="/code/blog")
    assert {s.id: s.project for s in brain.sessions()} == {"a": "shop", "b": "blog"}


def test_end_closes_only_its_own_session_and_sums_it_up(brain, hook, tool):
    hook("start", session_id="a")
    hook("start", session_id="b1", cwd="/code/blog")
    tool("remember", content=RULE)
    tool("remember", content="The blog is built with Hugo.", project="blog")
    assert hook("end", session_id="a") == hook("end", session_id="b") == {}
    found = {s.id: (bool(s.ended), s.created, s.summary) for s in brain.sessions()}
    assert found == {"a": (True, 1, f"Saved 1 memory: {RULE}"), "b1": (False, 1, "")}


def test_end_without_an_id_leaves_a_persons_session_open(brain, hook):
    brain.session_start()
    hook("end")
    assert brain.current_session().ended is None


def test_a_resumed_session_is_summed_up_afresh(brain, hook, tool):
    for text in (RULE, "Invoices are numbered per country."):
        hook("start", session_id="a")
        tool("remember", content=text)
        hook("end", session_id="a")
    assert brain.sessions()[0].summary == f"Saved 2 memories: {RULE[:-1]}; Invoices are numbered per country."


def test_an_abandoned_session_is_closed_by_a_later_start(brain, hook, clock):
    clock.time = clock.time.replace(year=2020)
    with Brain.open(agent="codex", clock=clock) as earlier:
        earlier.session_start(id="old")
    hook("start", session_id="new")
    assert {s.id: bool(s.ended) for s in brain.sessions()} == {"old": True, "new": False}


def test_the_names_of_one_checkout_are_one_project(brain, hook, tmp_path):
    main, tree = tmp_path / "Shop", tmp_path / "hotfix"
    own = main / ".git" / "worktrees" / "hotfix"
    folders = [main, main / "api", tree, tmp_path / "other" / "shop", tmp_path / "shop-docs"]
    for folder in (own, *folders):
        folder.mkdir(parents=True, exist_ok=True)
    (own / "commondir").write_text("../..\n")
    (tree / ".git").write_text(f"gitdir: {own}\n")
    for number, folder in enumerate(folders):
        hook("start", session_id=f"s{number}", cwd=str(folder))
    sessions = {p["name"]: p["sessions"] for p in brain.projects()}
    assert sessions == {"shop": 3, "other-shop": 1, "shop-docs": 1}


def test_a_large_brain_is_chosen_from_by_size(brain, hook, tmp_path):
    texts = [f"Service {number} ".ljust(299, "é") + "." for number in range(60)]
    brain.import_(write_jsonl(tmp_path / "many.jsonl", texts))
    text = context(hook("start", session_id="s"))
    given = [json.loads(line.partition(": ")[2]) for line in text.split("\n") if line.startswith("- ")]
    assert 7_000 < len(text.encode()) <= 8_000
    assert set(given) < set(texts)
    assert f"Left out for lack of room: {60 - len(given)} memories." in text


def test_sync_comes_first_and_cannot_stop_the_briefing(brain, hook, monkeypatch):
    class Failing:
        def run(self):
            brain.remember(RULE)
            raise ValueError(RULE)

    monkeypatch.setattr(Brain, "sync", Failing())
    answer = hook("start", session_id="s")
    assert RULE in context(answer)
    assert "not synced" in answer["systemMessage"] and RULE not in answer["systemMessage"]


def test_a_brain_that_cannot_be_written_still_briefs(brain, hook, monkeypatch):
    def refuse(*arguments, **options):
        raise StoreError("The disk is full.")

    brain.remember(RULE)
    monkeypatch.setattr(Brain, "session_start", refuse)
    answer = hook("start", session_id="s")
    assert RULE in context(answer)
    assert answer["systemMessage"] == "brain-tui: The session was not recorded: The disk is full."


def test_damage_is_told_to_the_person(damaged):
    done = run_brain("hook", "start", input="{}")
    answer = json.loads(done.stdout)
    assert (done.returncode, list(answer)) == (0, ["systemMessage"])
    assert "doctor" in answer["systemMessage"]


@pytest.mark.parametrize("given", [b"", b"\xff{", b"[]", b'{"cwd": 3, "session_id": [], "prompt": {}}'])
def test_unusable_input_is_taken_as_empty(brain, given):

    assert "workspace" in context(respond(["hook", "start"], given))
    assert respond(["hook", "prompt"], given) == respond(["hook", "end"], given) == {}


@pytest.mark.parametrize("arguments", [[], ["stop"], ["prompt", "--what", "--brain"]])
def test_wrong_usage_exits_0_and_prints_nothing(arguments):
    done = run_brain("hook", *arguments, input="not json")
    assert (done.returncode, done.stdout) == (0, "")


def test_the_flag_beats_brain_path_and_nothing_heavy_is_loaded(brain, tmp_path):
    script = (
        "import sys; from brain_tui.cli import main; main();"
        "sys.exit(', '.join({'textual', 'mcp', 'click', 'rich', 'pydantic'} & set(sys.modules)) or 0)"
    )
    payload = json.dumps({"session_id": "s", "prompt": "mock the database"})
    with Brain.open(tmp_path / "other") as other:
        other.remember(RULE)
        for event in ("start", "prompt", "end"):
            command = [sys.executable, "-c", script, "--brain", str(other.path), "hook", event]
            done = subprocess.run(command, input=payload, capture_output=True, text=True)
            assert (done.returncode, done.stderr) == (0, "")
            assert done.stdout == "" if event == "end" else RULE in context(json.loads(done.stdout))
        assert [(s.id, bool(s.ended)) for s in other.sessions()] == [("s", True)]
    assert brain.sessions() == []
