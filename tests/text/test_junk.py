import pytest

from brain_tui.text.junk import chatter, passing_state, time_bound


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("ok thanks, continue", "acknowledgement"),
        ("User: sounds good 👍", "acknowledgement"),
        ("Hi there!", "greeting"),
        ("Sure! Let me know if you need anything else.", "filler"),
        ("No new information to store.", "nothing to remember"),
        ("...", "no words"),
    ],
)
def test_chatter(text, word):
    assert word in chatter(text)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Currently debugging the login test...", "in progress"),
        ("I’m working on the parser. Thanks!", "in progress"),
        ("tests are running now", "status"),
        ("The build is still failing.", "status"),
        ("waiting for the build", "wait"),
    ],
)
def test_passing_state(text, word):
    assert word in passing_state(text)


@pytest.mark.parametrize(
    "text",
    [
        "Use pnpm",
        "pnpm",
        "No mocks",
        "ok, use tabs",
        "Continue on error",
        "Thanks! The port is 8080.",
        "Let me know if a migration drops a column",
        "Let me check every diff before you commit",
        "本番は東京",
        "Нет моков",
        "We currently use Postgres 16",
        "Tests are running on ARM runners now",
        "Waiting for the lock blocks the event loop",
        "Debugging needs the verbose flag",
        "Currently debugging login. The cookie lacks SameSite.",
        "I'm fixing it because the clock drifts",
    ],
)
def test_real_notes_are_not_junk(text):
    assert (chatter(text), passing_state(text)) == (None, None)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Freeze lasts until Friday", "until Friday"),
        ("No deploys this week.", "this week"),
        ("The demo is tomorrow", "tomorrow"),
        ("Pinned until March 3rd, 2031.", "until March 3rd, 2031"),
        ("Skip it for now", "for now"),
        ("Releases go out on Tuesday", None),
        ("Support works Monday through Friday", None),
        ("Reports are due Friday every week", None),
        ("Retry until it passes", None),
        ("Unused days roll over to the next month", None),
        ("Avoid date.today() in tests", None),
    ],
)
def test_time_bound(text, phrase):
    assert time_bound(text) == phrase
