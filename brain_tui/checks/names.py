"""The names of code that a line holds, and whether a line of code defines one."""

import re
from functools import lru_cache

from brain_tui.checks.lines import Line
from brain_tui.checks.paths import paths_in
from brain_tui.repository.words import Mention, lines_naming, whole
from brain_tui.text.terms import data_words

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
# In these, § stands for the name.
_DEFINES = re.compile(
    rf"\b(?:{_KEYWORDS}) +(?:self\.|mut )?§"
    r"|^\s*(?:export |pub |readonly )?§\??\s*(?::(?!:)|=(?![=>])|:=)(?!.*,$)"
    r"|^\s*(?:public|private|protected|internal|static|async) [\w<>\[\],? ]*§ ?[({=;]"
    r"|^\s*[\w:<>*& ]*§\([^()]*\)(?:: [^=]+| const)? \{"
)
_DEFINES_A_FLAG = re.compile(r"(?i)(?:argument|option|flag)\w*[(\[].*§|^\s*§(?:\)|\s*:)")
_READS_THE_ENVIRONMENT = re.compile(r"(?i)env(?:iron|\W).*§")
_IMPORT = re.compile(r"^\s*(?:import|from|use|using|#include)\s|require\(")


def is_compound(name: str) -> bool:
    """Whether a name is in camelCase or snake_case, or is a flag, and so is no word of prose."""
    return bool(_COMPOUND.search(name))


@lru_cache(maxsize=16_384)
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


def is_a_service(name: str, line: Line) -> bool:
    """Whether a word means a server or a platform, and not the package of that name which talks to it."""
    return name.lower() in data_words("services.txt") and not any(name in span for span in line.code)


def is_a_test(path: str) -> bool:
    return bool(_TEST.search(path))


def defines(mention: Mention) -> bool:
    """Whether a line of code gives a name its meaning, and does not only use a library's."""
    line, name = whole(mention.word).sub("§", mention.line), mention.word
    if _IMPORT.search(line):
        return False
    if name.startswith("--"):
        return bool(_DEFINES_A_FLAG.search(line))
    return bool(_DEFINES.search(line) or (name.isupper() and _READS_THE_ENVIRONMENT.search(line)))


def is_defined(name: str, text: str) -> bool:
    return any(defines(Mention("", line, name)) for line in lines_naming(text, name))
