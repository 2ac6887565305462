"""Separating a person's own words in a prompt from what the client added."""

import re

from brain_tui.text.lazy import lazy_pattern

_ADDED = lazy_pattern(
    r"<((?:hook|session|environment)_context|user_instructions|system_instruction|teammate-message"
    r"|system-reminder|task-notification|user-prompt-submit-hook|turn_aborted"
    r"|(?:local-command|command|bash)-[a-z]+|ide_\w+)(?: [^>\n]*)?>.*?(?:</\1>|\Z)"
    r"|\A\[Request interrupted[^\]]*\]",
    re.DOTALL,
)
_OWN_COMMAND = lazy_pattern(
    r"\s*<command-message>[^<]*</command-message>\s*<command-name>([^<]*)</command-name>"
    r"(?:\s*<command-args>(.*?)</command-args>)?",
    re.DOTALL,
)
"""A call of a skill or a custom command. Built-in ones, such as `/clear`, start with their name instead."""
_BOILERPLATE = lazy_pattern(
    r"(?s)\A(?:Implement the following plan:"
    r"|# (?:Context from my IDE|Files mentioned).*?## My request for Codex:)?"
    r"\s*(?:#+ (?:(?:Implementation )?Plan: )?(?P<heading>[^\n]+).*)?"
)


def task_in(prompt: str) -> str:
    """A prompt without what a client puts before a task. Of a plan, only its heading."""
    return _BOILERPLATE().sub(lambda found: found["heading"] or "", prompt, count=1) or prompt


def own_words(prompt: str) -> str:
    if command := _OWN_COMMAND().match(prompt):
        return " ".join(filter(None, command.groups()))
    return _ADDED().sub("", prompt).strip()
