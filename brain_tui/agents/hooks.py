"""`brain hook start|prompt|end`. A client waits for these, so they load little and never fail."""

import json
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from brain_tui.agents.clients import EVENTS, MAX_MESSAGE, agent_name, open_session, project_folder
from brain_tui.brain import Brain
from brain_tui.config import load_config
from brain_tui.model.errors import StoreDamaged, StoreError, describe_crash
from brain_tui.model.results import count
from brain_tui.text.own_words import own_words

_VALUE_FLAGS = ("--brain", "--client", "--agent", "--session")
_LOCK_SECONDS = 2
"""A client throws away the answer of a hook that takes too long."""


class HookCall(NamedTuple):
    """What a client told us, in the same words for every client."""

    hook: str
    client: str
    session: str | None
    folder: Path | None
    prompt: str
    follows_clear: bool


class Reply(NamedTuple):
    context: str = ""
    """Text that is added to the model's context."""
    notice: str = ""
    """Text that the client shows to the person."""


def run(arguments: list[str]) -> None:
    """Answer the client on standard input and output. Whatever happens, this returns."""
    try:
        if answer := respond(arguments, _standard_input()):
            # Not through sys.stdout, whose flush at exit would change the exit code if the client has gone.
            with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
                stream.write(json.dumps(answer).encode() + b"\n")
    except BaseException as error:
        _complain(describe_crash(error))


def respond(arguments: list[str], given: bytes) -> dict[str, Any]:
    """The object to print, which is empty if there is nothing to say."""
    words, flags = _parse(arguments)
    hook = words[1] if len(words) > 1 else ""
    if hook not in _HOOKS:
        _complain(f"Name a hook: {', '.join(_HOOKS)}.")
        return {}
    if len(given) > MAX_MESSAGE:
        _complain("The hook's input is over the limit of 16 MiB, so nothing was done.")
        return {}
    event = _event(hook, flags, _payload(given))
    if _is_answered_elsewhere(event, flags):
        return {}
    try:
        config = load_config()
        config.lock_timeout = min(config.lock_timeout, _LOCK_SECONDS)
        with Brain.open(flags.get("--brain"), agent=event.client, config=config, interface="hook") as brain:
            reply = _HOOKS[hook](brain.acting(folder=event.folder), event)
    except Exception as error:
        reply = Reply(notice=describe_crash(error))
        _complain(reply.notice)
    return _shaped(event, reply)


def _is_answered_elsewhere(event: HookCall, flags: dict[str, str]) -> bool:
    """Whether Cursor is running Claude Code's hook while its own, which will answer, is installed too."""
    if event.client != "cursor" or flags.get("--client") != "claude-code":
        return False
    from brain_tui.sources.known_places import has_our_hooks

    return has_our_hooks("cursor")


def _start(brain: Brain, event: HookCall) -> Reply:
    if event.client == "gemini" and event.follows_clear and event.session:
        return Reply()  # Gemini would drop the briefing, so the first prompt opens the session and gives it.
    notices = list(brain.config.problems[:1])
    try:
        brain.sync.run()
    except Exception as error:
        notices.append(f"Folders were not synced: {describe_crash(error)}")
    try:
        started = brain.session_start(id=event.session)
    except StoreDamaged:
        raise
    except StoreError as error:
        # A brain that is busy, full or read-only can still be read.
        text = brain.briefing(brain.working_project(), client=event.client).text
        return Reply(text, f"The session was not recorded: {error}")
    if waiting := started.stats["review"]:
        verb = "awaits" if waiting == 1 else "await"
        notices.append(f"{count(waiting, 'item')} {verb} review. Run `brain` to see the queue.")
    return Reply(started.briefing.text, " ".join(notices))


def _prompt(brain: Brain, event: HookCall) -> Reply:
    brain = brain.acting(session=event.session)
    opening = Reply()
    if event.session and not open_session(brain, event.session):
        # The start hook was skipped, or the session lay idle until it was closed as abandoned.
        started = _start(brain, event)
        opening = started if event.client == "gemini" else opening
        brain = brain if open_session(brain, event.session) else brain.acting(session=None)
    return Reply("\n\n".join(filter(None, (opening.context, brain.reminder(event.prompt)))), opening.notice)


def _end(brain: Brain, event: HookCall) -> Reply:
    if open_session(brain, event.session):
        brain.session_end(id=event.session)
    return Reply()


_HOOKS: dict[str, Callable[[Brain, HookCall], Reply]] = {"start": _start, "prompt": _prompt, "end": _end}


def _shaped(event: HookCall, reply: Reply) -> dict[str, Any]:
    if event.hook == "end":
        return {}
    if event.client == "cursor":  # It has no field for a word to the person.
        return {"additional_context": reply.context} if reply.context else {}
    answer: dict[str, Any] = {"systemMessage": f"brain-tui: {reply.notice}"} if reply.notice else {}
    if reply.context:
        name = EVENTS.get(event.client, EVENTS["claude-code"])[event.hook]
        answer["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": reply.context}
    return answer


def _parse(arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    """The plain words, and the flags that we know. Any other flag is passed over."""
    words, flags, rest = [], {}, iter(arguments)
    for argument in rest:
        name, joined, value = argument.partition("=")
        if name in _VALUE_FLAGS:
            flags[name] = value if joined else next(rest, "")
        elif not argument.startswith("-"):
            words.append(argument)
    return words, flags


def _standard_input() -> bytes:
    return sys.stdin.buffer.read(MAX_MESSAGE + 1) if sys.stdin and not sys.stdin.isatty() else b""


def _payload(given: bytes) -> dict[str, Any]:
    try:
        payload = json.loads(given.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}


def _text(value: object) -> str:
    """A JSON value as text that can be stored: without lone surrogates or NUL."""
    return value.encode(errors="replace").decode().replace("\0", " ") if isinstance(value, str) else ""


def _event(hook: str, flags: dict[str, str], payload: dict[str, Any]) -> HookCall:
    session = _text(payload.get("conversation_id") or payload.get("session_id")).strip()
    named = "cursor" if "cursor_version" in payload else flags.get("--client") or flags.get("--agent")
    return HookCall(
        hook=hook,
        client=agent_name(named or _guess_client(payload)),
        session=session or flags.get("--session") or os.environ.get("BRAIN_SESSION") or None,
        folder=_folder(payload),
        prompt=own_words(_text(payload.get("prompt"))),
        follows_clear=hook == "start" and payload.get("source") == "clear",
    )


def _guess_client(payload: dict[str, Any]) -> str:
    if "conversation_id" in payload or "workspace_roots" in payload:
        return "cursor"
    if "timestamp" in payload or payload.get("hook_event_name") == EVENTS["gemini"]["prompt"]:
        return "gemini"
    if "turn_id" in payload or ".codex" in Path(_text(payload.get("transcript_path"))).parts:
        return "codex"
    return "claude-code"


def _folder(payload: dict[str, Any]) -> Path | None:
    roots = payload.get("workspace_roots")
    named = _text(roots[0] if isinstance(roots, list) and roots else payload.get("cwd"))
    named = re.sub(r"^/(?=[A-Za-z]:/)", "", named)  # Cursor on Windows writes /c:/code.
    root = project_folder()
    # `cwd` follows the agent into subfolders, while its MCP server stays where the client started.
    return root if not named or (root and Path(named).is_relative_to(root)) else Path(named)


def _complain(message: str) -> None:
    with suppress(OSError):
        os.write(2, f"brain-tui: {message}\n".encode(errors="replace"))
