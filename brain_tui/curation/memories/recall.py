"""Ranked recall, recorded against the session."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from brain_tui.curation import sessions
from brain_tui.curation.core import Core, findings, holding, projects
from brain_tui.curation.memories import browsing
from brain_tui.curation.sessions import loaded
from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput, StoreError
from brain_tui.model.memory import Memory
from brain_tui.model.results import Hit
from brain_tui.model.vocabulary import DOMAINS, TIER_WEIGHTS
from brain_tui.search import filters, matching
from brain_tui.search.filters import Test
from brain_tui.search.query import Query, Words, parse_question
from brain_tui.search.ranking import Ranker
from brain_tui.store.table import doc_id_of
from brain_tui.text import quoting
from brain_tui.text.terms import terms, tokens

_VECTOR_SHARE, _VECTOR_FLOOR = 0.7, 0.25
_PROMPT_HITS, _PROMPT_CHARACTERS, _PROMPT_BUDGET = 3, 2_000, 2_000


def project_for(core: Core, project: str | None) -> str | None:
    return fields.project(project) or (projects.working_project(core) if core.caller.agent else None)


def question(core: Core, text: str) -> Query:
    with core.reading() as now:
        return parse_question(text, lambda part: part.terms and browsing.tests_for(core, part, now))


def recall(
    core: Core,
    text: str,
    limit: int = 10,
    project: str | None = None,
    domain: str | None = None,
    **narrow: str | None,
) -> list[Hit]:
    limit = fields.whole(1, 100_000, limit, "limit")
    query = question(core, text).narrowed(**narrow)
    if not query.words and not query.terms:
        raise InvalidInput("The query is empty. Give some words, or a term such as type:decision.")
    names_project = any(term.field == "project" and not term.negated for term in query.terms)
    project = fields.project(project) if names_project else project_for(core, project)
    domain = fields.choice(DOMAINS, domain, "domain") if domain else None
    if core.caller.session:
        with core.reading():
            sessions.current(core)  # An unknown one is an error whether or not anything matches.
    hits = core.index.using(partial(_rank, core, query, limit, project, domain))[0]
    _record_use(core, [hit.memory for hit in hits], project)
    return hits


def remind(core: Core, prompt: str) -> str:
    """A few memories that fit a prompt, or nothing."""
    hits = _fitting(core, prompt)
    lines = quoting.fitting(
        (quoting.fact_line(hit.memory, disputed=hit.disputed) for hit in hits), _PROMPT_BUDGET
    )
    _record_use(core, [hits[number].memory for number in lines], None)
    return "\n".join([quoting.OPENING, *lines.values()]) if lines else ""


def _fitting(core: Core, prompt: str) -> list[Hit]:
    """The hits for a prompt, read as prose. One shared word is chance, unless the prompt has few."""
    text = prompt[:_PROMPT_CHARACTERS]
    if not (wanted := set(terms(text))):
        return []
    query = Query((Words(text),))
    hits, ranker = core.index.using(partial(_rank, core, query, 10, project_for(core, None), None))
    needed = 1 if len(wanted) <= 3 else 2
    close = [hit for hit in hits if ranker and ranker.coverage(hit.memory) >= needed]
    if client := core.caller.agent:
        known = loaded.ClientStart(core, project_for(core, None), client)
        lacking = {memory.id for memory in known.lacking(hit.memory for hit in close)}
        close = [hit for hit in close if hit.memory.id in lacking]
    return [hit for hit in close if hit.score >= close[0].score / 2][:_PROMPT_HITS]


def _rank(
    core: Core, query: Query, limit: int, project: str | None, domain: str | None
) -> tuple[list[Hit], Ranker | None]:
    with core.reading() as now:
        tests = [*browsing.tests_for(core, query, now), *matching.exclusions(core.index, query)]
        tests += [projects.is_for_this_checkout(core)] if core.caller.agent else []
        if filters.only_live(query):
            tests.append(lambda memory: memory.is_live(now))

        def accept(memory: Memory) -> bool:
            ours = project is None or memory.project in (project, None)
            return ours and not memory.held and all(test(memory) for test in tests)

        ranker = None
        if tokens(query.text):
            ranker = Ranker(core.index, query.text, core.shared.synonyms)
            relevance = _relevance(core, ranker, query.text, max(limit * 3, 40), accept)
            scored = [(base * ranker.boost(memory, project, domain), memory) for base, memory in relevance]
        else:
            found = filter(accept, browsing.select(core, query))
            scored = [(memory.importance * TIER_WEIGHTS[memory.tier], memory) for memory in found]
        scored.sort(key=lambda pair: (pair[0], pair[1].importance, pair[1].created), reverse=True)
        best = holding.as_held(core, (memory for _, memory in scored[:limit]))
        hits = [
            Hit(memory.seen_at(now), round(score, 4), findings.is_disputed(core, memory, now))
            for (score, _), memory in zip(scored, best, strict=False)
        ]
    return hits, ranker


def _relevance(core: Core, ranker: Ranker, text: str, size: int, accept: Test) -> list[tuple[float, Memory]]:
    found = {memory.id: memory for memory in ranker.candidates(size, accept)}
    if not (vectors := core.vectors):
        return [(score, memory) for memory in found.values() if (score := ranker.relevance(memory))]
    vectors.update()
    asked = vectors.embed(text)
    found |= {memory.id: memory for memory in vectors.closest(asked, accept, size, _VECTOR_FLOOR)}
    by_words = [ranker.relevance(memory) for memory in found.values()]
    by_meaning = [max(float(vectors.of(doc_id_of(m.id), m.content) @ asked), 0.0) for m in found.values()]
    best_words, best_meaning = max(by_words, default=0) or 1, max(by_meaning, default=0) or 1
    return [
        # Squared, so that the spread is as wide as BM25's and the bonuses weigh the same in both modes.
        (
            10 * ((1 - _VECTOR_SHARE) * words / best_words + _VECTOR_SHARE * meaning / best_meaning) ** 2,
            memory,
        )
        for words, meaning, memory in zip(by_words, by_meaning, found.values(), strict=True)
    ]


def _record_use(core: Core, memories: list[Memory], project: str | None) -> None:
    if not memories:
        return
    # On a full disk or a read-only brain, the answer matters more than the count.
    with suppress(StoreError), core.operation("recall", undoable=False) as operation:
        now, session = core.now(), sessions.current(core, project)
        for memory in filter(None, (core.store.memories.get(hit.id) for hit in memories)):
            operation.ids.append(
                core.store.memories.put(memory.recalled_at(now, session.id if session else None)).id
            )
        if session:
            core.store.sessions.put(replace(session, recalled=session.recalled + len(memories), active=now))
