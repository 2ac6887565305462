"""Programs that play the user's model or editor."""

import sys
from pathlib import Path
from tempfile import mkdtemp


def running(script):
    """A command line that runs some Python, and that reads the same on every platform."""
    path = Path(mkdtemp(dir=Path.home())) / "stand_in.py"
    path.write_text(script, encoding="utf-8")
    return f'"{sys.executable}" -S "{path}"'


def program_that(folder, answers):
    """It keeps its prompt in `prompt`, and prints `answers`."""
    (folder / "answer").write_text(answers, encoding="utf-8")
    path = folder / ("stand-in.cmd" if sys.platform == "win32" else "stand-in")
    script = f"""import os, sys
os.chdir({str(folder)!r})
open("prompt", "wb").write(sys.stdin.buffer.read())
sys.stdout.buffer.write(open("answer", "rb").read())"""
    path.write_text(("@" if sys.platform == "win32" else "#!/bin/sh\n") + running(script) + "\n")
    path.chmod(0o755)
    return f'"{path}"'
