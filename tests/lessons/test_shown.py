"""How the paths in a transcript are shown."""

import pytest

from brain_tui.text.shell import simple_commands
from brain_tui.transcripts.failures import failure_of
from brain_tui.transcripts.history import Traced
from brain_tui.transcripts.traces import Trace


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/app/src/app/main.py", "src/app/main.py"),
        ("cd /app && ls /apple", "cd . && ls /apple"),
        ("/app/src/pages/home/index.tsx", "src/pages/home/index.tsx"),
        ("cat ./home/a.ts src/root/b.ts", "cat ./home/a.ts src/root/b.ts"),
        ("cc -I/home/bo/x ../../home/bo/y /mnt/c/Users/bo/z", "cc -I~/x ../..~/y /mnt/c~/z"),
        ("ls projects/-home-bo-shop a=/root/x", "ls projects/~-shop a=~/x"),
    ],
)
def test_only_the_checkout_and_homes_are_cut_from_a_path(text, shown):
    assert Traced("codex", "a.jsonl", "/app", Trace()).shown(text) == shown


def test_an_error_keeps_an_inner_folder_that_is_named_like_the_checkout():
    failure = failure_of(simple_commands("deploy"), "/app/src/app/run: permission denied", False, "/app")
    assert failure.error == "src/app/run: permission denied"
