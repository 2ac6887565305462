"""Secrets that a memory or one of its versions holds."""

from collections.abc import Iterator

from brain_tui.curation.core import findings
from brain_tui.curation.review.checks import Scanned
from brain_tui.model.records import Finding
from brain_tui.text.secrets import find_secrets


def find(scanned: Scanned) -> Iterator[Finding]:
    for memory in scanned.fresh:
        texts = [memory.content, *(version.content for version in scanned.versions_of(memory))]
        if kinds := [kind for text in texts for kind, _ in find_secrets(text)]:
            yield findings.make("secret", [memory], f"It holds a secret ({kinds[0]})", scanned.now)
