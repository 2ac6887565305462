"""Guessing the type and tier of a passage or note from its shape, its headings and its file's name."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from brain_tui.markdown.context import SEPARATOR, forbids
from brain_tui.model.vocabulary import CLAUDE_TYPES, TYPE_DEFAULTS, MemoryType, Tier
from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.terms import data_words

_SUBJECTS: dict[MemoryType, str] = {
    "gotcha": r"gotcha|pitfall|known (?:issue|problem|bug|limit)|troubleshoot|quirk|caveat|\btrap|incident"
    r"|common (?:issue|mistake|problem|error)s|workaround|debugging|footgun",
    "decision": r"decision|\badr\b|rationale",
    "discovery": r"learnings$|findings|lessons learn|insights",
    "pattern": r"convention|\bstyle|guideline|\brules?\b|practices|workflow|commands?\b|checklist"
    r"|polic(?:y|ies)|standards|principles|how to|^(?:to|when|before|after|adding|creating|writing|running)\b"
    r"|naming|\bgates?\b|task completion|contributing|pull request|commit|\busage|guidance|procedure"
    r"|(?<!next )\bsteps|instructions$|preferences|quick start|getting started"
    r"|规范|规则|命令|規約|ルール|コマンド",
    "topology": r"(?<!data )structure|layout|director(?:y|ies)|folders|entry points|topology|locations"
    r"|(?:key|source|important|main) (?:files|paths)|目录|構成|構造",
}
"""What a heading or a note's name says its text is."""
_subject = lazy_pattern("|".join(f"(?P<{name}>{words})" for name, words in _SUBJECTS.items()))
_FILE = r"(?:[\w.@~<>{}*\[\]-]{0,80}/[\w./@<>{}*\[\]-]{0,200}|\.?[\w-]{1,80}\.[a-z]{1,5}\b(?![(.]))"
_NO_FILE = r"(?!(?:and/or|i/o|ci/cd)\b|/\w+/\w|@|\w+\.js\b(?!`))"
_opens_with_a_path = lazy_pattern(rf"(?m)^[^\w@]{{0,6}}?{_NO_FILE}{_FILE}(?![\w ]{{0,40}}`\w)")
_points_at_a_path = lazy_pattern(
    rf"^[^.`\n]{{1,50}}(?::|→| -| —)\W{{1,5}}{_FILE}(?:`|\]|$)"
    rf"|^[^.\n]{{1,90}}\b(?:lives?|resides?|located|found|defined|kept|is|are) (?:in|under|at) \W\W?{_FILE}"
)
_tree = lazy_pattern(r"[├└]──? ?[\w.]+(?:/|\.\w)")
_command = lazy_pattern(
    r"(?m)(?:`|^\$? ?)(?:(?:[a-z_]+=\S+ ){0,3}(?:npm|npx|pnpm|yarn|bunx?|deno|make|just|mise|task|cargo|go|uv"
    r"|poetry|pip|python3?|bundle|rake|mix|mvn|gradle|dotnet|swift|composer|php|docker|git|gh|cmake|ruff"
    r"|bash) [-a-z.]|pytest\b|\./[\w/-]+|bin/\w+ )|```(?:ba|z)?sh"
)
_label = lazy_pattern(
    r"^(?:\W{0,3}\[[ x]\]|\*\*[^*\n]{1,60}(?:\*\*:|:\*\*|\*\* [-—])|[^\W\d][\w /&-]{1,24}:"
    r"|\W{0,3}(?:when(?:ever)?|before|after|if|for|at)\b[^,:\n]{1,100}[,:])\W*"
)
_ban = lazy_pattern(r"\W*(?:you (?:must |should )?)?(?:never|do not|don't)\b|\W*(?:禁止|不要|严禁)")
_duty = lazy_pattern(r"\b(?:must|should|mandatory|make sure)\b|必须|こと$")
_binding = lazy_pattern(
    r"(?m)\b(?:MUST|NEVER|ALWAYS|DO NOT|CRITICAL|IMPORTANT|MANDATORY|REQUIRED)\b"
    r"|必须|禁止|不要|严禁|不得|必ず"
    r"|(?i:(?:^|[.:;!—*>|-] ?)[^\w\n]{0,4}(?:never|always|do not|don['’]t|avoid)\b|\bmust\b"
    r"|\byou (?:should|need)\b|\bbefore (?:\w+ ){0,2}(?:commit|push|finish|submit|merg|complet|open))"
)
_taste = lazy_pattern(r"\buser(?:'s)? (?:prefer|like|want)|\bi (?:prefer|like)\b|^\W*prefer\b")
_found = lazy_pattern(r"\W*(?:finding|lesson|insight|discovered|turns out)\b")
_warning = lazy_pattern(r"\W*(?:warning|gotcha|caution|beware|watch out|careful)\b")
_under_way = lazy_pattern(
    r"active ?context|current (?:focus|work\b|state|status|sprint|phase|task|priorit)|next steps?|roadmap"
    r"|\btodos?\b|in progress|\bplanned|\bplan$|backlog|\bwip\b|^(?:status|state|progress)$"
    r"|(?:project|implementation|development) (?:status|state)\b|tech(?:nical)? debt|upcoming|\bas of 20"
    r"|open (?:questions|items|issues)|future (?:work|enh|impr)|what's (?:next|left)|\bpending|handoff"
    r"|^(?:phase|week|sprint|milestone) \d+\b|\bdeferred|^remaining|blockers"
    r"|(?:build|repo) (?:status|state|order)"
    r"|計画|予定|進捗|ロードマップ|计划|待办|进度"
)
_past = lazy_pattern(
    r"journal|work ?log|changelog|history$|recent (?:changes|work|updates|fixes)|retrospective|incident"
    r"|post.?mortem|session (?:notes|summary|log|\d)|\bcompleted\b|(?:^|\W)20\d\d[-_ ]?\d\d[-_ ]?\d\d"
    r"|最近|履歴|実績|历史|20\d\d年"
)
_finished = lazy_pattern(r"[(:—–✅-] ?(?:completed?|done|shipped|finished)\b|✅\W*$")
_to_do = lazy_pattern(
    r"\W*(?:todo|next|wip|current (?:version|phase|focus|status))\b\W*:"
    r"|\W*(?:currently|status as of)\b"
)
_done = lazy_pattern(
    r"\W*(?:\[x\]|(?:done|(?:last )?incident(?: history)?)\W*:"
    r"|(?:on |session )?20\d\d-\d\d-\d\d\W+\w)"
)
_first_words = lazy_pattern(r"[^\w`\[|]*([a-z]+) (?!-|is\b|are\b)(\S*)")
_no_verb = lazy_pattern(r"(?:in|on|for|at|when|if|as|with|once|while|\w+(?:[^s]s|ed|ing))$")
_OPENING, _NEAREST = 300, 2


