"""Secrets that a memory or one of its versions holds."""

from collections.abc import Iterator

from brain_tui.curation.core import Core, findings
from brain_tui.curation.review.checks import Scanned
from brain_tui.model.records import Finding
from brain_tui.text.secrets import find_secrets


def find(core: Core, scanned: Scanned) -> Iterator[Finding]:
    for doc, memory in scanned.fresh.items():
        history = core.store.histories.at(doc)
        texts = [memory.content, *(version.content for version in (history.versions if history else ()))]
        if kinds := [kind for text in texts for kind, _ in find_secrets(text)]:
            yield findings.make("secret", [memory], f"It holds a secret ({kinds[0]})", scanned.now)
