import pytest

from brain_tui import NotAllowed, NotFound
from tests.helpers import texts, write_jsonl


def test_starting_an_open_session_resumes_it(brain):
    first = brain.session_start("Shop")
    assert (first.resumed, first.session.project) == (False, "shop")
    for again in (brain.session_start("shop"), brain.session_start(id=first.session.id)):
        assert (again.resumed, again.session.id) == (True, first.session.id)
    assert not brain.session_start("shop", id="other").resumed


def test_a_memory_joins_the_right_session(brain, bot):
    def joined(by, text, **given):
        return brain.show(by.remember(text, **given).memory_id).session

    bot.session_start(id="agents")
    assert joined(brain, "The cache is Redis") is None
    brain.session_start("shop", id="first")
    brain.session_start("blog", id="last")
    assert joined(brain, "Posts are written in Markdown") == "last"
    assert joined(bot, "Invoices go out on Mondays") == "agents"
    assert joined(bot, "Dana owns billing", session="first") == "first"
    with pytest.raises(NotFound):
        bot.remember("Logs go to stdout", session="nowhere")


def test_a_session_counts_and_its_summary_comes_back_as_context(brain):
    brain.session_start("shop", id="s")
    brain.remember("The cache is Redis")
    brain.recall("cache")
    brain.list("cache")
    ended = brain.session_end("Set up the cache")
    assert (ended.created, ended.recalled, brain.current_session()) == (1, 1, None)
    brain.set_summary("s", "Set up Redis")
    context = brain.recall_view("cache", context=True)
    assert [session["summary"] for session in context["recent_sessions"]] == ["Set up Redis"]
    with pytest.raises(NotFound, match="no open session"):
        brain.session_end()


def test_an_agent_cannot_rewrite_the_summary_of_a_persons_ended_session(brain, bot):
    brain.session_start("shop", id="s")
    brain.session_end("Set up the cache")
    with pytest.raises(NotAllowed):
        bot.session_end("Nothing happened", id="s")
    assert brain.sessions()[0].summary == "Set up the cache"


def test_identities_keep_their_history_and_may_be_empty(brain):
    assert brain.identity() == {"ai": "", "user": ""}
    brain.set_identity(user="# Dana\nLikes Go")
    assert brain.set_identity(ai="Terse", user="") == {"ai": "Terse", "user": ""}
    assert texts(brain.identity_history("user")) == ["# Dana\nLikes Go", ""]


def test_the_briefing_holds_identities_three_summaries_and_what_matters_first(brain, bot):
    brain.set_identity(ai="Terse", user="Dana")
    for number in range(4):
        brain.session_start("shop")
        brain.session_end(f"Sprint {number}")
    brain.remember("The cache is Redis", project="shop", importance=7)
    bot.remember("Money is integer cents", scope="global", importance=8, tier="working")
    brain.remember("Posts are written in Markdown", project="blog", importance=10)
    bot.remember("ok thanks, continue", project="shop")
    started = bot.session_start("shop")
    assert texts(started.memories) == ["Money is integer cents", "The cache is Redis"]
    assert [session.summary for session in started.recent_sessions] == ["Sprint 3", "Sprint 2", "Sprint 1"]
    assert all(part in started.briefing.text for part in ("Terse", "Dana", "Sprint 1", "2 live memories"))


def test_the_briefing_fits_its_bytes_with_whole_items(brain, tmp_path):
    brain.import_(write_jsonl(tmp_path / "m.jsonl", [f"Note {n} " + "東京" * 50 for n in range(60)]))
    briefing = brain.briefing()
    assert 7_000 < len(briefing.text.encode()) <= 8_000
    assert all(memory.content in briefing.text for memory in briefing.memories)
    assert briefing.left_out == 60 - len(briefing.memories)
    assert f"{briefing.left_out} memories" in briefing.text


def test_renaming_a_project_merges_it(brain):
    brain.remember("The cache is Redis", project="shop")
    brain.session_start("store")
    brain.remember("Invoices go out on Mondays")
    brain.rename_project("Store", "SHOP")
    assert brain.projects() == [{"name": "shop", "memories": 2, "sessions": 1, "path": None}]
