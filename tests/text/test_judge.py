"""The judge's verdicts, by kind of case."""

import json
from itertools import combinations
from pathlib import Path

import pytest

from brain_tui.text import sentences
from brain_tui.text.judge import judge

CLEANUP = Path(__file__).parents[1] / "data" / "cleanup-30.jsonl"

CONFLICTS = [
    ("We chose PostgreSQL for the orders database", "Actually we went with Mongo for orders", "rival-choice"),
    ("Use pnpm", "Use npm", "rival-choice"),
    ("Auth: cookies", "Auth: JWT", "rival-choice"),
    ("use tabs", "never use tabs", "polarity"),
    ("Always run migrations before deploying.", "Never run migrations before deploying.", "polarity"),
    ("Friendly fire is on.", "Friendly fire is disabled.", "polarity"),
    ("The bucket is public.", "The bucket is private.", "antonyms"),
    ("Snapshots are mutable.", "Snapshots are immutable.", "antonyms"),
    ("Keep old branches.", "Delete old branches.", "antonyms"),
    ("We raised the limit.", "We lowered the limit.", "antonyms"),
    ("I prefer tabs over spaces.", "I prefer spaces over tabs.", "rejected-choice"),
    ("We use Jest.", "We replaced Jest with Vitest.", "rejected-choice"),
    ("The gateway polls the sensors.", "The sensors poll the gateway.", "swapped-roles"),
    ("Lint the code before you commit.", "Commit first, then lint the code.", "other-order"),
    ("Only admins can export reports.", "Any user can export reports.", "quantifier"),
    ("The core team owns payments.", "Payments are owned by the growth team.", "other-holder"),
    ("Calls are transcribed with Otter.", "Calls are transcribed with Descript.", "same-slot"),
    (
        "Die Daten dürfen das Labor verlassen.",
        "Die Daten dürfen das Labor nicht verlassen.",
        "foreign-polarity",
    ),
    ("El informe es público.", "El informe es privado.", "foreign-antonyms"),
    ("地图服务使用高德。", "地图服务使用百度。", "same-slot"),
    ("The gene is upregulated.", "The gene is downregulated.", "antonyms"),
]
DUPLICATES = [
    ("I prefer pnpm over npm.", "User prefers pnpm to npm."),
    ("I prefer tabs", "I like tabs"),
    ("I prefer tabs over spaces", "I like tabs more than spaces"),
    ("The user prefers dark mode", "User likes dark mode"),
    ("The interval is 120 seconds.", "The interval is 2 minutes."),
    ("Bitcode is turned off.", "Bitcode isn't enabled."),
    ("After a failover, flush the DNS cache.", "Flush the DNS cache after a failover."),
    ("Priya owns the funnel.", "The funnel is owned by Priya."),
    ("We sample traces because storage is expensive.", "We sample traces."),
]
CHANGED_VALUES = [
    ("The billing API listens on port 8080 in staging.", "The billing API listens on port 9090 in staging."),
    ("Auth middleware is in src/auth.ts", "Auth middleware moved to src/middleware/auth.ts"),
    ("Use Python 3.1", "Use Python 3.10"),
    ("Timeout: 30s", "Timeout: 60s"),
    ("The topic has 12 partitions.", "The topic has 48 partitions."),
    ("The cluster is on Kubernetes 1.29.", "The cluster was upgraded from Kubernetes 1.29 to 1.31."),
    ("The consumer group is named etl-main.", "The consumer group was renamed to etl-primary."),
]
NOTHING_RAISED = [
    ("The core team owns payments.", "The core team owns the on-call rota."),
    ("I prefer short commits.", "I prefer green tea."),
    ("port 8080 in staging", "port 443 in production"),
    ("Note 17 about the cache", "Note 18 about the cache"),
    ("Note 6 about topic 6", "Note 97 about topic 6"),
    ("log config alert deploy session", "deploy api session client alert"),
    ("Block inbound traffic.", "Block outbound traffic."),
    ("writer 2 fact 41", "writer 2 fact 42"),
    ("service-12 listens on port 80", "service-13 listens on port 80"),
    ("Migration 0042", "Migration 0057"),
    ("This is note 3", "This is note 4"),
    ("笔记 17 关于缓存", "笔记 18 关于缓存"),
    ("Never edit src/a.py", "Never edit src/b.py"),
    ("The firewall allows port 22", "The firewall allows port 443"),
    ("The crash happens on Android 12.", "The crash happens on Android 14."),
    ("The exporter supports glTF.", "The exporter supports FBX."),
    ("Debug logging is enabled in staging.", "Debug logging is disabled in production."),
    ("The export job is slow.", "The export job is idempotent."),
]
NEVER_MERGED = [
    ("Use tabs", "Use tabs in Makefiles"),
    ("Devices need the VPN.", "Managed devices need the VPN."),
    ("Deploy on Fridays.", "Deploy on Fridays, unless there is a freeze."),
    ("We use Redis.", "We use Redis. That is no longer true."),
    ("In staging, we reset the data nightly. Debug logging is on.", "Debug logging is on."),
    ("The build fails.", "The build fails with Node 18."),
    ("Tests need Docker.", "Tests need Docker or Podman."),
    ("My laptop runs Linux.", "Your laptop runs Linux."),
    ("Run ls -x first", "Run ls -X first"),
    ("Assert a < b here", "Assert a > b here"),
    ("The area is w * h", "The area is w - h"),
    ("Copy the file to the server.", "Copy the file from the server."),
    ("Use tabs in Go and spaces in Python.", "Use spaces in Go and tabs in Python."),
    ("If the cache is not warm, run the job.", "If the cache is warm, don't run the job."),
    ("Build. Then deploy. Then test.", "Build. Then test. Then deploy."),
    ("The cache is enabled.", "The cache was enabled."),
    ("The tests pass.", "The tests pass?"),
    ("Paid $40 for lunch.", "Paid $55 for lunch."),
    ("The job runs at 02:00.", "The job also runs at 14:00."),
    ("Das Timeout ist 30 Sekunden", "Das Timeout ist 60 Sekunden"),
    ("Palvelin kuuntelee portissa 8080", "Palvelin kuuntelee portissa 9090"),
    ("バックアップは毎晩実行する。", "毎晩バックアップを実行する。"),
]
NOTE = "The billing API is written in Go. It listens on port 8080. Request bodies are logged for audits."


