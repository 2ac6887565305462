"""The structure of a Markdown text, as ranges of its lines. This is the only caller of the block parser."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count
from typing import TYPE_CHECKING, Literal, NamedTuple

from brain_tui.model.vocabulary import MAX_NESTING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Kind = Literal["heading", "item", "paragraph", "fence", "code", "table", "quote", "html", "rule", "tag"]
"""`code` is an indented code block, and `tag` is a line such as `<rules>`."""

MARKER = re.compile(r"[ \t]*(?:[-*+•]|(\d{1,9})[.)])(?:[ \t\xa0]+|(?=\r?$))")
TAG = re.compile(r"[ \t]*<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?>\s*")
OWN_BLOCK = "<!---->\n"
"""A line that the parser takes for a block of its own, whatever stands around it."""
_NUMBER = re.compile(r"^( {0,3})(\d{1,3})(?=[.)] )", re.MULTILINE)
_PASTED_BULLET = re.compile(r"^([ \t]*)(?:•[ \t\xa0]|[-*+]\xa0)", re.MULTILINE)
_CODE_OR_COMMENT = re.compile(r"(?<!`)(`+)(?!`).*?\1|(?P<comment><!--.*?-->)", re.DOTALL)
_WORDS = re.compile(r"^([^\n`~<|A-Za-z]*+)[A-Za-z][^\n|>]*+$", re.MULTILINE)
_BREAK = re.compile(r"(?<=\n\n)(?=[a#])|(?<=\n- a\n)(?=- a\n)")
_DEEPEST = 2 * MAX_NESTING + 2
"""The nesting limit in the parser's levels, of which a list and its item take one each."""
_KINDS: dict[str, Kind] = {
    "heading_open": "heading",
    "list_item_open": "item",
    "paragraph_open": "paragraph",
    "fence": "fence",
    "code_block": "code",
    "table_open": "table",
    "blockquote_open": "quote",
    "html_block": "html",
    "hr": "rule",
}


class Block(NamedTuple):
    kind: Kind
    start: int
    end: int
    depth: int = 0
    """How many list items and quotes it stands in."""
    level: int = 0
    """The level of a heading, from 1."""
    list: int = -1
    """The line on which an item's list starts."""
    margin: int = 0
    """The columns by which the tags around it indent it."""


class Fence(NamedTuple):
    """A fenced code block, with its opening and closing lines."""

    start: int
    end: int
    language: str
    is_closed: bool

    @property
    def code(self) -> range:
        return range(self.start + 1, self.end - 1 if self.is_closed else self.end)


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


def shifted(line: str, columns: int) -> str:
    """A line with its indent widened or narrowed. A blank one stays as it is."""
    return " " * (indent_of(line) + columns) + line.lstrip(" \t") if columns and line.strip() else line


def as_lines(text: str, prefix: str, newline: str) -> list[str]:
    """A text behind a list marker or an indent, with its further lines indented as far."""
    first, *rest = text.split("\n")
    indent = " " * len(prefix.expandtabs(4))
    return [prefix + first + newline, *((indent + line if line else "") + newline for line in rest)]


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # A link definition gives no token, so it is read as a paragraph.
    return MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 2}).enable("table").disable("reference")


@lru_cache(maxsize=64)
def blocks_of(text: str) -> tuple[Block, ...]:
    """Every block in order, each followed by those inside it."""
    lines, margins = _without_tags(written := lines_of(text))
    found, open_list = [], -1
    for first, blocks in _in_stretches(_as_meant("".join(lines))):
        for kind, start, end, depth, level, own_list, _ in blocks:
            start, end = first + start, min(first + end, len(lines))
            while end > start + 1 and not lines[end - 1].strip():
                end -= 1
            if kind == "html" and end == start + 1 and TAG.fullmatch(written[start]):
                kind = "tag"
            if kind == "item":
                # A stretch may start between two items of one list.
                own_list = open_list if first and not (own_list or depth) else first + own_list
                open_list = open_list if depth else own_list
            found.append(Block(kind, start, end, depth, level, own_list, margins[start]))
    return tuple(found)


