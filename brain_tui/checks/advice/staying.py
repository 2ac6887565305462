"""Which passages of a section stay when the rest of it is moved. What reads as one whole is not torn."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from brain_tui.markdown.document import Frame, Passage
from brain_tui.text import structure

_A_RULEBOOK = re.compile(
    r"(?im)command|\brules?\b|security|safety|guideline|convention|standard|practice|workflow|polic|verif|gotcha"
    r"|pitfall|important|critical|essential|pattern|principle|invariant|constraint|routing|decision|locked"
    r"|\bstack\b|aliases|layering|^when "
    r"|\b(?:reglas?|règles?|regel[ns]?|regras?|kural\w*|правил\w*)\b"
    r"|ガイドライン|ルール|方針|重要|规范|规则"
)
AN_INVENTORY = re.compile(
    r"(?i)architectur|structure|layout|\bmodels\b|\bfiles\b|reference|\bapi\b|endpoints|schema|inventory"
    r"|components|modules|packages|roadmap|\btodos?\b|history|changelog|topology|variables|flags|dependencies"
    r"|examples?\b|\bdebt\b|glossary|catalog|features|configuration|integrations|アーキテクチャ|架构"
)
_FOR_ANY_TASK = re.compile(
    r"(?i)\bbefore (?:\w+ ){0,2}(?:commit|push|finish|submit|merg|complet)"
    r"|\b(?:every|each|any) (?:task|session|commit)"
    r"|\b(?:never|not|n['’]t) (?:\w+ ){0,2}(?:commit|push|force|merge|deploy|publish|release)\b|--no-verify"
    r"|\bno exceptions\b"
)
_FOR_EVERY_CHANGE = re.compile(r"(?i)\b(?:every|each) (?:[\w/-]+ )?(?:PR|pull request|change)\b")
_A_RULE_IN_PASSING = re.compile(
    r"(?i)\b(?:never|should|do not|don['’]t|instead of|rule|guardrail|mandatory|when to \w+)\b"
)
_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`|^\|[^\n]*", re.MULTILINE)
_A_FIGURE, _A_MAP = re.compile(r"```|\|\s*:?--"), re.compile(r"[├└]─|\|\s*:?--")
_COMMANDS = re.compile(r"```(?:(?:ba|z)?sh|shell|console)\b")
_A_BAN = re.compile(r"(?i)\b(?:never|do not|don['’]t|avoid)\b")
_AN_ENTRY = re.compile(r"\W*(?:`|\[|http)|[^:\n]{0,60}:\W*https?://")
_ONLY_A_LINK = re.compile(r"\W*\[[^\]]*\]\(\S+\)|[^:\n]{0,60}:\W*https?://\S+")
_LONG_FIGURE, _LONG_LIST, _SHORT_ENTRY = 10, 6, 220
_Test = Callable[[Passage], bool]


def is_general(passage: Passage) -> bool:
    """Whether it binds an agent whatever it works on."""
    binds = structure.binds(passage.text, passage.context)
    return bool((binds and _FOR_ANY_TASK.search(passage.text)) or _FOR_EVERY_CHANGE.search(passage.text))


def forbids(passage: Passage) -> bool:
    return is_general(passage) or (_binds(passage) and bool(_A_BAN.search(passage.text)))


def has_commands(passage: Passage) -> bool:
    return bool(_COMMANDS.search(passage.text))


def around(passages: Sequence[Passage], stays: _Test) -> list[Passage]:
    """The passages that pass a test, with all under the same heading but the rest of a long list."""
    found: list[Passage] = []
    for part in (part for part in _parts(passages) if any(map(stays, part))):
        loose = _long_lists(part, stays)
        found += (one for one in part if stays(one) or one not in loose)
    return found


def beside_reference(passages: Sequence[Passage]) -> list[Passage]:
    """All but what an agent only looks up: descriptions with no rule among them, and long listings."""
    found: list[Passage] = []
    whole: set[tuple[Frame, ...]] = set()
    for part in _parts(passages):
        headings, staying = _headings(part[0]), _staying_of(part)
        found += staying
        # A rule that opens a section is spelled out in its subsections.
        if any(map(_binds, part)) and not AN_INVENTORY.search(headings[-1].text):
            whole.add(headings)
        # Below the first level, subsections are as alike as the items of a list.
        if staying and len(headings) > 2:
            whole.add(headings[:-1])
    stays = [one for one in passages if one in found or any(_belongs_to(one, own) for own in whole)]
    # The paragraph that opens a section introduces the subsections that stay.
    opening = [
        one for one in passages[:1] if _is_prose(one) and len(_headings(one)) == 1 and one not in stays
    ]
    return opening + stays if any(len(_headings(one)) > 1 for one in stays) else stays


def is_history(passages: Sequence[Passage]) -> bool:
    return 2 * sum(map(_is_history, passages)) > len(passages)


def _is_prose(passage: Passage) -> bool:
    return not (passage.marker or passage.text.endswith(":") or _A_FIGURE.search(passage.text))


def _staying_of(part: Sequence[Passage]) -> list[Passage]:
    """What stays of the passages under one heading, when reference text is moved."""
    titles = "\n".join(frame.text for frame in _headings(part[0]))
    if all(_ONLY_A_LINK.fullmatch(one.text) for one in part):
        return []
    if not any(map(_binds, part)) and all(map(_is_history, part)):
        return []
    if _A_RULEBOOK.search(titles):
        return list(part)
    is_an_inventory = AN_INVENTORY.search(titles)
    listed = sum(len(one.text) for one in part if _is_listed(one))
    if not any(map(_directs, part)) and (is_an_inventory or 2 * listed >= sum(len(one.text) for one in part)):
        return []
    # Beside a rule, a sample shows how to keep it.
    has_samples = is_an_inventory and not any(map(_binds, part))
    with_orders = {one.list for one in part if _directs(one) and not is_general(one)}
    listings = _long_lists(part, lambda one: not _is_listed(one))
    entries = [one for one in listings if one.list not in with_orders]
    figures = [one for one in part if _is_a_long_figure(one) and (has_samples or _A_MAP.search(one.text))]
    return [one for one in part if _binds(one) or one not in (*entries, *figures)]


def _binds(passage: Passage) -> bool:
    return structure.binds(passage.text, passage.context) or bool(_FOR_EVERY_CHANGE.search(passage.text))


def _directs(passage: Passage) -> bool:
    """Whether it tells an agent what to do, and is no description or long sample."""
    if _binds(passage) or _A_RULEBOOK.search(" ".join(one.text for one in passage.frames if not one.level)):
        return True
    if _ONLY_A_LINK.fullmatch(passage.text) or _is_a_long_figure(passage):
        return False
    kind = _guess(passage).type
    is_a_rule = kind not in ("fact", "topology", "decision", "discovery")
    return is_a_rule or bool(_A_RULE_IN_PASSING.search(_CODE.sub("", passage.text)))


def _guess(passage: Passage) -> structure.Guess:
    """A passage's type and tier. Its section's heading would be taken for a file's title, and left out."""
    return structure.of_passage(passage.text, f"title › {passage.context}")


