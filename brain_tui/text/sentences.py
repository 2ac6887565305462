"""The sentences of a note's prose, and how near two of them are."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, pairwise

from brain_tui.markdown.blocks import MARKER, Block, blocks_of
from brain_tui.model.caching import cached_property
from brain_tui.text.terms import terms

_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\s\d\.)\s+(?=[A-Z*`\"(])|(?<=[。！？])")
_WORD = re.compile(r"\w+(?:[./-]\w+)*|[^\w\s`*.,:;()\"'—–-]")
_NAME = re.compile(r"`([^`]+)`|(?<=[^\s.:] )([A-Z]\w+)|(\w*(?:\d|[a-z][A-Z]|_|[./]\w)[\w./]*)")
_LEANS = re.compile(
    r"(?:it|its|they|this|that|these|those|if|when|otherwise|then|also|but|and|or|see)\b", re.IGNORECASE
)
_ASIDE = re.compile(
    r"\[\[|\]\(|\b(?:if|unless|except)\b|^(?:returns?|example|that is)\b"
    r"|\bthis\b(?! (?:repo|project|code|team|app|package|service|machine))",
    re.IGNORECASE,
)
_POLARITY = frozenset(terms("always never"))
_LONGEST = 400


class Sentence:
    def __init__(self, text: str, row: int, heading: str) -> None:
        self.text, self.row, self.heading = text, row, heading
        self.terms = frozenset(terms(text)) - _POLARITY

    @cached_property
    def bare(self) -> str:
        return " ".join(self.text.replace("**", "").split())

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.bare.lower())

    @cached_property
    def names(self) -> frozenset[str]:
        """The sentence's code spans, numbers and capitalised words."""
        return frozenset(
            "".join(found).lower().rstrip(".")
            for found in _NAME.findall(self.bare)
            if not "".join(found).isupper() or found[0]
        )

    @property
    def is_a_statement(self) -> bool:
        """Whether the sentence is no lead-in, question, link or conditional rule, and names its subject."""
        return not (self.bare.endswith((":", "?")) or _ASIDE.search(self.bare))

    @property
    def stands_alone(self) -> bool:
        """Whether the sentence is complete, and does not depend on the one before it."""
        return self.bare.endswith((".", "!", "。")) and not leans(self.bare)


def leans(text: str) -> bool:
    """Whether a text opens with a word that points at what stands before it."""
    return bool(_LEANS.match(text))


@lru_cache(maxsize=16_384)
def sentences_of(text: str) -> tuple[Sentence, ...]:
    """A text's sentences as written, without list markers. Code blocks, tables and headings hold none."""
    found = []
    for start, end, heading in _paragraphs(text):
        at = start
        for part in _END.split(text[start:end]):
            at = text.index(part := part.strip(), at)
            if len(part) <= _LONGEST and (sentence := Sentence(part, text.count("\n", 0, at), heading)).terms:
                found.append(sentence)
            at += len(part)
    return tuple(found)


def _paragraphs(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each paragraph starts and ends, and its heading or lead-in. A bold label starts a new one."""
    lines = text.split("\n")
    offsets, heading, lead_in = [0, *accumulate(len(line) + 1 for line in lines)], "", ""
    is_bare = len(lines) == 1 and text[:1].isalpha()  # Most are, and need no parser.
    for block in [Block("paragraph", 0, 1)] if is_bare else blocks_of(text):
        if block.kind == "heading":
            heading, lead_in = lines[block.start].strip("# ").lower(), ""
        elif block.kind == "paragraph":
            starts = [
                at
                for at in range(block.start, block.end)
                if at == block.start or lines[at].lstrip().startswith("**")
            ]
            for start, end in pairwise([*starts, block.end]):
                marker = MARKER.match(lines[start])
                yield (
                    offsets[start] + (marker.end() if marker else 0),
                    offsets[end] - 1,
                    (marker and lead_in) or heading,
                )
            if not block.depth:
                last = lines[block.end - 1].strip().lower()
                lead_in = last if last.rstrip("*").endswith(":") else ""


def shared(one: Sentence, other: Sentence) -> float:
    return 2 * len(one.terms & other.terms) / (len(one.terms) + len(other.terms))


def changes_a_value(one: Sentence, other: Sentence) -> bool:
    """Whether two statements each have a name or a number that the other lacks."""
    own = ([name for name in a.names if not _has(b, name)] for a, b in ((one, other), (other, one)))
    return all(own) and one.is_a_statement and other.is_a_statement


def _has(sentence: Sentence, name: str) -> bool:
    """Whether a sentence has a name, perhaps within a longer one. 8080 does not have 80."""
    return bool(re.search(rf"(?<!\d){re.escape(name)}(?!\d)", sentence.bare.lower()))


def one_change(old: str, new: str) -> tuple[str, str] | None:
    """The old and new words, if `new` is the same line with a value, name or count changed."""
    before, after = (_WORD.findall(re.sub(r"\[ \]", "☐", text)) for text in (old, new))
    if min(len(before), len(after)) < 4 or max(len(before), len(after)) > 120:
        return None
    first_words, second_words = ([word.lower() for word in side] for side in (before, after))
    if sum(map(set(second_words).__contains__, first_words)) < 0.6 * len(before):
        return None
    matcher = SequenceMatcher(None, first_words, second_words, autojunk=False)
    changes = [change for change in matcher.get_opcodes() if change[0] in ("replace", "delete")]
    kept = sum(block.size for block in matcher.get_matching_blocks())
    if not changes or len(changes) > 2 or kept < 0.6 * len(before) or kept < 0.45 * len(after):
        return None
    _, start, end, first, last = changes[0]
    # A short line that opens with another word is about another thing.
    if (
        start < 2
        and kept < 8
        and before[start][0].isalnum()
        and (start == 0 or before[0].lower() in ("the", "a", "our"))
    ):
        return None
    return " ".join(before[start:end][:6]), " ".join(after[first:last][:6])
