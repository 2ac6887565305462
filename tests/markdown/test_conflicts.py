import pytest

from brain_tui.markdown.conflicts import split_conflict


@pytest.mark.parametrize("base", ["", "||||||| base\r\nold\r\n"])
def test_conflicts_split_into_whole_files(base):
    hunk = f"<<<<<<< HEAD\r\nmine\r\n{base}=======\r\nyours\r\n>>>>>>> main\r\n"
    assert split_conflict(f"\ufefftop\r\n{hunk}=======\r\n{hunk}".encode()) == tuple(
        f"\ufefftop\r\n{side}\r\n=======\r\n{side}\r\n".encode() for side in ("mine", "yours")
    )


def test_markers_that_are_only_shown_are_no_conflict():
    shown = b"```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> branch\n```\n"
    assert [split_conflict(data) for data in (shown, b"<<<<<<< HEAD\na\n", b"Title\n=======\n", b"\0")] == [
        None
    ] * 4
    assert split_conflict(shown.replace(b"branch", b"9fceb02d")) == (b"```\na\n```\n", b"```\nb\n```\n")
