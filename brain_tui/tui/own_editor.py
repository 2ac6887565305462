"""Running the editor that VISUAL or EDITOR names."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path, PureWindowsPath

from textual.app import App

from brain_tui.repository import executables

_VI = ("vi", "vim", "nvim", "gvim", "mvim", "nvi", "vimx")
_AT_LINE = {
    **dict.fromkeys(
        (*_VI, "nano", "pico", "emacs", "emacsclient", "micro", "kak", "sensible-editor"),
        ("+{line}", "{path}"),
    ),
    **dict.fromkeys(("code", "code-insiders", "cursor", "codium"), ("--goto", "{path}:{line}")),
    **dict.fromkeys(("subl", "hx", "helix", "zed"), ("{path}:{line}",)),
}
_SETTING = "VISUAL or EDITOR names the editor."


def command(path: Path, line: int | None) -> list[str]:
    """The command that opens a file in the user's editor, at a line if that editor is known to take one."""
    named = (executables.words(os.environ.get(name, "")) for name in ("VISUAL", "EDITOR"))
    usual = ("notepad",) if sys.platform == "win32" else ("sensible-editor", "vim", "nano")
    words = next(filter(None, named), None) or [next(filter(executables.find, usual), "vi")]
    shape = _AT_LINE.get(PureWindowsPath(words[0]).stem.lower()) if line else None
    return words + [part.format(path=path.absolute(), line=line) for part in shape or ["{path}"]]


def run(app: App[None], path: Path, line: int | None = None) -> str | None:
    """Wait for the editor, and say what went wrong, if anything did."""
    try:
        words = command(path, line)
    except ValueError as error:
        return f"The editor's command cannot be read: {error}. {_SETTING}"
    with ExitStack() as stack:
        # ctrl+c and ctrl+\ are for the editor. It would inherit SIG_IGN, but not a handler.
        for number in {signal.SIGINT, getattr(signal, "SIGQUIT", signal.SIGINT)}:
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        if not app.is_headless:
            stack.enter_context(app.suspend())
        try:
            code = subprocess.call(executables.command(words))
        except OSError as error:  # Raised through `suspend`, it would leave the UI suspended.
            return f"The editor {words[0]} could not be started: {error.strerror}. {_SETTING}"
    if code < 0:
        return f"The editor {words[0]} was {'interrupted' if code == -signal.SIGINT else 'killed'}."
    return f"The editor {words[0]} exited with code {code}." if code else None
