"""The closed sets of words that fields may hold, their defaults, and the limits."""

from typing import NamedTuple

MAX_MEMORY_BYTES = 256 * 1024
MAX_FILE_BYTES = 256 * 1024 * 1024
MAX_NESTING = 32
MAX_TTL_DAYS = 36_500
TITLE_LENGTH = 80
WORKING_TTL_DAYS = 3


class TypeDefaults(NamedTuple):
    importance: int
    confidence: float
    ttl_days: int | None = None


TYPE_DEFAULTS = {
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
TIERS = ("working", "episodic", "semantic")
TIER_WEIGHTS = {"semantic": 1.3, "episodic": 1.0, "working": 0.8}
STATUSES = ("candidate", "reviewed", "approved", "rejected")
STATES = ("active", "expired", "superseded", "archived", "trashed")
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


def first_tier(importance: int) -> str:
    if importance >= 7:
        return "semantic"
    return "working" if importance <= 3 else "episodic"
