"""The UI as a process in a real pseudo-terminal."""

import sys

import pytest

pytest.importorskip("pty")
from benchmarks.terminal import Terminal
from tests.helpers import BRAIN

LEAVES_FULL_SCREEN, SHOWS_CURSOR = "\x1b[?1049l", "\x1b[?25h"
CRASH = """
from brain_tui.cli import main
from brain_tui.tui.views import rows

def crash(memory, *_):
    raise ValueError(memory.content)

rows.memory_row = crash
main()
"""


def test_a_crash_gives_the_terminal_back_and_prints_no_memory(brain):
    brain.remember("The vault is behind the painting.")
    with Terminal([sys.executable, "-c", CRASH, "--brain", str(brain.path)]) as terminal:
        terminal.shows("met a bug")
        after = terminal.seen.decode(errors="replace").partition(LEAVES_FULL_SCREEN)[2]
    assert "met a bug" in after
    assert SHOWS_CURSOR in after
    assert "vault" not in after


@pytest.mark.parametrize("key", ["q", "\x03"])
def test_stored_escapes_never_reach_the_terminal_and_quitting_restores_it(brain, key):
    brain.remember("Danger \x1b]0;owned\x07 ahead")
    with Terminal([*BRAIN, "--brain", str(brain.path)]) as terminal:
        terminal.shows("ahead")
        terminal.send(key)
        terminal.shows(LEAVES_FULL_SCREEN)
    assert b"\x1b]0;owned" not in terminal.seen


def test_it_ends_when_the_terminal_is_gone_though_no_signal_comes(brain):
    brain.remember("Use tabs.")
    with Terminal([*BRAIN, "--brain", str(brain.path)]) as terminal:
        terminal.shows("tabs")
        assert terminal.hang_up() == 129
