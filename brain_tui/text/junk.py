"""Signs that a text is not worth keeping, or will not stay true. The rules prefer a miss to a false alarm."""

import re
from functools import cache

from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.terms import data_lines

_LONGEST_JUNK = 300
_OPEN_END = "*"
_OPEN_END_WORDS = 8

_clause_break = lazy_pattern(r"[.,!?;:…]+(?:\s+|$)|\n|\s[-–]\s|—")
_sentence_break = lazy_pattern(r"[.!?;](?:\s+|$)|\n")
_word = lazy_pattern(r"\w[\w']*")
_speaker = lazy_pattern(r"(?:user|assistant|human|ai): ")
_follow_up = lazy_pattern(r"(?:next(?: up| steps?)?|then|todo|remaining)\b|(?:no|0|\d+) \w+(?: \w+){0,3}$")
_exchange = lazy_pattern(
    r"(?is)\W{0,3}(?:user|human|me)\W{0,2}:.*?(?:\n|[.?!] )\W{0,3}(?:assistant|ai|claude|agent)\W{0,2}:"
)
_promoted_scrap = lazy_pattern(r"(?:candidate: |user: |assistant: |#|[^`]* && ).*\[score=[\d.]+ recalls=\d")
_lasting = lazy_pattern(
    r"\b(?:always|never|must|should|because|when(?:ever)?|if|unless|every|each|usually|often|by default"
    r"|don't|do not|means|causes?|requires?|takes|turns out|due to|instead)\b"
)

_WE = r"(?:i'm|i am|we're|we are|(?:the )?(?:user|agent|assistant) is)"
_NOW = r"(?:currently|still|now|right now|just)"
_BUSY = (
    r"(?:debugging|investigating|looking (?:into|at)|working on|trying to|fixing|refactoring|checking"
    r"|reading|reviewing|editing|troubleshooting|digging into|(?:re-?)?running (?:the )?(?:tests|build))"
)
_JOB = r"(?:tests?|suite|build|ci|pipeline|deploy|deployment|job|migration|script|install|download)"
_AT_PRESENT = r"(?:now|right now|at the moment|atm)"
_UNDER_WAY = r"(?:running|building|deploying|failing|passing|pending|in progress|red|green)"
# "Waiting for the lock slows every write" has a verb of its own, so it is a fact.
_NO_VERB = r"(?!.* (?:is|are|was|can|will|needs|helps|makes|blocks|slows|wastes|avoids|fixes|prevents) )"
_STATES = (
    (
        "It describes work in progress, not something that stays true.",
        lazy_pattern(
            rf"(?:(?:{_NOW},? )?{_WE} (?:{_NOW} )?|{_NOW},? {_NO_VERB})"
            rf"(?:{_BUSY}|about to|in the middle of)\b"
            rf"|(?:about to|in the middle of) {_NO_VERB}|{_BUSY}\b{_NO_VERB}.* {_AT_PRESENT}$"
        ),
    ),
    (
        "It is what was left of one task.",
        lazy_pattern(
            rf"(?:{_NOW} )?(?:debugging|reviewing|working on) (?:pr|issue|ticket|bug) #?\d+"
            r"(?:$|, (?:will|then))"
            r"|(?:phase|step|task|part) \d+\w? (?:is )?(?:done|completed?|finished)$"
            r"|(?:pushed|committed|merged) (?:as |commit |pr )?(?:#\d+|[0-9a-f]{7,40})(?: to \S+)?$"
            r"|(?:fixed|finished|pushed|committed) [\w ./-]{1,60} (?:today|just now|this morning)$"
        ),
    ),
    (
        "It is the report of one scheduled run.",
        lazy_pattern(
            r"heartbeat_ok$|\W*(?:cron|scheduled|nightly|daily)\b[\w :'\"`/\]-]{0,80}? "
            r"(?:ran|completed|finished|succeeded)(?: successfully| ok| with no \w+)?(?:$|[:,]| (?:at|in) \d)"
        ),
    ),
    (
        "It describes a wait that will soon be over.",
        lazy_pattern(rf"(?:{_WE} )?(?:{_NOW} )?waiting (?:for|on) {_NO_VERB}"),
    ),
    (
        "It reports a status that will soon change.",
        lazy_pattern(
            rf"(?:[\w-]+ ){{0,3}}{_JOB} (?:is|are) (?:(?:currently|still) {_UNDER_WAY}(?: {_AT_PRESENT})?"
            rf"|{_UNDER_WAY} {_AT_PRESENT}|running|in progress)$"
        ),
    ),
)

