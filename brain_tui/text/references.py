"""What a note takes to exist in its checkout: paths, symbols, commands, versions and other notes."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from brain_tui.markdown.blocks import MARKER, fences_in
from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.terms import data_words

Kind = Literal["path", "symbol", "command", "version", "link"]
_LONGEST_LINE = 2_000

_path = lazy_pattern(
    r"(?:(?<![^\s`'\"(\[“‘*|,=─\u3000-\u9fff\uff00-\uffef])|(?<=mdc:))"
    r"(?<!/\*)(?<!\w\*)(?<![/\w][\[(])(?<![-\w]=)"  # Not the rest of a glob, a route or an option.
    r"((?:\./)?(?>(?:[\w.@+-]++/)*)[\w.@+-]*+)(?![/{<$\\]|\*\*?[.\w/]|[\])]/|\[|\(\))",
    re.ASCII,
)
_symbol = lazy_pattern(r"(?<![\w/$-])[A-Za-z_]\w{4,79}(?![\w/*<{-]|\.[a-z]{1,4}\b(?!\())", re.ASCII)
_compound = lazy_pattern(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_+[^\W_]")
_command = lazy_pattern(
    r"(?:^\s*(?:[$>] )?|(?<=`)|(?<=&& ))"
    r"(?P<tool>npm|pnpm|yarn|bun|make|just|rake|poetry|pipenv|pdm|uv|cargo) "
    r"(?:(?P<run>run(?:-script)?(?: --release)?(?: --bin)?|build(?: --release)? --bin) )?"
    r"(?P<name>[a-z][\w:.-]*+)(?![/*<{=]|\[)"
)
_version = lazy_pattern(
    r"(?<![\w/@.-])(?P<name>@?[A-Za-z][\w./-]{1,40}?)[`*]{0,2}(?::[*]{0,2})?(?: \(?|@| ?(?=[>=^~]))"
    r"[`]?(?P<floor>>= ?|≥ ?)?(?:[v^~]|== ?)?(?P<number>\d{1,3}(?:\.\d{1,3}){0,2})"
    r"(?P<plus>\+| or (?:later|newer|higher))?(?![\w%/-]|\.\d)"
)
_wiki_link = lazy_pattern(r"\[\[([\w][\w .-]{1,120}?)(?:[|#][^\]\n]*)?\]\]")
_clause_end = lazy_pattern(r"(?<!e\.g)[.!?](?=\s+[A-Z*])|[。\n]")
_code = lazy_pattern(r"`[^`\n]*`|[!-~]*[/_][!-~]*|\b(?!e\.g\b)\w+\.\w+", re.ASCII)
_no_claim = lazy_pattern(
    r"\b(?:(?<!be )(?<!or )(?:removed|deleted|moved)|dropped|gone|renamed|replac\w+|retired|supersed\w+"
    r"|(?:split|merged|folded|extracted|ported|migrated|converted|refactored|consolidated)\b.{0,60}"
    r"\b(?:from|into|to)|absorbed|formerly|former|previous(?:ly)?|originally|used to|no longer|any ?more"
    r"|was|were|had|instead of|rather than|(?:\w+n't|not|never) (?:use|exist|create|add|commit|reintroduce)"
    r"|there is no|missing|planned|proposed|future|to ?do|will|would|e\.g|such as|for example|generated"
    r"|(?:not |un)implemented|(?:available|supported) (?:in|since))\b|✅ ?done|\[fixed"
    r"|\b(?:git-?)?ignored\b|\bexamples?:|\bno\W*$|\bno `|~~|\[ \]|❌"
    r"|^\W*(?:\d+\W+)?(?:create|remove|delete|rename|move|add)\b[^`]*(?:`\W*(?:and |or |to )?)*$"
    r"|删|移除|废|退役|旧|原|曾|不再|已迁|改名|取代|替代|削除|廃止|以前|삭제|제거"
    r"|기존|이동|변경|완료|移動|完了|已完成|未実装|未实现|미구현|\[x\]|\b(?:suffix|prefix|\w+Case|\w+[_-]case)\b"
    r"|\b(?:removid|eliminad|supprim|entfernt|gelöscht|удал)",
    re.IGNORECASE,
)
_dated = lazy_pattern(r"^\*\*[^*]*(?:20\d\d-\d\d-\d\d|commit [0-9a-f]{7})")
_on_its_way_out = lazy_pattern(
    r"\b(?:old|legacy|dead|orphan\w*|deprecat\w+|obsolete|removed|deleted|moved)\b", re.IGNORECASE
)
_heading_of_no_claim = lazy_pattern(
    r"\b(?:removed|deleted|deprecated|legacy|obsolete|history|changelog|planned|proposed|future|roadmap"
    r"|to ?do|next steps|before|old|naming|last task"
    r"|files (?:modified|changed|created))\b|删|废|旧|历史",
    re.IGNORECASE,
)
_NOT_IN_A_CHECKOUT = frozenset({"..", "...", "path", "node_modules", "dist", "build", "target", ".venv"})


class Reference(NamedTuple):
    kind: Kind
    text: str
    """As the note spells it."""
    line: int
    """In the note, from 0."""
    name: str
    """The path, script, program or note that it names."""
    detail: str = ""
    """The tool of a command; the number of a version."""
    is_firm: bool = False
    """A command that can only mean a script; a version that is a floor."""
    in_code: bool = False
    is_called_old: bool = False
    """Which says that it is gone, unless it was still there when that was written."""


def references_in(text: str, context: str | None = None, *, is_a_record: bool = False) -> Iterator[Reference]:
    """Leaves out what the note itself calls removed, planned or an example, and entries under a date.

    All of a record is about the past, so there a heading excuses nothing.
    """
    lines, headings = text.split("\n"), [(0, context or "")]
    fences = {number: fence for fence in fences_in(text) for number in range(fence.start, fence.end)}
    found, disclaimed, lead_in = list[Reference](), set[str](), ""
    for number, line in enumerate(lines):
        fence = fences.get(number)
        if fence and number not in fence.code:
            continue
        if not fence and (level := len(line) - len(line.lstrip("#"))):
            headings = [*(one for one in headings if one[0] < level), (level, line)]
        if not (line[:1].isspace() or MARKER.match(line)):
            lead_in = line
        is_past = _dated().search(lead_in[:120]) or any(
            _heading_of_no_claim().search(heading) for _, heading in headings
        )
        for at, reference in _in_line(line[:_LONGEST_LINE], number, in_code=bool(fence)):
            around = _words_around(line, at, reference)
            if (is_past and not is_a_record) or any(map(_no_claim().search, around)):
                disclaimed.add(reference.name)
            found.append(reference._replace(is_called_old=any(map(_on_its_way_out().search, around))))
    return (reference for reference in dict.fromkeys(found) if reference.name not in disclaimed)


def _words_around(line: str, at: int, reference: Reference) -> list[str]:
    """Its sentence before it and after it, with a backtick for each piece of code."""
    before = _clause_end().split(line[max(0, at - 200) : at])[-1]
    after = _clause_end().split(line[at + len(reference.text) :][:200])[0]
    if re.search(r"(?:\bto|→|->) [`'\"]?$", before) and re.search(r"\b(?:moved|renamed)\b", before):
        return []  # "Moved to X" claims X.
    if re.match(r"`? ?(?:→|->) ?`?[\w./-]*[._/]", after) and reference.kind != "command":
        return ["renamed"]
    after = re.split(r"\b(?:instead of|rather than)\b", after)[0]
    return [_code().sub("`", side) for side in (before.rstrip("`"), f"x {after.lstrip('`')}")]


def _in_line(line: str, number: int, *, in_code: bool) -> Iterator[tuple[int, Reference]]:
    is_import = in_code and re.search(r"\b(?:import|require|from)\b.*['\"]", line)
    for found in () if is_import else _path().finditer(line):
        if _is_a_path(path := found[1].rstrip(".")):
            yield (
                found.start(),
                Reference("path", path, number, path.removeprefix("./").rstrip("/"), in_code=in_code),
            )
    for found in _symbol().finditer(line):
        if is_compound(found[0]):
            yield found.start(), Reference("symbol", found[0], number, found[0], in_code=in_code)
    for found in _command().finditer(line):
        start, tool, name = found.start("tool"), found["tool"], found["name"].rstrip(".:")
        is_quoted = line[:start].count("`") % 2 == 1
        if in_code or is_quoted:
            text = line[start : found.start("name")] + name
            yield start, Reference("command", text, number, name, tool, bool(found["run"]), in_code)
    for found in _version().finditer(line):
        text = line[found.start() : found.end("number")]
        is_floor = bool(found["floor"] or found["plus"])
        yield (
            found.start(),
            Reference("version", text, number, found["name"].lower(), found["number"], is_floor),
        )
    for found in () if in_code else _wiki_link().finditer(line):
        if line[: found.start()].count("`") % 2 == 0:
            yield found.start(), Reference("link", found[0], number, found[1].strip())


def is_compound(name: str) -> bool:
    """In camelCase or snake_case, which no word of prose is."""
    return bool(_compound().search(name))


def has_file_ending(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2] in data_words("file_endings.txt") and (
        "." in name[1:] or not name.islower()
    )


def _is_a_path(text: str) -> bool:
    if "/" not in text and "." not in text:
        return False
    *folders, name = text.removeprefix("./").split("/")
    if text[0] in "@-" or not _NOT_IN_A_CHECKOUT.isdisjoint(folders):
        return False
    if not folders:
        return has_file_ending(name) and name.lower() not in data_words("names.txt")
    # A dot in the first part makes it a host or another file; "React/Next.js" is a pair of names.
    is_a_pair = folders[0].lower() in data_words("names.txt") and name.lower() in data_words("names.txt")
    return not is_a_pair and (
        "." not in folders[0][1:] or folders[0][0].isupper() or folders[0].endswith(".d")
    )
