from datetime import timedelta

import pytest

from brain_tui import NotAllowed, NotFound
from tests.helpers import TOKEN, files_holding, items_of, texts, write_jsonl

OLD, MOVED = "The auth middleware lives in src/auth.py", "The auth middleware lives in src/web/auth.py"
ALWAYS, NEVER = "Always run migrations before deploying.", "Never run migrations before deploying."


def test_a_lead_in_is_dropped_only_where_a_statement_remains(brain):
    brain.remember("Remember: the cache is Redis")
    brain.remember("Don't forget the milk")
    assert texts(brain.list(order="oldest")) == ["the cache is Redis", "Don't forget the milk"]


def test_secrets_and_private_spans_reach_no_file(brain):
    result = brain.remember(
        f"Deploy with {TOKEN} from <private>the blue laptop</private> only",
        title=f"Use {TOKEN}",
        tags=[TOKEN],
        metadata={"note": TOKEN},
        relation=("ci", "uses", TOKEN),
    )
    brain.edit(result.memory_id, content=f"Deploy again with {TOKEN}", repo=TOKEN)
    brain.set_identity(user=f"Mine is {TOKEN}")
    brain.session_start("shop")
    brain.session_end(f"Rotated {TOKEN}")
    brain.rename_project("shop", TOKEN)
    brain.runs.record("ci", reason=TOKEN, data={"token": TOKEN})
    assert len(result.redacted) == 2 and "Redacted" in result.message
    assert files_holding(brain.path, TOKEN) == files_holding(brain.path, "blue laptop") == []


def test_tags_are_widened_by_synonyms(brain):
    tags = brain.show(brain.remember("The k8s ingress checks the jwt").memory_id).tags
    assert {"k8s", "kubernetes", "jwt", "json-web-token", "authentication"} <= set(tags)
    assert len(tags) <= 15


def test_a_restatement_reinforces_and_keeps_the_wording(brain):
    first = brain.remember("I prefer tabs over spaces")
    again = brain.remember("I prefer using tabs over spaces.")
    assert (again.action, again.memory_id, again.linked_count) == ("skipped", first.memory_id, 0)
    assert [memory.frequency for memory in brain.list()] == [2]
    assert texts(brain.history(first.memory_id)) == [
        "I prefer using tabs over spaces.",
        "I prefer tabs over spaces",
    ]


def test_equal_text_is_a_duplicate_whatever_its_type(brain):
    brain.remember("The cache is Redis", type="decision")
    assert brain.remember("the cache is redis.", type="gotcha").action == "skipped"


def test_a_moved_path_is_patched(brain):
    first, second = brain.remember(OLD), brain.remember(MOVED)
    assert (second.action, second.memory_id, second.patched_from) == ("patched", first.memory_id, OLD)
    assert texts(brain.history(first.memory_id)) == [OLD, MOVED]


def test_a_rival_choice_is_a_conflict_and_both_are_kept(brain):
    old = brain.remember("We chose PostgreSQL for the orders database")
    new = brain.remember("Actually we went with Mongo for orders")
    assert (new.action, new.conflict_with, new.conflicts) == ("conflict", old.memory_id, [old.memory_id])
    assert [item.memory_ids for item in brain.review()] == [(old.memory_id, new.memory_id)]
    assert len(brain.list("is:disputed")) == 2


def test_two_projects_never_meet_but_a_global_memory_meets_all(brain):
    assert [brain.remember(ALWAYS, project=name).action for name in "ab"] == ["new", "new"]
    assert brain.remember(NEVER, project="c").action == "new"
    assert len(brain.remember(NEVER).conflicts) == 2


def test_links_are_capped(configured):
    brain = configured("[thresholds]\nlink = 0.3")
    results = [
        brain.remember(f"The nightly backup of the {name} database is kept in cold storage")
        for name in ("orders", "users", "billing", "search", "audit", "media", "email", "stock")
    ]
    assert [result.action for result in results] == ["new"] * 8
    assert [result.linked_count for result in results] == [0, 1, 2, 3, 4, 5, 5, 5]
    assert all(len(result.linked_topics) == result.linked_count for result in results)