class Guess(NamedTuple):
    type: MemoryType
    tier: Tier


def guessed(fields: Mapping[str, Any], note_name: str | None) -> dict[str, Any]:
    """The type and tier of a memory from a file that agents load, where the file does not state them."""
    label = (fields.get("metadata") or {}).get("source_type")
    if note_name is None:
        guess = of_passage(fields["content"], fields.get("context"))
    else:
        guess = of_note(fields["content"], note_name, fields.get("title") or "", label)
    is_stated = fields.get("type") not in (None, CLAUDE_TYPES.get(str(label)))
    kind: dict[str, Any] = {} if is_stated else {"type": guess.type, "is_type_guessed": True}
    if kind and label == "feedback":  # It weighs as a correction, however it is worded.
        kind["importance"] = fields.get("importance") or TYPE_DEFAULTS["correction"].importance
    return kind | {"tier": fields.get("tier") or guess.tier}


def of_passage(text: str, context: str | None) -> Guess:
    """A passage's type and tier. The first of several headings is left out: it is mostly the file's title."""
    parts = (context or "").lower().split(SEPARATOR)
    above, text = (parts[1:] or parts)[::-1], text.lower().replace("’", "'")
    if len(parts) == 1 and re.search(r"\.md\b|guidelines|instructions|guidance", parts[0]):
        above = []
    kind = "correction" if forbids(context) else _type_of(text, _subject_of(above[:_NEAREST]))
    return Guess(kind, _tier_of(text, above, kind))


