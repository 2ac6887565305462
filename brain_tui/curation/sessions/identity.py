"""The two identity texts."""

from collections.abc import Mapping

from brain_tui.curation.core import Core
from brain_tui.curation.core.building import safe_text
from brain_tui.model import fields
from brain_tui.model.memory import Version
from brain_tui.model.records import Identity
from brain_tui.model.vocabulary import IDENTITIES


def _stored(core: Core, who: str) -> Identity:
    name = fields.choice(IDENTITIES, who, "identity")
    return core.store.identities.get(name) or Identity(name)


def show(core: Core) -> dict[str, str]:
    with core.reading():
        return {who: _stored(core, who).text for who in IDENTITIES}


def history(core: Core, who: str) -> list[Version]:
    with core.reading():
        return list(_stored(core, who).versions)


def change(core: Core, texts: Mapping[str, str]) -> dict[str, str]:
    core.require_person("change an identity")
    safe = {
        fields.choice(IDENTITIES, who, "identity"): safe_text(text, "An identity")
        for who, text in texts.items()
    }
    with core.operation("identity", "edit the identities") as operation:
        for who, text in safe.items():
            if (old := _stored(core, who)).text != text:
                core.store.identities.put(Identity(who, (*old.versions, Version(text, core.now(), "person"))))
                operation.ids.append(who)
    return show(core)
