import pytest

from brain_tui.text.classify import guess_type
from brain_tui.text.structure import of_note

CASES = {
    "correction": [
        "never use any in TypeScript",
        "Don’t mock the database",
        "DO NOT force push",
        "Stop adding comments, we decided",
    ],
    "decision": ["We decided to never fork", "Chose Redis", "We'll use uv", "We went with Kafka"],
    "preference": [
        "The user prefers tabs",
        "I really like short names",
        "She likes tables",
        "I'd like smaller commits",
        "Tests should always be seeded",
    ],
    "pattern": ["Always rebase", "When CI fails, don't retry", "Builds tend to hang", "Naming conventions"],
    "gotcha": ["Watch out for DST", "Two bugs hide in the parser", "Careful: it caches"],
    "topology": ["Auth lives in src/auth/", "The spec is in `api.yaml`", "Logs are located in /var/log"],
    "discovery": ["Turns out the cache is cold", "I found that it leaks", "We learned it the hard way"],
    "fact": [
        "It is likely a debug build",
        "Tools like ruff are fast",
        "It looks like rain",
        "The table stores the number of likes",
        "The job retries when it fails",
        "The office is in Berlin",
        "Pass --stop to docs/patterns/bug.py",
        "Machine learning runs nightly",
        "",
    ],
}


@pytest.mark.parametrize(("name", "text"), [(name, text) for name in CASES for text in CASES[name]])
def test_the_earliest_cue_wins(name, text):
    assert guess_type(text) == name


@pytest.mark.parametrize(
    ("text", "title"), [("Don’t mock the database.", ""), ("Use a real one.", "Don’t mock")]
)
def test_a_note_with_a_curly_apostrophe_is_a_ban_too(text, title):
    assert of_note(text, "database.md", title, "feedback").type == "correction"