def of_note(text: str, name: str, title: str, label: str | None) -> Guess:
    """A note's type and tier. `name` is the file's, and `label` the type that Claude Code gave it."""
    name = re.sub(r"\.\w+$|^(?:project|feedback|reference)[-_]", "", name).lower()
    text, title = (one.lower().replace("’", "'") for one in (text, title))
    names, opening = [re.sub(r"[-_]", " ", name), title], re.sub(r"\A#.*\s*", "", text)
    subject = _subject_of(names[:1] if label else names)
    if label == "user" or (label == "feedback" and _taste().search(text[: 2 * _OPENING])):
        return Guess("preference", "semantic")
    if label == "feedback":
        is_a_ban = re.search(r"\b(?:never|not|don't|no)\b", f"{names[1]} {opening[:_OPENING]}")
        return Guess("correction" if is_a_ban else "pattern", "semantic")
    kind = subject or ("topology" if len(_tree().findall(text[: 3 * _OPENING])) > 5 else "fact")
    return Guess(kind, _tier_of(opening, names[:1], kind) if subject != "pattern" else "semantic")


def _subject_of(names: list[str]) -> MemoryType | None:
    found = (match for name in names if (match := _subject().search(re.sub(r"^[\W\d]+", "", name))))
    return next((kind for match in found for kind in _SUBJECTS if match[kind]), None)


def _type_of(text: str, subject: MemoryType | None) -> MemoryType:
    opening = text[:_OPENING]
    said = _label().sub("", opening)
    if _ban().match(opening) or _ban().match(said):
        return "correction"
    if subject == "gotcha" or _warning().match(opening):
        return "gotcha"
    if _found().match(opening):
        return "discovery"
    if _tree().search(text):
        return "topology"
    if _is_an_order(opening) or _is_an_order(said) or _command().search(opening[:80]):
        return "pattern"
    rows, paths = text.count("\n") + 1, len(_opens_with_a_path().findall(text))
    if _opens_with_a_path().match(opening) or _points_at_a_path().match(opening) or 2 * paths > rows:
        return "topology"
    if _duty().search(said) or (("```" in text or "|" in text) and _command().search(text)):
        return "pattern"
    return subject if subject in ("pattern", "decision") else "fact"


def _is_an_order(text: str) -> bool:
    if not (found := _first_words().match(text)):
        return False
    has_an_object = found[2] in ("a", "an", "the") and not _no_verb().match(found[1])
    return found[1] in data_words("imperatives.txt") or has_an_object


def _tier_of(text: str, names: list[str], kind: MemoryType) -> Tier:
    """The tier of a text under its headings. An order holds under any heading; a checklist is no plan."""
    if _done().match(text):
        return "episodic"
    if _to_do().match(text):
        return "working"
    if kind == "correction" or (kind == "pattern" and _subject_of(names) == "pattern"):
        return "semantic"
    for name in (re.sub(r"^[\W\d]{1,4}(?=[a-z])", "", name).rstrip(":") for name in names):
        is_under_way = _under_way().search(name)
        if is_under_way and not _finished().search(name):
            return "semantic" if kind == "topology" else "working"
        if is_under_way or _past().search(name):
            return "semantic" if _is_an_order(text) or _duty().search(text[:_OPENING]) else "episodic"
    return "semantic"


def binds(text: str, context: str | None) -> bool:
    """Whether a passage forbids or requires something, so that an agent must have it before it acts."""
    prose = re.sub(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`", "", text)
    return forbids(context) or bool(_binding().search(prose))
