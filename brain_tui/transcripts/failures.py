"""Telling from a command's output that the command itself was wrong here, and not the code under work."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from brain_tui.text.shell import SimpleCommand

Kind = Literal["program", "usage", "glob", "ignored", "module", "stray", "other"]
_NAME = r"""[`'"‘]?(?P<name>[\w@.-][\w@:./-]*?)[`'"’]?(?=[=,\s]|[.:]?$|[.:]\s)"""
_SIGNS: tuple[tuple[Kind, str, re.Pattern[str]], ...] = tuple(
    (kind, cue, re.compile(pattern, re.IGNORECASE))  # type: ignore[misc]
    for kind, cue, pattern in (
        ("program", "not found", rf"command not found: {_NAME}"),
        ("program", "not found", r"(?:^|: )(?P<name>[\w.+-]+): (?:command )?not found$"),
        ("program", "not recognized", rf"{_NAME} is not recognized as"),
        ("program", "no such file", rf"^env: {_NAME}: No such file|Failed to spawn: `(?P<spawned>[\w.-]+)`"),
        (
            "usage",
            " option",
            rf"(?:illegal|invalid|unknown|unrecognized|bad|no such) option(?: --|:)? {_NAME}",
        ),
        ("usage", " flag", rf"(?:unknown (?:shorthand )?flag|flag provided but not defined): {_NAME}"),
        ("usage", " argument", rf"(?:unrecognized|unexpected|unknown) arguments?:? {_NAME}"),
        ("usage", "command", rf"(?:unrecognized|unknown|no such) (?:sub)?command:? {_NAME}"),
        ("usage", "command", rf"^git: {_NAME} is not a git command"),
        ("usage", "command", rf"\bCommand {_NAME} not found"),
        ("usage", "invalid choice", rf"invalid choice: {_NAME}"),
        ("usage", "json field", rf"Unknown JSON field: {_NAME}"),
        ("usage", "script", rf"(?:missing script:|script not found) {_NAME}"),
        ("usage", "no rule to make", rf"No rule to make target {_NAME}\.\s+Stop"),
        ("usage", "recipe", rf"does not contain recipe {_NAME}"),
        ("usage", "no task", rf"no task (?:named )?{_NAME} found"),
        ("glob", "no matches found", r"no matches found: (?:\S*[\[?]|-\S*\*)\S*"),
        ("ignored", "are ignored by", rf"are ignored by one of your \.gitignore files:\s+{_NAME}"),
        (
            "stray",
            "cannot find",
            r"Cannot find \w+ '\S+' from '(?!/)\S*?(?<![\w.-])"
            r"(?P<name>\.?(?:te?mp|cache|worktrees|dist|vendor)/[\w-]+)",
        ),
        ("module", "no module named", rf"No module named {_NAME}"),
        (
            "module",
            "cannot find",
            r"(?<!: )(?:^|error:|\]: )\s*Cannot find (?:module|package) '(?P<name>@?\w[\w./-]*)'",
        ),
    )
)
"""A kind of failure, the words that its line holds in lower case, and the pattern that names the culprit."""
_CUES = tuple(dict.fromkeys(cue for _, cue, _ in _SIGNS))
_SURROUNDINGS = re.compile(
    r"(?i)permission denied|not permitted|read-only file system|externally.managed|connection refused"
    r"|ECONNREFUSED|docker daemon|already in use|HTTP 4\d\d|not (?:logged in|authenticated|configured|set\b)"
    r"|authentication (?:failed|required)|environment variable|bad (?:substitution|interpreter)|\bcd:"
    r"|read-only variable|parse error near"
)
_AN_ERROR = re.compile(
    r"(?i)\b(?:error|fatal|failed|cannot|could not|unable|invalid|denied|refused|blocked)\b"
)
_CHECKING = re.compile(
    r"test|lint|build|check|tsc|vet|fmt|format|compile|mypy|ruff|clippy|jest|spec|verify|validate|^ci$"
    r"|^(?:python[\d.]*|node|ruby|go|cargo|tsx|ts-node|deno)$"
)
_ORDINARY = re.compile(
    r"(?i)no such file|does not exist|already exists|did not match|conflict|nothing (?:added )?to commit"
    r"|no changes added|overwritten by|unstaged|uncommitted|non-fast-forward|\[rejected\]|divergent"
    r"|no matches found|\bEOF\b|timed? ?out"
    r"|connection reset|HTTP 5\d\d|rate limit|Traceback|\w:\d+:\d+|\bFAIL|assert"
)
_LINTED = re.compile(r"(?<=:)\d+ +(error +\w[^\[\n]{15,200})")
_MESSAGE = re.compile(r'^\{.*?"message": ?"([^"]+)".*', re.MULTILINE)
_NOT_RUN = re.compile(
    r"<tool_use_error>|The user doesn't want|\[Request interrupted|Permission (?:to use|for this)"
)
_SHELL = re.compile(r"(?:/\S*/)?(?:\(eval\)|(?:ba|z|da)?sh|env)\b|\(eval\):")
_ENDPOINT = re.compile(r"""["']?(?:graphql|[\w{}./$-]*/[\w{}./$-]+)["']?""").fullmatch
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_VARYING = re.compile(r"\S*/\S+|\b[0-9a-f]{7,}\b|\d+(?<!HTTP \d{3})")
_EDGE, _WHOLE, _FEW_LINES, _LONGEST_LINE = 800, 12_000, 12, 400


class Failure(NamedTuple):
    kind: Kind
    command: SimpleCommand
    culprit: str
    """The program, option, path or module at fault. For other failures, the error without what varies."""
    error: str
    """The line that says so, as printed."""

    @property
    def cause(self) -> str:
        """The part of a failure that is the same when it happens again."""
        program = self.command.program if self.kind in ("usage", "other") else ""
        return f"{self.kind} {program} {self.culprit}"

    @property
    def shown(self) -> str:
        """The command up to what was wrong with it."""
        command, culprit = self.command, self.culprit
        if self.kind == "other" and command.head.endswith(" api"):  # Its path tells one call from another.
            path = next((one.strip("\"'") for one in command.arguments if _ENDPOINT(one)), "")
            return f"{command.head} {re.sub(r'[0-9]+', 'N', path)}".strip()
        if self.kind != "usage":
            return command.head
        typed = (one.partition("=")[0] for one in command.arguments)
        word = next((one for one in typed if one in (culprit, f"-{culprit}", f"--{culprit}")), "")
        return command.head if word in ("", *command.head.split()) else f"{command.head} {word}"


def has_not_run(output: str) -> bool:
    """Whether the client or the person stopped a call."""
    return bool(_NOT_RUN.match(output))


def relative_to(folder: str, text: str) -> str:
    """A text with the paths below a folder made relative. For `/app`, `src/app/main.py` stays whole."""
    if len(folder) < 2 or folder not in text:
        return text
    return re.sub(rf"(?<![\w.-]){re.escape(folder)}[/\\]", "", text)


def failure_of(
    commands: Sequence[SimpleCommand], output: str, has_worked: bool, folder: str
) -> Failure | None:
    """The failure in an output, if any. A pipe hides exit codes, so even a success's ends are read."""
    size = _EDGE if has_worked else _WHOLE
    text = output if len(output) <= 2 * size else f"{output[:size]}\n{output[-size:]}"
    text = _COLOUR.sub("", text) if "\x1b" in text else text
    text = relative_to(folder, text)
    if not commands:
        return None
    return (
        next(_known(commands, text, has_worked), None)
        or _other(commands, text, has_worked)
        or (None if has_worked else _stopped_commit(commands, text))
    )


def _stopped_commit(commands: Sequence[SimpleCommand], text: str) -> Failure | None:
    """The failure of a commit that a linter stopped. If it recurs, there is a rule that the agent lacks."""
    commit = next((one for one in commands if one.does("git", "commit")), None)
    if not (commit and (found := _LINTED.search(text))):
        return None
    error = found[1].strip()
    return Failure("other", commit, f"{commit.head} {_VARYING.sub('', error)[:80]}", error)


def _known(commands: Sequence[SimpleCommand], text: str, has_worked: bool) -> Iterator[Failure]:
    lower = text.lower()
    if not (cues := [cue for cue in _CUES if cue in lower]):
        return
    lines = [line.strip()[:_LONGEST_LINE] for line in text.split("\n")]
    for at, line in enumerate(lines):
        own = [cue for cue in cues if cue in line.lower()]
        for kind, _, pattern in (sign for sign in _SIGNS if sign[1] in own) if own else ():
            said = " ".join(lines[at : at + 2]) if kind == "ignored" else line
            if found := pattern.search(said):
                name = next(filter(None, found.groups()), "")
                command = _blamed(commands, said, name)
                # Anything else may be a line of a file, or a test's own log.
                is_said_by_it = _SHELL.match(said) or _speaks(command, said)
                is_near = not command.only_looks and (
                    kind in ("module", "stray") or min(at, len(lines) - at) <= _FEW_LINES
                )
                if is_said_by_it or (
                    is_near and not (has_worked and any(_shows_a_file(one) for one in commands))
                ):
                    yield Failure(kind, command, name.lstrip("-"), said)


def _speaks(command: SimpleCommand, line: str) -> bool:
    return bool(re.match(rf"(?:\S*[/:])?{re.escape(command.program)}:", line))


def _shows_a_file(command: SimpleCommand) -> bool:
    return command.program == "cat" and bool(command.arguments)


def _blamed(commands: Sequence[SimpleCommand], error: str, name: str = "") -> SimpleCommand:
    """The command that the error names, else the last that does more than look."""

    def blame(command: SimpleCommand) -> tuple[bool, ...]:
        typed = (
            command.program,
            *command.launcher.split(),
            *(one.partition("=")[0] for one in command.arguments),
        )
        has_it = bool(name) and any(one.strip("-/\"'").startswith(name.lstrip("-")) for one in typed)
        is_adding = "ignored by" in error and command.does("git", "add")
        return _speaks(command, error) or is_adding, has_it, not command.only_looks

    return max(reversed(commands), key=blame)


def _other(commands: Sequence[SimpleCommand], text: str, has_worked: bool) -> Failure | None:
    """A failure of no known kind, if the output is short. A test or compiler that got far says much more."""
    if text.count("\n") > 3 * _FEW_LINES or (has_worked and len(text) > _LONGEST_LINE):
        return None
    stripped = (line.strip()[:_LONGEST_LINE] for line in _MESSAGE.sub(r"\1", text).split("\n"))
    lines = [
        line
        for line in dict.fromkeys(stripped)
        if re.search(r"[^\W\d]{3}", line) and not line.startswith("Exit code")
    ]
    if not lines or lines[_FEW_LINES:]:
        return None
    error = next(filter(_SURROUNDINGS.search, lines), None)
    command = _blamed(commands, error or lines[0])
    if error:
        if command.only_looks and not (_SHELL.match(error) or _speaks(command, error)):
            return None
    else:
        is_ordinary = (
            command.only_looks or any(map(_CHECKING.search, command.words)) or _ORDINARY.search(text)
        )
        error = next(filter(_AN_ERROR.search, lines), None if lines[2:] else lines[0])
        if has_worked or is_ordinary or not error:
            return None
    same = error.rpartition("cd:")[2].lstrip("0123456789:") if "cd:" in error else _VARYING.sub("", error)
    return Failure("other", command, f"{command.head} {same[:80]}", error)