def test_supersedes_retires_the_old_one(brain):
    old = brain.remember(ALWAYS).memory_id
    new = brain.remember(NEVER, supersedes=old)
    assert (new.action, brain.show(old).state, brain.review()) == ("new", "superseded", [])
    assert [(link.type, link.memory.id) for link in brain.detail(new.memory_id).links] == [
        ("supersedes", old)
    ]


def test_typed_links_show_from_both_ends(brain):
    one, other = (brain.remember(text).memory_id for text in (OLD, ALWAYS))
    brain.relate(one, "Depends on", other)
    assert [(link.type, link.incoming) for link in brain.detail(other).links] == [("depends-on", True)]
    assert brain.unrelate(other, one).links == brain.show(one).links == ()


def test_a_link_is_removed_by_its_type_as_that_was_typed(brain):
    one, other = (brain.remember(text).memory_id for text in (OLD, ALWAYS))
    brain.relate(one, "Depends on", other)
    brain.relate(one, "explains", other)
    assert [link.type for link in brain.unrelate(one, other, "Depends on").links] == ["explains"]


def test_an_agent_cannot_take_over_a_relation(brain, bot):
    edge = ("Dana", "owns", "Billing")
    mine = brain.remember("Dana owns the billing service", relation=edge).memory_id
    bot.forget(bot.remember("Invoices go out on Mondays", relation=edge).memory_id)
    assert [(r.subject, r.object, r.memory_id) for r in brain.entity("dana").relations] == [
        ("dana", "billing", mine)
    ]


def test_who_enters_a_memory_decides_its_status_and_project(brain, bot):
    def entered(by, text, **given):
        memory = brain.show(by.remember(text, **given).memory_id)
        return memory.status, memory.method, memory.author, memory.project

    assert entered(brain, OLD) == ("approved", "manual", "person", None)
    assert entered(bot, ALWAYS) == ("candidate", "session-capture", "bot", "workspace")
    assert entered(bot, "The cache is Redis", scope="global")[3] is None
    brain.session_start("shop")
    assert entered(brain, "Invoices go out on Mondays")[3] == "shop"


@pytest.mark.parametrize(
    "attempt",
    [
        lambda bot, name: bot.remember(ALWAYS, status="approved"),
        lambda bot, name: bot.edit(name, status="reviewed"),
        lambda bot, name: bot.approve(name),
        lambda bot, name: bot.reject(name),
        lambda bot, name: bot.purge(name),
        lambda bot, name: bot.resolve(bot.review()[0], "approve"),
        lambda bot, name: bot.undo(),
        lambda bot, name: bot.clear("all"),
        lambda bot, name: bot.set_identity(user="Anyone"),
        lambda bot, name: bot.consolidate(apply=True),
    ],
)
def test_verdicts_are_for_people(brain, bot, attempt):
    name, before = bot.remember(OLD).memory_id, brain.revision()
    with pytest.raises(NotAllowed):
        attempt(bot, name)
    assert brain.revision() == before


@pytest.mark.parametrize("status", ["approved", "reviewed"])
@pytest.mark.parametrize(
    ("attempt", "accepted"),
    [
        (lambda bot, name: bot.remember(MOVED), [MOVED]),
        (lambda bot, name: bot.edit(name, content=MOVED), [MOVED]),
        (lambda bot, name: bot.remember(ALWAYS, supersedes=name), [ALWAYS]),
        (lambda bot, name: bot.forget(name), []),
    ],
)
def test_an_agent_only_proposes_changes_to_what_a_person_vouched_for(brain, bot, status, attempt, accepted):
    name = brain.remember(OLD, project="workspace", status=status).memory_id
    before = brain.list("is:any")
    attempt(bot, name)
    attempt(bot, name)
    (item,) = brain.review()
    assert (brain.list("is:any"), item.kind, item.memory_ids) == (before, "conflict", (name,))
    brain.resolve(item.id, "new")
    assert (texts(brain.list()), brain.review()) == (accepted, [])