def _in_stretches(text: str) -> Iterator[tuple[int, tuple[Block, ...]]]:
    """The blocks of each stretch of a text, with its first line. An edit leaves most stretches cached."""
    parts, at, first = _BREAK.split(text), 0, 0
    while at < len(parts):
        # A heading that is put after a stretch tells whether a fence or HTML would go on past it.
        for size in (2**power for power in count()):
            stretch, is_last = "".join(parts[at : at + size]), at + size >= len(parts)
            blocks = _parse(stretch if is_last else stretch + "#")
            if is_last or blocks[-1].start == stretch.count("\n"):
                break
        yield first, blocks if is_last else blocks[:-1]
        at, first = at + size, first + stretch.count("\n")


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[Block, ...]:
    found, depth, lists = list[Block](), 0, dict[int, int]()
    tokens: list[Token] = []
    parser().block.parse(text, parser(), {}, tokens)
    for token in tokens:
        if token.map and (kind := _KINDS.get(token.type)):
            level = int(token.tag[1]) if kind == "heading" else 0
            own_list = lists[depth] if kind == "item" else -1
            found.append(Block(kind, token.map[0], token.map[1], depth, level, own_list))
        elif token.map:
            lists[depth] = token.map[0]
        if token.tag in ("li", "blockquote"):
            depth += token.nesting
    return tuple(found)


def fences_in(text: str) -> list[Fence]:
    if "```" not in text and "~~~" not in text:
        return []
    lines, found = lines_of(text), []
    for block in (block for block in blocks_of(text) if block.kind == "fence"):
        opening = re.search(r"(`{3,}|~{3,})\s*(\S*)", lines[block.start])
        assert opening
        last = lines[block.end - 1].strip().lstrip("> ")
        is_closed = block.end > block.start + 1 and last.startswith(opening[1]) and not last.strip("`~")
        found.append(Fence(block.start, block.end, opening[2], is_closed))
    return found


def fenced_lines(text: str) -> set[int]:
    return {at for fence in fences_in(text) for at in range(fence.start, fence.end)}


def without_comments(lines: list[str]) -> list[Row]:
    """Lines that have no line ends, as rows. What looks like a comment inside code is none."""
    text = "\n".join(lines)
    if "-->" not in text:
        return [Row(line, "") for line in lines]
    code = fenced_lines(text)
    prose = "\n".join(" " * len(line) if at in code else line for at, line in enumerate(lines))
    shown, comments, done, number = [], [""] * len(lines), 0, 0
    # Stopping at the last `-->` keeps the search linear, however many comments are left open.
    stop = prose.find("\n", prose.rfind("-->"))
    for found in _CODE_OR_COMMENT.finditer(prose, 0, len(prose) if stop < 0 else stop):
        if found["comment"]:
            number += text.count("\n", done, found.start())
            for at, part in enumerate(text[found.start() : found.end()].split("\n"), number):
                comments[at] += part or " "
            shown += [text[done : found.start()], "\n" * (at - number)]
            done, number = found.end(), at
    rest = ("".join(shown) + text[done:]).split("\n")
    return [
        Row(None if comment and not line.strip() else line.rstrip(), comment)
        for line, comment in zip(rest, comments, strict=True)
    ]


def prose_lines(text: str) -> list[str]:
    """Each line without its end, and empty where it is fenced code or a comment."""
    code = fenced_lines(text)
    rows = without_comments(["" if at in code else line.rstrip() for at, line in enumerate(lines_of(text))])
    return [row.text or "" for row in rows]


def _without_tags(lines: list[str]) -> tuple[list[str], list[int]]:
    """The lines as if no tag stood around them, and the indent that each has lost by that.

    CommonMark would make one block of all that follows a tag, and code of what is indented inside it.
    """
    tags = {at: tag for at, line in enumerate(lines) if ">" in line and (tag := TAG.fullmatch(line))}
    last_closed = {tag[2]: at for at, tag in tags.items() if tag[1]}
    plain, margins, names, indents = list(lines), [0] * len(lines), list[str](), [0]
    for at, line in enumerate(lines if tags else ()):
        if not line.strip():
            continue
        tag = tags.get(at)
        if tag and tag[1] and names and tag[2] == names[-1]:
            plain[at] = OWN_BLOCK
            del names[-1], indents[-1]
            continue
        margins[at] = indents[-1] = min(indents[-1], indent_of(line))
        plain[at] = shifted(line, -margins[at])
        if tag and plain[at][0] == "<":
            plain[at] = OWN_BLOCK
            if not tag[1] and last_closed.get(tag[2], 0) > at:
                names.append(tag[2])
                indents.append(len(line) + 80)
    return plain, margins


def _as_meant(text: str) -> str:
    """The text for the parser, line for line, mended where CommonMark would not see what a reader does."""
    text = _PASTED_BULLET.sub(r"\1- ", text.replace("\r\n", "\n").replace("\r", " "))
    # The parser is slow on long lines, and past the first letter only a table or HTML can shape a block.
    text = _WORDS.sub(r"\1a", text)
    # A comment that is never closed would take in the rest of the text.
    closed, arrow, rest = text.rpartition("-->")
    text = closed + arrow + rest.replace("<!--", "!<--")
    # Only a list that starts at 1 may follow a paragraph without a blank line.
    return _NUMBER.sub(lambda found: found[1] + "1".zfill(len(found[2])), text)
