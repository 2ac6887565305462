"""The names of code that a line holds, and whether a line of code defines one."""

import re
from functools import lru_cache

from brain_tui.checks.lines import Line
from brain_tui.checks.paths import paths_in
from brain_tui.repository.words import Mention

_NAME = re.compile(
    r"(?<![\w/$-])(?:--[a-z][a-z0-9-]+[a-z0-9]|[A-Za-z_]\w{3,79})(?![\w/*{-]|<[a-z]|\.(?:md|py|[jt]sx?|rs|go)\b)",
    re.ASCII,
)
_SINGLE = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+){0,6}", re.ASCII)
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_+[^\W_]|^--|^_[a-z]")
_URL = re.compile(r"\b[a-z]+://\S+")
_TEST = re.compile(
    r"(?i)(?:^|[/_.-])(?:tests?|specs?|fixtures?|testdata|examples?|samples?|__\w+__(?=/))[/_.-]"
    r"|(?-i:Tests?)\.\w+$"
)
_KEYWORDS = (
    r"def|defp|defmodule|class|function\*?|fn|fun|func(?: \([^)]*\))?|struct|enum|trait|interface|type"
    r"|protocol|module|record|object|const|let|var|val"
    r"|static|define|macro_rules!|TABLE(?: IF NOT EXISTS)?|model"
)


def is_compound(name: str) -> bool:
    """In camelCase or snake_case, or a flag, which no word of prose is."""
    return bool(_COMPOUND.search(name))


@lru_cache(maxsize=4096)
def names_in(line: Line) -> list[str]:
    """Compound names wherever they stand, and a word that is a code span of its own."""
    text = _URL.sub(" ", line.text)
    for path in paths_in(line):
        text = text.replace(path.text, " ")
    single = (span.removesuffix("()") for span in (() if line.is_code else line.code))
    names = [
        *filter(is_compound, _NAME.findall(text)),
        *(one for one in single if one[3:] and _SINGLE.fullmatch(one)),
    ]
    return list(dict.fromkeys(names))


def is_a_test(path: str) -> bool:
    return bool(_TEST.search(path))


def defines(mention: Mention) -> bool:
    """Whether a line of code gives a name its meaning, and does not only use a library's."""
    line, name, word = mention.line, mention.word, re.escape(mention.word)
    if re.match(r"\s*(?:import|from|use|using|#include)\s", line) or "require(" in line:
        return False
    if name.startswith("--"):
        return bool(re.search(rf"(?i)(?:argument|option|flag)\w*[(\[].*{word}|^\s*{word}(?:\)|\s*:)", line))
    return bool(
        re.search(rf"\b(?:{_KEYWORDS}) +(?:self\.|mut )?{word}\b", line)
        or re.match(rf"\s*(?:export |pub |readonly )?{word}\??\s*(?::(?!:)|=(?![=>])|:=)(?!.*,$)", line)
        or re.match(
            rf"\s*(?:(?:public|private|protected|internal|static|async) )+[\w<>\[\],? ]*\b{word} ?[({{=;]",
            line,
        )
        or re.match(rf"\s*(?:[\w:<>*&]+ )*[\w:*&]*\b{word}\([^()]*\)(?:: [^=]+| const)? \{{", line)
        or (name.isupper() and re.search(rf"(?i)env\W.*\b{word}\b|environ.*\b{word}\b", line))
    )
