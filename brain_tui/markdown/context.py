"""What a passage's headings and lead-in do to its meaning."""

import re
from collections.abc import Iterable
from functools import lru_cache

from brain_tui.model.memory import Memory

SEPARATOR = " › "
_FILLERS = re.compile(
    r"\b(?:things?|what|to|any|of|these|this|the|following|you|we|must|should|shall|may|rules?|list|ever"
    r"|please|strictly|absolutely|common|mistakes|pitfalls|patterns|practices|actions|important|critical"
    r"|claude|agents?|are|is|\d+)\b"
)
_FORBIDS = re.compile(
    r"(?:do )?(?:never|not|don'?t'?s?|avoid|forbidden|prohibited|banned|disallowed|not allowed|anti"
    r"|antipatterns|off limits)(?: do| use| avoid)?"
)
_ALLOWS = re.compile(r"(?:always|do|do'?s|instead|allowed|prefer|good|correct|exceptions?)(?: do| instead)?")
_NEGATIVE = re.compile(r"\W*(?:never|don['’]?t|do not|avoid|no)\b", re.IGNORECASE)
_BINDS = re.compile(r"[:：]$|n['’]t\b|\b(?:never|not?|avoid|only|unless|if)\b", re.IGNORECASE)
_LIMITS = re.compile(r"\b(?:only|if|when|unless)\b", re.IGNORECASE)


def joined(parts: Iterable[str | None]) -> str | None:
    return SEPARATOR.join(filter(None, parts)) or None


@lru_cache(maxsize=4096)
def forbids(context: str | None) -> bool:
    """Whether a context is a bare "Never". A heading like "Never edit by hand" forbids nothing below it."""
    for part in reversed((context or "").lower().replace("’", "'").split(SEPARATOR)):
        words = " ".join(re.findall(r"[a-z']+", _FILLERS.sub(" ", part)))
        if _FORBIDS.fullmatch(words) or _ALLOWS.fullmatch(words):
            return bool(_FORBIDS.fullmatch(words))
    return False


def may_stand_for(context: str | None, earlier: str | None) -> bool:
    """Whether two contexts differ at most in plain headings. Lead-ins and denials must be the same."""
    now, then = (one.split(SEPARATOR) if one else [] for one in (context, earlier))
    binds_alike = binding_parts(context) == binding_parts(earlier) and forbids(context) == forbids(earlier)
    return len(now) >= len(then) and binds_alike


def binding_parts(context: str | None) -> list[str]:
    """The lead-ins, denials and conditions, without which a passage would mean something else."""
    return [part for part in (context or "").split(SEPARATOR) if _BINDS.search(part) or forbids(part)]


def conditions(context: str | None) -> set[str]:
    """The parts that limit what stands under them, such as "Backend only"."""
    return set(filter(_LIMITS.search, (context or "").split(SEPARATOR)))


def claim_of(memory: Memory) -> str:
    """What a memory says, to be judged against others: "Commit `.env`" under "Never" is its opposite."""
    text = memory.content
    if not memory.context or not forbids(memory.context) or _NEGATIVE.match(text):
        return text
    return f"Never {text[0].lower() if text[1:2].islower() else text[0]}{text[1:]}"


def with_context(context: str | None, content: str) -> str:
    """One text for a place that has no room for a context."""
    if not context:
        return content
    label = context.rstrip(":：. ") + ":"
    return f"{label} {content}" if re.fullmatch(r"[^|>#\n][^\n]*", content) else f"{label}\n\n{content}"


def headline(context: str | None, title: str) -> str:
    """A title for a list of one line each, where a prohibition must not read as advice."""
    lead_in = (context or "").rpartition(SEPARATOR)[2]
    if lead_in.endswith(":") and _NEGATIVE.match(lead_in) and not forbids(context):
        return f"{lead_in} {title}"
    return f"Never: {title}" if forbids(context) and not _NEGATIVE.match(title) else title


def standing_alone(memory: Memory) -> Memory:
    """The memory for a note or another tool, which keep no context beside the text."""
    if not memory.context:
        return memory
    content = with_context(memory.context, memory.content)
    return memory.but(content=content, title=headline(memory.context, memory.title), context=None)