@pytest.mark.parametrize(("old", "new", "rule"), CONFLICTS)
def test_conflicts(old: str, new: str, rule: str) -> None:
    found = judge(old, new)
    assert (found.verdict, found.rule) == ("conflict", rule)
    assert found.gist
    assert judge(new, old).verdict == "conflict"


@pytest.mark.parametrize(("old", "new"), DUPLICATES)
def test_duplicates_reach_the_skip_threshold(old: str, new: str) -> None:
    found = judge(old, new)
    assert found.verdict == "duplicate"
    assert found.similarity >= 0.90


@pytest.mark.parametrize(("old", "new"), CHANGED_VALUES)
def test_changed_values_reach_the_patch_threshold(old: str, new: str) -> None:
    found = judge(old, new)
    assert (found.verdict, found.changed_value) == ("update", True)
    assert found.similarity >= 0.75


@pytest.mark.parametrize(("old", "new"), NOTHING_RAISED)
@pytest.mark.parametrize("cosine", [None, 0.9])
def test_look_alikes_raise_nothing(old: str, new: str, cosine: float | None) -> None:
    for found in (judge(old, new, cosine=cosine), judge(new, old, cosine=cosine)):
        assert (found.verdict, found.close) == ("distinct", False)


@pytest.mark.parametrize(("old", "new"), NEVER_MERGED)
def test_a_different_claim_is_never_merged(old: str, new: str) -> None:
    for found in (judge(old, new, cosine=1.0), judge(new, old, cosine=1.0)):
        assert found.verdict in ("distinct", "conflict")


def test_a_conflict_names_its_two_sides() -> None:
    found = judge("Use pnpm", "Use npm")
    assert (found.reason, found.gist) == ('"pnpm" and "npm" are rival choices', "pnpm / npm")
    assert judge("Always squash commits.", "Never squash commits.").gist == "always / never"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Always squash.", "Never squash.", 'one says "always" and the other "never"'),
        ("Use tabs.", "Please don't use tabs.", """one says "don't use tabs" and the other the opposite"""),
        ("I prefer tabs over spaces.", "I like spaces more than tabs.", '"tabs" and "spaces" changed places'),
        ("Only staff can book labs.", "Anyone can book labs.", 'one says "only" and the other "anyone"'),
    ],
)
def test_a_reason_quotes_the_words_at_issue(old: str, new: str, reason: str) -> None:
    assert judge(old, new).reason == reason


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Refunds are not automatic.", "Refunds are manual."),
        ("Patient names must never appear in exports.", "Strip patient names from exports."),
        ("Les sauvegardes sont lancées chaque nuit.", "On lance les sauvegardes toutes les nuits."),
    ],
)
def test_a_rewording_is_queued_and_not_disputed(old: str, new: str) -> None:
    assert judge(old, new).close


