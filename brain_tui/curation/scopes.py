"""Which keys a skill may read and write. What config does not declare is denied."""

from collections.abc import Iterable

from brain_tui.config import Scope
from brain_tui.curation.core import Core
from brain_tui.model.errors import NotAllowed
from brain_tui.model.fields import shown


def narrowed(core: Core, skill: str, read: Iterable[str] | None, write: Iterable[str] | None) -> Scope:
    """A caller can take keys away, and never add one."""
    limits = [core.config.scopes.get(skill, Scope()), *filter(None, [core.caller.scope])]

    def allowed(access: str, asked: Iterable[str] | None) -> frozenset[str]:
        keys = frozenset[str].intersection(*(getattr(limit, access) for limit in limits))
        return keys if asked is None else keys.intersection([asked] if isinstance(asked, str) else asked)

    return Scope(allowed("read", read), allowed("write", write))


def check(core: Core, key: str | None, access: str) -> None:
    caller = core.caller
    if caller.scope is not None and key not in (allowed := getattr(caller.scope, access)):
        what = f"the key {shown(key)}" if key else "without a key"
        keys = ", ".join(sorted(allowed)) or "none"
        raise NotAllowed(f"The skill {caller.skill} may not {access} {what}. Allowed: {keys}.")
