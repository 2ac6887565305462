"""What each tool does, for one client, in terms of `Brain`."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from brain_tui.agents.clients import open_session
from brain_tui.agents.mcp import catalog, limits
from brain_tui.brain import Brain
from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.plain import plain
from brain_tui.model.records import Session
from brain_tui.search.query import value_of

_ANY = 10**9


class Tools:
    """One client's tool calls, taken one at a time. There is a method for each name in `catalog.TOOLS`."""

    def __init__(self, brain: Brain, session: str | None = None) -> None:
        self._brain = brain
        self._opened = session
        """The session that the client asked for. With none, the core picks the one that its hook opened."""
        self._project: str | None = None
        """The current session's project, if it is not the working folder's."""

    def call(
        self, agent: str, name: str, arguments: Mapping[str, Any], window: str | None = None
    ) -> dict[str, Any]:
        """Check and run one tool call. `window` is the session id that the client sent with it."""
        given = catalog.checked(name, arguments)
        brain = self._brain.acting(agent=agent, session=None)
        session = self._own_session(brain) or (open_session(brain, window) if window else None)
        self._project = session.project if session and session.project != brain.working_project() else None
        answer = getattr(self, name)(brain.acting(session=session.id if session else None), **given)
        return limits.fitted(plain(answer), limits.room_for(agent))

    def _own_session(self, brain: Brain) -> Session | None:
        """The session that the client asked for, unless a hook or a person has since ended it."""
        with suppress(NotFound):
            session = brain.acting(session=self._opened).current_session() if self._opened else None
            if session and not session.ended:
                return session
        self._opened = None
        return None

    def remember(self, brain: Brain, content: str, **given: Any) -> object:
        if isinstance(given.get("relation"), str):
            raise InvalidInput("relation must be a list of three texts: [from, type, to].")
        if self._project and "project" not in fields.clean_fields({"scope": given.get("scope")}):
            given["project"] = given.get("project") or self._project
        # Some models fill in every argument, with "" for those that they do not mean.
        return brain.remember(content, **{name: value for name, value in given.items() if value != ""})

    def recall(self, brain: Brain, query: str, limit: object = 10, **given: Any) -> object:
        if not value_of(query, "project"):
            given["project"] = given.get("project") or self._project
        most = min(fields.whole(1, _ANY, limit, "limit"), catalog.MAX_RESULTS)
        return brain.recall_view(query, limit=most, **given)

    def show(self, brain: Brain, id: str, offset: object = 0) -> object:
        shape = brain.show_view(id)
        start = fields.whole(0, len(shape["content"]), offset, "offset")
        shape["content"], following = limits.page(shape["content"], start, limits.room_for(brain.agent))
        return shape | {"next_offset": following} if following else shape

    def forget(self, brain: Brain, id: str) -> object:
        return brain.forget(id)

    def session_start(self, brain: Brain, project: str | None = None, id: str | None = None) -> object:
        # Naming a project leaves the present session, which would otherwise be resumed.
        started = (brain.acting(session=None) if project else brain).session_start(project, id=id)
        self._opened = started.session.id
        return started

    def session_end(self, brain: Brain, summary: str | None = None, id: str | None = None) -> object:
        if not id and not self._opened:
            current = brain.current_session()
            if not current or current.agent != brain.agent:
                raise NotFound("You have no open session. Call session_start first, or give an id.")
        return {"session": brain.session_end(summary, id=id)}

    def runs(self, brain: Brain, action: str, as_skill: str | None = None, **given: Any) -> object:
        action = fields.choice(catalog.RUN_ACTIONS, action, "action")
        catalog.refuse_others(given, catalog.RUN_ACTIONS[action], f"The action {action}")
        runs = (brain.scoped_to(as_skill) if as_skill else brain).runs
        if action in ("record", "stats"):
            if not given.get("pipeline"):
                raise InvalidInput(f"The action {action} needs pipeline, which is text.")
            return runs.record(**given) if action == "record" else runs.stats(**given)
        limit = fields.whole(1, _ANY, given.pop("limit", catalog.MAX_RESULTS), "limit")
        found = runs.list(**given) if action == "list" else runs.conflicts()
        return {"records" if action == "list" else "conflicts": found[-limit:], "total": len(found)}
