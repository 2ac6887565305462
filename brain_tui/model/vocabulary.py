"""The closed sets of words that fields may hold, their defaults, and the limits."""

from typing import Literal, NamedTuple, get_args

MAX_MEMORY_BYTES = 256 * 1024
MAX_FILE_BYTES = 256 * 1024 * 1024
MAX_NESTING = 32
MAX_TTL_DAYS = 36_500
TITLE_LENGTH = 80
WORKING_TTL_DAYS = 3
REDACTED = "[REDACTED]"
PRIVATE = "private text"
"""The kind of secret that `<private>` tags make of a text."""


MemoryType = Literal[
    "correction", "decision", "preference", "pattern", "gotcha", "topology", "discovery", "fact"
]
Tier = Literal["working", "episodic", "semantic"]
Loads = Literal["always", "paths", "demand", "never"]
Status = Literal["candidate", "reviewed", "approved", "rejected"]
State = Literal["active", "expired", "superseded", "archived", "trashed"]
KindName = Literal["conflict", "secret", "duplicate", "junk", "expired", "stale", "lesson", "candidate"]
Verdict = Literal[
    "old",
    "new",
    "both",
    "merge",
    "dismiss",
    "approve",
    "reject",
    "promote",
    "archive",
    "redact",
    "fix",
    "cut",
]
Verb = Literal["approve", "check", "reject", "forget", "archive", "restore", "promote", "demote"]
Outcome = Literal["new", "patched", "skipped", "conflict"]


class TypeDefaults(NamedTuple):
    importance: int
    confidence: float
    ttl_days: int | None = None


TYPE_DEFAULTS: dict[MemoryType, TypeDefaults] = {
    "correction": TypeDefaults(8, 1.0),
    "decision": TypeDefaults(7, 0.9),
    "preference": TypeDefaults(6, 0.8),
    "pattern": TypeDefaults(6, 0.7),
    "gotcha": TypeDefaults(5, 0.7, 30),
    "topology": TypeDefaults(5, 0.7),
    "discovery": TypeDefaults(4, 0.5, 14),
    "fact": TypeDefaults(5, 0.6),
}
TYPES = tuple(TYPE_DEFAULTS)
TYPE_ALIASES = {"procedural": "pattern"}
CLAUDE_TYPES = {
    "feedback": "correction",
    "user": "preference",
    "project": "decision",
    "reference": "topology",
}
"""The nearest type to each of Claude Code's four."""
TIERS: tuple[Tier, ...] = get_args(Tier)
TIER_WEIGHTS = {"semantic": 1.3, "episodic": 1.0, "working": 0.8}
LOADS: tuple[Loads, ...] = get_args(Loads)
STATUSES: tuple[Status, ...] = get_args(Status)
STATES: tuple[State, ...] = get_args(State)
KIND_NAMES: tuple[KindName, ...] = get_args(KindName)
RULES = {
    "dead-path": "A path or link led somewhere when it was written, and does not now.",
    "dead-name": "The code had a symbol, flag, variable or key when it was named, and has lost it.",
    "moved-name": "A name is no longer in the file that its line puts it in.",
    "dead-command": "A script, target or recipe is no longer defined.",
    "changed-value": "The code has another version, port, limit or default now.",
    "dropped-tool": "A dependency or package manager is no longer in use.",
    "wrong-count": "A number of files or lines was right, and is not now.",
    "incomplete-list": "A list had all that a folder held, and the folder has more now.",
    "wrong-line": "The code that a line number pointed at stands elsewhere now.",
    "disproved": "A model has found code that contradicts a claim.",
    "proof-lost": "The code that a model cited for a claim has changed.",
    "never-loads": "No client gives this text to an agent.",
    "hidden-text": "Invisible characters carry text that a person does not see.",
    "secret": "A text holds a credential.",
    "old-record": "A journal or a finished plan names what is gone.",
    "time-bound": "An old text speaks of today.",
    "conflict": "Two texts disagree.",
    "returned-text": "A section that was moved out of a session's start has come back.",
    "twin-drift": "Two clients' files are mostly the same, but have come to differ.",
    "duplicate": "An agent gets the same text twice.",
    "junk": "A text is what was left of one task.",
    "repeated-failure": "A command fails for the same reason in session after session.",
    "repeated-request": "You ask for the same thing in session after session.",
    "skipped-step": "Sessions commit their edits without a step that a passage asks for.",
}
"""What each rule reports."""
METHODS = ("manual", "session-capture", "llm-synthesis", "deterministic-parse", "llm-vision", "unknown")
CATEGORIES = ("engineering", "product", "system")
DOMAINS = (
    "software_engineering",
    "product_strategy",
    "business_operations",
    "research",
    "personal_productivity",
)
SUBTYPES: dict[str, tuple[str, ...]] = {
    "fact": (
        "codebase_map",
        "architecture_decision",
        "infra_topology",
        "access_pattern",
        "operational_procedure",
        "domain_rule",
        "product_decision",
        "product_requirement",
        "user_workflow",
        "roadmap_item",
        "success_metric",
        "market_insight",
        "troubleshooting_gotcha",
        "preference",
        "person_profile",
        "ownership_note",
        "working_agreement",
        "activity_event",
    ),
    "summary": ("session_index", "episode", "workstream"),
    "distilled": ("convention",),
    "relation": (),
}
KINDS = tuple(SUBTYPES)
IMPORTANCE_WORDS = {"low": 2, "medium": 5, "high": 8}
IDENTITIES = ("ai", "user")
RUN_KINDS = ("outcome", "failure")
ORDERS = ("file", "newest", "oldest", "importance", "recalls", "type")
LINK_TYPES = ("related", "supports", "contradicts", "supersedes", "depends-on")
AGES = {
    "this week": "age:<7d",
    "this month": "age:>=7d age:<30d",
    "1 to 3 months": "age:>=30d age:<90d",
    "older": "age:>=90d",
}
"""The age groups of Health, and the query that lists each."""


def first_tier(importance: int) -> Tier:
    if importance >= 7:
        return "semantic"
    return "working" if importance <= 3 else "episodic"


CLIENTS = ("claude-code", "codex", "gemini", "cursor")
"""The clients that can be connected."""
OF_WHOLE_FILES = ("twins", "returned")
"""The variants of review item that are about whole files, and that a rewrite of those settles."""
