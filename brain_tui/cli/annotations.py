"""An audit as SARIF 2.1.0, or as the workflow commands that annotate a pull request on GitHub."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from brain_tui import __version__
from brain_tui.model.ids import digest
from brain_tui.model.records import Diagnostic, Place
from brain_tui.model.review import Audit, ReviewItem
from brain_tui.model.vocabulary import RULES
from brain_tui.text.literal import one_line

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


class Annotation(NamedTuple):
    path: str
    line: int
    message: str


def notes_on(item: ReviewItem) -> list[Annotation]:
    """An item's annotations: one for each wrong line, or one at the first text if it is about whole texts."""
    if item.evidence and item.variant != "log":
        return [Annotation(one.path or "", one.line or 1, _with_fix(one)) for one in item.evidence]
    first = item.places[0] if item.places else Place("", None, None, "")
    return [Annotation(first.path or "", first.line or 1, item.reason)]


def _with_fix(one: Diagnostic) -> str:
    if not one.said_by:
        return one.sentence + (f"; write `{one.fix}`" if one.fix else "")
    cited = ", ".join(dict.fromkeys(f"{its.path}:{its.line}" for its in one.proofs if its.line))
    return (
        one.sentence.rstrip(".")
        + (f" ({cited})" if cited else "")
        + (f"; write “{one.fix}”" if one.fix else "")
    )


def _inside(path: str, top: str) -> str | None:
    return Path(path).relative_to(top).as_posix() if Path(path).is_relative_to(top) else None


def sarif(audit: Audit, items: list[ReviewItem]) -> dict[str, Any]:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in RULES.items()]
    warnings = [{"level": "warning", "message": _message(text)} for text in audit.warnings]
    run = {
        "tool": {"driver": {"name": "brain-tui", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {"SRCROOT": {"uri": Path(audit.path).as_uri().rstrip("/") + "/"}},
        "invocations": [{"executionSuccessful": audit.is_complete, "toolExecutionNotifications": warnings}],
        "results": [result for item in items for result in _results(item, audit.path)],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _message(text: str) -> dict[str, str]:
    """A SARIF message, with braces and square brackets escaped so that they are no placeholders or links."""
    escaped = {"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"}
    return {"text": one_line(text).translate(str.maketrans(escaped))}


def _results(item: ReviewItem, top: str) -> Iterator[dict[str, Any]]:
    """An item's SARIF results, one for each line, since a viewer marks only a result's first location."""
    seen: list[str] = []
    for path, line, message in notes_on(item):
        name = _inside(path or top, top)
        file = (
            {"uri": quote(name), "uriBaseId": "SRCROOT"} if name else {"uri": Path(path).absolute().as_uri()}
        )
        seen.append(file["uri"])
        yield {
            "ruleId": item.rule,
            "level": "note" if item.hunch else "warning",
            "message": _message(message),
            "locations": [{"physicalLocation": {"artifactLocation": file, "region": {"startLine": line}}}],
            "partialFingerprints": {"brain/v1": digest(f"{item.id} {seen[-1]} {seen.count(seen[-1])}")},
        }


def github(audit: Audit, items: list[ReviewItem]) -> Iterator[str]:
    for item in items:
        for path, line, message in notes_on(item):
            name = _inside(path or audit.path, audit.path) or path
            name = _escaped(name).replace(":", "%3A").replace(",", "%2C")
            level = "notice" if item.hunch else "warning"
            yield f"::{level} file={name},line={line},title={item.rule}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