def test_a_proposal_says_what_it_is_about_and_stays_declined(brain, bot):
    brain.remember("The billing API listens on port 8080 in staging.", project="workspace")
    changed = "The billing API listens on port 9090 in staging."
    assert bot.remember(changed).action == "conflict"
    (item,) = brain.review()
    assert item.gist == f"8080 / 9090 · {brain.list()[0].title}"
    brain.resolve(item, "old")
    assert (bot.remember(changed).action, brain.review()) == ("skipped", [])


@pytest.mark.parametrize(
    ("verb", "said"), [("reject", "rejected"), ("forget", "trashed"), ("purge", "purged")]
)
def test_refused_text_does_not_come_back_through_an_agent(brain, bot, tmp_path, verb, said):
    getattr(brain, verb)(bot.remember(OLD).memory_id)
    again = bot.remember(OLD)
    assert (again.action, again.reason) == ("skipped", f"a person {said} this text")
    other = bot.remember(ALWAYS).memory_id
    with pytest.raises(NotAllowed, match=said):
        bot.edit(other, content=OLD)
    assert bot.import_(write_jsonl(tmp_path / "m.jsonl", [OLD]), project="workspace").imported == 0
    assert texts(brain.list()) == [ALWAYS]
    assert brain.remember(OLD).action == "new"


def test_an_agent_cannot_read_a_rejected_memory(brain, bot):
    name = bot.remember(OLD).memory_id
    brain.reject(name)
    assert (
        bot.recall("auth is:any") == bot.list("status:rejected") == bot.briefing("workspace").memories == []
    )
    for read in (bot.show, bot.history, lambda name: bot.edit(name, importance=9)):
        with pytest.raises(NotFound):
            read(name)


def test_a_person_who_restates_a_candidate_approves_it(brain, bot):
    name = bot.remember(OLD).memory_id
    brain.remember(OLD, project="workspace")
    assert [(memory.id, memory.status) for memory in brain.list()] == [(name, "approved")]


def test_an_agent_reinforces_once_a_session(brain, bot):
    name = brain.remember(OLD).memory_id
    for session in ("one", "two"):
        bot.session_start(id=session)
        for _ in range(3):
            bot.remember(OLD)
        bot.session_end()
    assert brain.show(name).frequency == 3


def test_a_memory_expires_on_the_day_that_was_said_and_waits_in_the_queue(brain, bot, clock):
    result = brain.remember("Watch out for the proxy timeout")
    assert result.expires == brain.show(result.memory_id).created + timedelta(days=30)
    assert "expires on 2027-01-2" in result.message
    clock.advance(days=29)
    assert len(bot.recall("proxy")) == 1
    clock.advance(days=1)
    assert bot.recall("proxy") == brain.list() == []
    assert [memory.state for memory in brain.list("is:expired")] == ["expired"]
    assert [item.memory_ids for item in items_of(brain, "expired")] == [(result.memory_id,)]


@pytest.mark.parametrize("renew", [lambda b, name: b.remember(OLD), lambda b, name: b.approve(name)])
def test_reinforcement_and_approval_restart_the_ttl(brain, clock, renew):
    name = brain.remember(OLD, ttl_days=10).memory_id
    clock.advance(days=8)
    renew(brain, name)
    clock.advance(days=9)
    assert brain.show(name).state == "active"
    clock.advance(days=1)
    assert brain.show(name).state == "expired"


@pytest.mark.parametrize("promote", [lambda b, n: b.promote(n), lambda b, n: b.edit(n, tier="semantic")])
def test_promotion_to_semantic_clears_the_ttl(brain, promote):
    name = brain.remember(OLD, ttl_days=10).memory_id
    promote(brain, name)
    assert (brain.show(name).tier, brain.show(name).ttl_days) == ("semantic", None)


def test_restating_revives_the_expired_and_the_archived(brain, bot, clock):
    ids = [bot.remember(OLD, ttl_days=1).memory_id, bot.remember(ALWAYS).memory_id]
    brain.archive(ids[1])
    clock.advance(days=2)
    assert [bot.remember(text).memory_id for text in (OLD, ALWAYS)] == ids
    assert len(brain.list()) == 2
