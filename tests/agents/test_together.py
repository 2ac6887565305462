import asyncio

from brain_tui import Brain
from brain_tui.tui.app import BrainApp
from tests.agents.servers import answer, client_of

EACH = 20


async def listed(app, pilot, wanted):
    """The ids in the UI's table, once it has caught up."""
    for _ in range(600):
        ids = {memory.id for memory in app.screen.query_one("#memories").items}
        if ids == wanted:
            break
        await pilot.pause(0.05)
    return ids


def test_two_servers_and_the_ui_share_one_brain(brain):
    first = brain.remember("Invoices are numbered per country.").memory_id

    async def agent(name):
        async with client_of(name) as client:
            # A project each, so that nothing merges and every write must be found again.
            calls = (
                answer(client, "remember", content="We chose PostgreSQL.", project=f"{name}-{number}")
                for number in range(EACH)
            )
            results = await asyncio.gather(*calls)
            assert (await answer(client, "forget", id=first))["proposed"] == [first]
            return {result["memory_id"] for result in results}

    async def person(agents):
        ids = set()
        while not agents.done() and len(ids) < 100:
            ids.add(brain.remember("Releases go out on Tuesdays.", project=f"own-{len(ids)}").memory_id)
            await asyncio.sleep(0.1)
        return ids

    async def work():
        app = BrainApp(brain)
        async with app.run_test(size=(120, 40)) as pilot:
            agents = asyncio.gather(agent("claude-code"), agent("codex-mcp-client"))
            own = await person(agents)
            claude, codex = await agents
            everything = {first} | own | claude | codex
            assert await listed(app, pilot, everything) == everything
            return claude, codex

    claude, codex = asyncio.run(work())
    assert len(claude) == len(codex) == EACH
    with Brain.open() as again:
        assert {memory.id for memory in again.list("author:claude-code")} == claude
        assert {memory.id for memory in again.list("author:codex")} == codex
        assert again.show(first).state == "active"
