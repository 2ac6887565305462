"""The top-level blocks of a Markdown text, as ranges of its lines."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Kind = Literal["heading", "item", "paragraph", "figure", "html", "rule", "tag"]
"""A figure is a code block, a table or a quote. A tag is a line such as `<rules>`."""

MARKER = re.compile(r"[ \t]*(?:[-*+•]|\d{1,9}[.)])(?:[ \t\xa0]+|(?=\r?$))")
TAG = re.compile(r" {0,3}<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?>\s*")
_CODE_OR_COMMENT = re.compile(r"(`+|~{3,}).*?\1|(?P<comment><!--.*?-->)", re.DOTALL)
_NUMBER = re.compile(r"^( {0,3})(\d{1,3})(?=[.)] )", re.MULTILINE)
_PASTED_BULLET = re.compile(r"^([ \t]*)(?:•[ \t\xa0]|[-*+]\xa0)", re.MULTILINE)
_KINDS: dict[str, Kind] = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "fence": "figure",
    "code_block": "figure",
    "table_open": "figure",
    "blockquote_open": "figure",
    "html_block": "html",
    "hr": "rule",
}


class Block(NamedTuple):
    kind: Kind
    start: int
    end: int
    level: int = 0
    """Of a heading, from 1."""


class Row(NamedTuple):
    """One line, with its comments taken out."""

    text: str | None
    """None if the line is all comment."""
    comment: str


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `splitlines`, U+2028 and form feeds end nothing."""
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + ([last] if last else [])


def indent_of(line: str) -> int:
    wide = line.expandtabs(4)
    return len(wide) - len(wide.lstrip(" "))


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # A link definition gives no token, so it is read as a paragraph.
    return MarkdownIt("commonmark").enable("table").disable("reference")


@lru_cache(maxsize=64)
def blocks_of(text: str) -> tuple[Block, ...]:
    """In order. Each item of a top-level list is a block, and holds whatever is indented below it."""
    lines = lines_of(text)
    found: list[Block] = []
    for token in _tokens(lines):
        is_item = token.type == "list_item_open" and token.level == 1
        kind = "item" if is_item else _KINDS.get(token.type) if token.level == 0 else None
        if not kind or not token.map:
            continue
        start, end = token.map[0], min(token.map[1], len(lines))
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        if _is_child(lines, start, found):
            found[-1] = found[-1]._replace(end=end)
        elif kind == "html" and TAG.fullmatch(lines[start]):
            found.append(Block("tag", start, end))
        else:
            found.append(Block(kind, start, end, int(token.tag[1]) if kind == "heading" else 0))
    return tuple(found)


def without_comments(lines: list[str]) -> list[Row]:
    text = "\n".join(lines)
    if "<!--" not in text:
        return [Row(line, "") for line in lines]
    shown, comments, at = [], [""] * len(lines), 0
    for found in _CODE_OR_COMMENT.finditer(text):
        if found["comment"]:
            for number, part in enumerate(found[0].split("\n"), text.count("\n", 0, found.start())):
                comments[number] += part or " "
            shown += [text[at : found.start()], "\n" * found[0].count("\n")]
            at = found.end()
    rest = ("".join(shown) + text[at:]).split("\n")
    return [
        Row(None if comment and not line.strip() else line.rstrip(), comment)
        for line, comment in zip(rest, comments, strict=True)
    ]


def prose_lines(text: str) -> list[str]:
    """Each line without its end, and empty where it is fenced code or a comment."""
    lines = lines_of(text)
    code = {at for token in _tokens(lines) if token.type == "fence" and token.map for at in range(*token.map)}
    rows = without_comments(["" if at in code else line.rstrip() for at, line in enumerate(lines)])
    return [row.text or "" for row in rows]


def _tokens(lines: list[str]) -> list["Token"]:
    tokens: list[Token] = []
    parser().block.parse(_as_meant(lines), parser(), {}, tokens)
    return tokens


def _as_meant(lines: list[str]) -> str:
    """The text for the parser, line for line, mended where CommonMark would not see what a reader does."""
    # A tag would make one block of all that follows it, up to a blank line.
    text = "".join("<!---->\n" if TAG.fullmatch(line) and line[0] == "<" else line for line in lines)
    text = _PASTED_BULLET.sub(r"\1- ", text.replace("\r\n", "\n").replace("\r", " "))
    # Only a list that starts at 1 may follow a paragraph without a blank line.
    return _NUMBER.sub(lambda found: found[1] + "1".zfill(len(found[2])), text)


def _is_child(lines: list[str], start: int, before: list[Block]) -> bool:
    """People indent by two spaces under `1.` too, where CommonMark wants three."""
    if not before or before[-1].kind != "item":
        return False
    return indent_of(lines[start]) >= indent_of(lines[before[-1].start]) + 2
