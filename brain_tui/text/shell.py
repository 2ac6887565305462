"""The simple commands of a shell's command line, and the words that tell what each does."""

import re
from functools import lru_cache
from typing import NamedTuple

_LONGEST, _MOST_WORDS = 4_000, 6
_HERE_DOCUMENT = re.compile(r"""<<-? ?(['"]?)(\w+)\1(.*)\n(?s:.*?)(?:\n\s*\2\b|\Z)""")
_TOKEN = re.compile(
    r"""(?P<dropped>(?<!\S)#.*|\\\n|\d?(?:>>?|<)&? ?[^\s;&|)]*|&>>? ?\S+)|(?P<end>&&|\|\||[;|&\n()])"""
    r"""|(?:"(?:[^"\\]|\\[\s\S])*"|'[^']*+'|\$\([^()]*+\)|\\.|[^\s;&|()<>])+"""
)
_BARE = re.compile(r"[A-Za-z][\w:-]{0,40}")
_PROGRAM = re.compile(r"[\w.+-]{1,60}")
_LEADING = re.compile(
    r"\w+=.*|\d+[sm]?|do|then|else|if|while|until|!|\{|time|env|sudo|command|g?timeout|xargs|\$", re.DOTALL
)
_LAUNCHERS = re.compile(
    r"(?:(?:uv|poetry|pdm|pipenv|hatch) run|(?:bundle|pnpm|npm|yarn|mise) exec|python[\d.]* -m"
    r"|npx|bunx|uvx|(?:ba|z)?sh) "
    r"(?:-\S* )*(?=[\w./])"
)
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_LOOKS = re.compile(
    r"cat|ls|grep|rg|ag|find|fd|head|tail|sed|awk|wc|sort|uniq|cut|tr|echo|printf|pwd|cd|tree|stat|file|diff"
    r"|jq|nl|less|tee|which|type|test|true|sleep|for|done|fi|export|set|source|\.|column|basename|dirname"
    r"|read|git (?:status|log|diff|show|blame|grep|ls-files|rev-parse)"
).fullmatch


class SimpleCommand(NamedTuple):
    launcher: str
    """What starts it, such as `uv run`, with a space at the end."""
    program: str
    """The program's name, without its folder."""
    arguments: tuple[str, ...]

    @property
    def words(self) -> tuple[str, ...]:
        """Its program and plain arguments, however it was started. `npm test` and `pnpm run test` agree."""
        plain = (one for one in self.arguments if one not in ("run", "run-script") and _BARE.fullmatch(one))
        return ("npm" if self.program in _PACKAGE_MANAGERS else self.program, *plain)[:_MOST_WORDS]

    @property
    def head(self) -> str:
        """Its program and subcommand, such as `git add` or `npm run build`."""
        own = self.arguments[: 2 if self.arguments[:1] == ("run",) else 1]
        is_named = not _LOOKS(self.program) and all(map(_BARE.fullmatch, own))
        return " ".join((self.program, *own)) if is_named else self.program

    @property
    def only_looks(self) -> bool:
        """Whether it shows or searches text. What it prints is then no word on how it went."""
        return bool(_LOOKS(self.program) or _LOOKS(" ".join(self.words[:2])))

    def does(self, program: str, subcommand: str) -> bool:
        """Whether the command runs a subcommand, even behind a wrapper or options such as git's `-C`."""
        words = self.words
        return program in words[:2] and subcommand in words[words.index(program) + 1 :][:2]


@lru_cache(maxsize=1_024)
def simple_commands(line: str) -> tuple[SimpleCommand, ...]:
    """The commands of a shell line, in order. It parses only enough to tell them apart, and never raises."""
    groups: list[list[str]] = [[]]
    for token in _TOKEN.finditer(_HERE_DOCUMENT.sub(r"\3", line[: 10 * _LONGEST])[:_LONGEST]):
        if token["end"]:
            groups.append([])
        elif not token["dropped"] and (groups[-1] or not _LEADING.fullmatch(token[0])):
            groups[-1].append(token[0])
    return tuple(filter(None, map(_simple_command, filter(None, groups))))


def _simple_command(words: list[str]) -> SimpleCommand | None:
    launcher = found[0] if (found := _LAUNCHERS.match(" ".join(words[:8]))) else ""
    first, *arguments = words[len(launcher.split()) :] or [""]
    program = first.strip("\"'").rpartition("/")[2]
    return SimpleCommand(launcher, program, tuple(arguments)) if _PROGRAM.fullmatch(program) else None