_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_PERIOD = r"(?:weekend|week|month|quarter|sprint|year)"
_RELATIVE = (
    rf"(?:today|tonight|tomorrow|this (?:morning|afternoon|evening)|(?:this|next) (?:{_PERIOD}|{_WEEKDAY}))"
)
_DATE = rf"(?:\d{{4}}-\d\d-\d\d|{_DAY} {_MONTH}(?: \d{{4}})?|{_MONTH}(?: {_DAY})?(?:,? \d{{4}})?|q[1-4])"
_deadline = lazy_pattern(
    rf"(?<![\w/.`-])(?:(?:until|till|through|by|due) (?:(?:the )?end of (?:the |this )?{_PERIOD}"
    rf"|{_RELATIVE}|(?P<weekday>{_WEEKDAY})|{_DATE})|(?<!the ){_RELATIVE}"
    r"|for (?:now|the time being)|until further notice|for the next (?:\w{1,6} )?(?:day|week|month)s?)"
    r"(?![\w/(]|[-.]\w)",
    re.IGNORECASE,
)
_recurring = lazy_pattern(rf"\b(?:every|each|always|never|weekly|{_WEEKDAY}s|{_WEEKDAY} (?:through|until))\b")


def chatter(text: str) -> str | None:
    """Why the text is only conversation, or None if any part of it might be worth keeping."""
    if _exchange().match(text[: 10 * _LONGEST_JUNK]) and not _lasting().search(text.lower()):
        return "It is a pasted exchange."
    if len(text) > _LONGEST_JUNK or "](" in text:
        return None
    text = text.lower().replace("’", "'").strip()
    if _promoted_scrap().match(text):
        return "It is a scrap of a transcript, promoted by its score."
    if speaker := _speaker().match(text):
        text = text[speaker.end() :]
    first = _word().search(text)
    if not first:
        return None if text.startswith("|-") else "It holds no words."  # That is part of a table.
    if first[0] not in _phrases():
        return None
    found: set[str] = set()
    for clause in _clause_break().split(text):
        reasons = _reasons(tuple(_word().findall(clause)))
        if reasons is None:
            return None
        found |= reasons
    return next((reason for reason in _reasons_in_order() if reason in found), None)


@cache
def _reasons_in_order() -> tuple[str, ...]:
    return tuple(line[2:] for line in data_lines("chatter.txt") if line.startswith("= "))


@cache
def _phrases() -> dict[str, list[tuple[tuple[str, ...], str]]]:
    """The stock phrases by their first word, longest first, each with its reason."""
    phrases: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    reason = ""
    for line in data_lines("chatter.txt"):
        if line.startswith("= "):
            reason = line[2:]
            continue
        for phrase in line.split(","):
            words = tuple(phrase.split())
            phrases.setdefault(words[0], []).append((words, reason))
    return {first: sorted(group, key=lambda entry: -len(entry[0])) for first, group in phrases.items()}


def _reasons(words: tuple[str, ...]) -> set[str] | None:
    """The reasons of the stock phrases that make up a clause; None if it says anything else."""
    found: set[str] = set()
    while words:
        for phrase, reason in _phrases().get(words[0], ()):
            if size := _covered(phrase, words):
                found.add(reason)
                words = words[size:]
                break
        else:
            return None
    return found


def _covered(phrase: tuple[str, ...], words: tuple[str, ...]) -> int:
    """How many of the first words the phrase accounts for."""
    if phrase[-1] != _OPEN_END:
        return len(phrase) if words[: len(phrase)] == phrase else 0
    size = len(phrase) - 1
    fits = words[:size] == phrase[:-1] and len(words) <= size + _OPEN_END_WORDS
    return len(words) if fits and not _lasting().search(" ".join(words[size:])) else 0


def passing_state(text: str) -> str | None:
    """Why the text only says what is going on at this moment, or None."""
    if len(text) > _LONGEST_JUNK:
        return None
    text = text.lower().replace("’", "'")
    reason = None
    for sentence in _sentence_break().split(text):
        if sentence := sentence.strip(" \t.…-*"):
            state = next((why for why, pattern in _STATES if pattern().match(sentence)), None)
            if not state and not chatter(sentence) and not (reason and _follow_up().match(sentence)):
                return None
            reason = reason or state
    return reason if reason and not _lasting().search(text) else None


def time_bound(text: str) -> str | None:
    """The first phrase that ties the text to a date that will pass, as it was written."""
    for found in _deadline().finditer(text):
        if found["weekday"]:
            # "Timesheets are due Friday each week" never goes out of date.
            before = _sentence_break().split(text[max(0, found.start() - 80) : found.start()])[-1]
            after = _sentence_break().split(text[found.end() : found.end() + 40])[0]
            if _recurring().search((before + found[0] + after).lower()):
                continue
        return found[0]
    return None