def _is_history(passage: Passage) -> bool:
    return _guess(passage).tier == "episodic"


def _is_listed(passage: Passage) -> bool:
    is_an_entry = passage.marker and len(passage.text) <= _SHORT_ENTRY and _AN_ENTRY.match(passage.text)
    return bool(is_an_entry or _A_FIGURE.search(passage.text))


def _is_a_long_figure(passage: Passage) -> bool:
    """Whether it is a long tree, table or sample. A block of commands is none."""
    is_long = passage.text.count("\n") >= _LONG_FIGURE and not passage.marker
    return bool(is_long and _A_FIGURE.search(passage.text)) and not has_commands(passage)


def _long_lists(part: Sequence[Passage], is_odd: _Test) -> list[Passage]:
    """The items of the long lists that have few odd ones. Steps depend on each other, so they are none."""
    items = [one for one in part if one.marker and not one.is_step]
    sizes, odd = Counter(one.list for one in items), Counter(one.list for one in filter(is_odd, items))
    return [one for one in items if sizes[one.list] >= max(_LONG_LIST, 5 * odd[one.list])]


def _belongs_to(passage: Passage, headings: tuple[Frame, ...]) -> bool:
    """Whether it stands in a subsection under these headings, or leads into one."""
    own = _headings(passage)
    return own[: len(headings)] == headings and (own != headings or passage.text.endswith(":"))


def _parts(passages: Sequence[Passage]) -> list[list[Passage]]:
    """The passages under each heading, without those of its subsections."""
    found = defaultdict(list)
    for passage in passages:
        found[_headings(passage)].append(passage)
    return list(found.values())


def _headings(passage: Passage) -> tuple[Frame, ...]:
    return tuple(frame for frame in passage.frames if frame.level)