@pytest.mark.parametrize(
    ("text", "is_patched"),
    [
        ("Orders over ${} ship free.", False),
        ("We give a discount on any order of at least {} items.", False),
        ("Coverage must be above {}%.", True),
    ],
)
def test_a_threshold_that_may_be_a_second_tier_is_queued(text: str, is_patched: bool) -> None:
    found = judge(text.format(50), text.format(90))
    assert (found.verdict == "update", found.changed_value) == (is_patched, True)


def test_added_detail_is_not_a_changed_value() -> None:
    found = judge("The login test is flaky.", "The login test is flaky because it races the banner.")
    assert (found.verdict, found.changed_value) == ("update", False)


def test_one_event_in_other_words_is_queued() -> None:
    found = judge("Q: which cache? A: Redis", "Summary: picked Redis for caching")
    assert (found.verdict, found.close) == ("distinct", True)


def test_one_contradicting_line_of_a_note_is_in_focus() -> None:
    found = judge(NOTE, NOTE.replace("are logged", "are never logged"))
    assert found.verdict == "conflict"
    assert found.focus == (
        "Request bodies are logged for audits.",
        "Request bodies are never logged for audits.",
    )


def test_a_short_text_never_replaces_a_long_note() -> None:
    found = judge(NOTE, "The billing API listens on port 9090.")
    assert found.verdict == "conflict"
    assert found.focus == ("It listens on port 8080.", "The billing API listens on port 9090.")
    assert judge(NOTE, NOTE.replace("8080", "9090")).verdict == "update"


def test_notes_about_different_things_may_differ_freely() -> None:
    found = judge(NOTE, NOTE.replace("billing", "search").replace("are logged", "are never logged"))
    assert (found.verdict, found.close) == ("distinct", False)


def test_a_vector_queues_and_links_but_never_merges() -> None:
    pair = (
        "Hotfixes ship immediately.",
        "Urgent patches do without the usual queue, and go straight to customers.",
    )
    assert not judge(*pair).close
    found = judge(*pair, cosine=0.99)
    assert (found.verdict, found.close) == ("distinct", True)
    assert 0.70 <= found.similarity < 0.90


def test_similarity_links_related_texts_only() -> None:
    assert (
        judge("Access tokens expire after 15 minutes.", "Refresh tokens expire after 7 days.").similarity
        >= 0.70
    )
    assert judge("Access tokens expire after 15 minutes.", "Releases go out on Tuesdays.").similarity < 0.3


def test_a_messy_store_raises_its_repeats_and_contradictions_and_nothing_else() -> None:
    rows = [json.loads(line) for line in CLEANUP.read_text(encoding="utf-8").splitlines()]
    for old, new in combinations(rows, 2):
        found, case = judge(old["content"], new["content"]), old["metadata"]["case"]
        if new["metadata"].get("contradicts") == case:
            assert found.verdict == "conflict" or found.changed_value, new
        elif new["metadata"].get("repeats") == case:
            assert found.verdict == "duplicate" or found.close, new
        else:
            assert (found.verdict, found.close) == ("distinct", False), (old, new)


def test_a_translation_is_queued_by_its_vector_and_never_merged():
    pair = "The firmware is flashed over SWD.", "Die Firmware wird über SWD geflasht."
    found = [judge(*pair, cosine=cosine) for cosine in (None, 0.3, 0.53, 0.99)]
    assert [(one.verdict, one.close) for one in found] == [("distinct", False)] * 2 + [("distinct", True)] * 2


@pytest.mark.parametrize(("port", "is_changed"), [("80", True), ("9090", True), ("8080", False)])
def test_a_number_within_a_longer_one_is_another_value(port, is_changed):
    (one,), (other,) = (sentences.sentences_of(f"The API listens on port {own}.") for own in (port, "8080"))
    assert sentences.changes_a_value(one, other) == is_changed
