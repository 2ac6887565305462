"""A program that plays the user's model."""

import shlex


def program_that(folder, answers):
    """It keeps its prompt in `prompt`, and prints `answers`."""
    (folder / "answer").write_text(answers)
    script = folder / "stand-in"
    script.write_text(f"#!/bin/sh\ncd {shlex.quote(str(folder))}\ncat > prompt\ncat answer\n")
    script.chmod(0o755)
    return shlex.quote(str(script))
