"""Handing the terminal to the editor that VISUAL or EDITOR names."""

import os
import shlex
import shutil
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

from textual.app import App

_FALLBACKS = ("notepad",) if os.name == "nt" else ("sensible-editor", "vim", "nano")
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
    """An editor that is not known to take a line is given only the file."""
    named = shlex.split(os.environ.get("VISUAL", "")) or shlex.split(os.environ.get("EDITOR", ""))
    words = named or [next(filter(shutil.which, _FALLBACKS), "vi")]
    shape = _AT_LINE.get(Path(words[0]).stem.lower()) if line else None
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
            code = subprocess.call(words)
        except OSError as error:  # Raised through `suspend`, it would leave the UI suspended.
            return f"The editor {words[0]} could not be started: {error.strerror}. {_SETTING}"
    if code < 0:
        return f"The editor {words[0]} was {'interrupted' if code == -signal.SIGINT else 'killed'}."
    return f"The editor {words[0]} exited with code {code}." if code else None
