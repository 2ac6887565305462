"""Spreadsheets, plain text, pasted JSON and standard input."""

import csv
import io
import json
from datetime import UTC, datetime

import pytest

from brain_tui import Brain, InvalidInput
from tests.helpers import run_brain

PNPM, PORT = "Use pnpm, not npm.", "The API listens on port 7010."


@pytest.fixture
def read(brain, tmp_path):
    """Imports a file, and gives its memories in order and the report."""

    def import_(name, text, **options):
        (path := tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        report = brain.import_(path, **options)
        return sorted(brain.list(), key=lambda memory: text_position(text, memory)), report

    return import_


def text_position(text, memory):
    return text.find(memory.content[:10]) if isinstance(text, str) else -len(memory.tags)


TABLE = f'content,type,tags,confidence\n"{PNPM}",preference,"js,tooling",0.8\n{PORT},fact,api,\n'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.csv", TABLE),
        ("M.CSV", "\ufeff" + TABLE.replace("\n", "\r\n")),
        ("m.csv", TABLE.encode("utf-16")),
        ("m.txt", f"```csv\n{TABLE}```"),
        ("m.csv", f"Notes\n,,,\n{TABLE}\n,,,\n{TABLE.splitlines()[0]}"),
        ("m.csv", f"sep=;\nText ;TYPE;Tags;Confidence\n{PNPM};Preference;js|tooling;0,8\n{PORT};fact;api"),
        (
            "m.tsv",
            f"type\tmemory\ttags\tconfidence\npreference\t{PNPM}\tjs; tooling\t.8\nfact\t{PORT}\tapi\t\t",
        ),
    ],
    ids=lambda value: "",
)
def test_a_row_is_a_memory_however_the_table_was_saved(read, name, text):
    (first, second), report = read(name, text)
    assert (first.content, first.type, first.tags, first.confidence) == (
        PNPM,
        "preference",
        ("js", "tooling"),
        0.8,
    )
    assert (second.content, second.tags, report.format, report.skipped) == (PORT, ("api",), "csv", [])


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "text",
    [
        "description,type\nUse pnpm,preference\nLogs go to Loki,fact\nAsk first,decision",
        "My notes\nsummary,kind,scope\nUse pnpm,bug fix,global\nLogs go to Loki,Note,project",
        "Logs go to Loki,fact,shop\nUse pnpm,preference,shop",
        "observation,日志在Loki\ntodo,使用pnpm",
        "Logs go to Loki,fact",
    ],
)
def test_a_row_of_data_is_never_taken_for_the_header(read, text, separator):
    with pytest.raises(InvalidInput, match="needs a header row"):
        read("m.csv", text.replace(",", separator))


@pytest.mark.parametrize(
    "text",
    [
        "fact,who said it\nLogs go to Loki,Ada",
        "Notes,2031\nnote,owner,Due day\nLogs go to Loki,Ada,Monday",
        "Exported,2031,Ada\ntext,type\nLogs go to Loki,fact",
        "text,kind,reach\nLogs go to Loki,fact,project",
        'note,owner\nLogs go to Loki,"Ada"',
    ],
)
def test_a_header_may_name_columns_that_we_do_not_know(read, text):
    assert [memory.content for memory in read("m.csv", text)[0]] == ["Logs go to Loki"]


def test_one_column_needs_no_quotes(read):
    assert [memory.content for memory in read("m.csv", f"content\n{PNPM}\n{PORT}\n")[0]] == [PNPM, PORT]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "needs a header row with a column named content"),
        ('content,type\nFine.,fact\n"Open,fact\nMore.,fact\n', "row from line 3 is not closed"),
        ("content,Content\na,b\n", "same name"),
        (f"content,type\n{PNPM},fact\n", "m.csv:2: It has more cells than the header"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(brain, read, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        read("m.csv", text)
    assert brain.list() == []


@pytest.mark.parametrize(
    "text", ["=1+1", "+1 for tabs", "- a\n- b", "@here", "'=quoted", '=A("x,y")', "it's"]
)
def test_no_exported_cell_is_a_formula_and_each_comes_back(brain, tmp_path, text):
    stored = brain.show(brain.remember(text, title="-title", project="=p", tags=["@a", "b"]).memory_id)
    brain.export(path := tmp_path / "out.csv")
    cells = [cell for row in csv.reader(io.StringIO(path.read_text("utf-8-sig"))) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert brain.import_(path).unchanged == 1
    with Brain.open(tmp_path / "other") as other:
        other.import_(path)
        for name in ("content", "title", "project", "tags", "type", "status", "created"):
            assert getattr(other.show(stored.id), name) == getattr(stored, name)


def test_a_md_file_gets_one_list_of_the_live_memories_and_other_endings_json(brain, tmp_path):
    for text in (PNPM, "Two steps:\n\n1. Build\n2. Ship"):
        brain.remember(text)
    brain.forget(brain.remember(PORT).memory_id)
    brain.export(path := tmp_path / "out.md")
    assert path.read_text() == f"- {PNPM}\n- Two steps:\n\n  1. Build\n  2. Ship\n"
    assert brain.export(tmp_path / "out.bak").format == "json"


WRAPPED = "Deploys go out on Tuesdays, once the nightly export has\nfinished. Ask first."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{PNPM}\n{PORT}\n", [PNPM, PORT]),
        (f"\ufeff\r\n{PNPM}\r\n\r\n\r\n{PORT}", [PNPM, PORT]),
        ("use tabs\nwrap at 100\n\nsign commits", ["use tabs", "wrap at 100", "sign commits"]),
        (f"{WRAPPED}\n\n{PORT}", [WRAPPED, PORT]),
        (f"{PNPM}\n\nRun this:\n```\nmake\n```", [PNPM, "Run this:\n```\nmake\n```"]),
        (f"• {PNPM}\n• {PORT}", [PNPM, PORT]),
        ("[x] marks a finished task.", ["[x] marks a finished task."]),
    ],
)
def test_a_line_or_a_paragraph_is_a_memory(read, text, expected):
    assert [memory.content for memory in read("m.txt", text)[0]] == expected


@pytest.mark.parametrize(
    "text",
    [
        "```\n[2026-03-02] - Prefers metric units.\n[unknown] - Has a dog.\n```\n",
        "Here:\n\n```text\n[2026-03-02] - Prefers metric units.\n[unknown] - Has a dog.\n```\nDone.",
        "1. [2026-03-02]. Prefers metric units.\n\n2. [Date unknown]. Has a dog.\n",
        "- [March 2, 2026] - Prefers metric units.\n- Has a dog.\n",
        "[2026-03-02]\xa0-\xa0Prefers metric units.\n[unknown]\xa0-\xa0Has a dog.\n",
    ],
)
def test_a_chat_assistants_list_keeps_its_dates(read, text):
    (first, second), report = read("m.txt", text)
    assert (first.content, first.created) == ("Prefers metric units.", datetime(2026, 3, 2, tzinfo=UTC))
    assert (second.content, bool(report.warnings)) == ("Has a dog.", "Done" in text)


def test_a_summary_under_bold_headings_is_a_memory_for_each(read):
    found, _ = read("summary.md", "**Work**\n\nRuns a bakery.\n\n**Top of mind**\n\nMoving to Astro.\n")
    assert [(one.context, one.content) for one in found] == [
        ("Work", "Runs a bakery."),
        ("Top of mind", "Moving to Astro."),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.json", json.dumps([PNPM, PORT])),
        ("m.json", json.dumps({"facts": [PNPM, {"text": PORT}]})),
        ("m.json", f"```json\n{json.dumps([{'content': PNPM}, {'content': PORT}])}\n```\n"),
        ("m.txt", f"Sure:\n~~~\n{json.dumps([PNPM, PORT], indent=2)}\n~~~"),
        ("m.jsonl", f"{json.dumps({'text': PNPM})}\n{json.dumps({'Text': PORT})}"),
    ],
)
def test_json_as_people_have_it(read, name, text):
    assert [memory.content for memory in read(name, text)[0]] == [PNPM, PORT]


@pytest.mark.parametrize("name", ["ts", "timestamp", "date", "created_at"])
def test_a_foreign_type_or_a_bad_value_costs_only_its_field(read, name):
    row = {"content": PORT, "type": "lesson", "importance": 77, "versions": [1], name: "2026-02-03T12:00:00Z"}
    (memory,), report = read("m.jsonl", json.dumps(row))
    assert (memory.created, memory.importance) == (datetime(2026, 2, 3, 12, tzinfo=UTC), 5)
    assert {
        "source_type": "lesson",
        "source_importance": 77,
        "versions": [1],
    }.items() <= memory.metadata.items()
    assert (len(report.warnings), report.skipped) == (3, [])


@pytest.mark.parametrize("text", [f"{PNPM}\n{PORT}", f"- {PNPM}\n- {PORT}", TABLE, json.dumps([PNPM, PORT])])
def test_a_stream_is_read_as_a_file_is_and_only_once(brain, text):
    assert [brain.import_(io.BytesIO(text.encode())).imported for _ in range(2)] == [2, 0]
    assert {(one.content, one.source) for one in brain.list()} == {
        (PNPM, "standard input"),
        (PORT, "standard input"),
    }


def test_a_dash_is_standard_input(brain):
    assert "Imported 2" in run_brain("import", "-", "--brain", brain.path, input=f"{PNPM}\n{PORT}").stdout
    assert "standard input: It is empty" in run_brain("import", "-", "--brain", brain.path, input="").stderr


def test_a_search_takes_no_spreadsheet_or_text_for_memories(brain, tmp_path):
    (folder := tmp_path / "shop").mkdir()
    for name, text in {
        "m.csv": TABLE,
        "m.txt": PNPM,
        "m.json": json.dumps([PNPM]),
        "AGENTS.md": PORT,
    }.items():
        (folder / name).write_text(text)
    assert brain.import_(folder).imported == 1


def test_a_secret_in_a_stream_is_redacted_and_names_no_file_to_clean(brain):
    report = brain.import_(io.BytesIO(b"Log in with password=Tr0ub4dor-x91 on staging."))
    assert "Tr0ub4dor" not in brain.list()[0].content and "redacted" in report.warnings[0]
    assert [item.kind for item in brain.review() if item.kind == "secret"] == []


@pytest.mark.parametrize(
    "last", ["Total,,13", ",TOTAL:,13", "Grand total,2 rows,", ",Total: 2 notes,", "Sum,,6.5"]
)
def test_a_total_row_is_no_memory(read, last):
    memories, report = read("a.csv", f'project,note,importance\nshop,"{PNPM}",6\nshop,{PORT},7\n{last}\n')
    assert [one.content for one in memories] == [PNPM, PORT] and not report.skipped


@pytest.mark.parametrize("text", ["Total is rounded to 2 places", "Count 3 retries as a failure"])
def test_a_text_that_starts_like_a_total_is_a_memory(read, text):
    assert [one.content for one in read("a.csv", f"note,importance\n{text},6\n")[0]] == [text]


@pytest.mark.parametrize(
    ("first", "second", "month"),
    [
        ("03/04/2024,", "25/04/2024,", 4),
        ("03/04/2024 10:30,", "4/25/2024,", 3),
        ("03-04-2024,", "05-04-2024,25-04-2024", 4),
        ("03/04/2024,", "05/04/2024,", None),
    ],
)
def test_one_date_settles_day_and_month_for_its_table(read, first, second, month):
    (memory, _), report = read("a.csv", f'note,created,updated\n"{PNPM}",{first}\n{PORT},{second}\n')
    if month:
        assert (memory.created.month, memory.created.day) == (month, 7 - month) and not report.warnings
    else:
        assert "day or month first" in report.warnings[0]


@pytest.mark.parametrize(("name", "opening"), [("a.tsv", '"id"\t"content"\t'), ("a.TXT", f"- {PNPM}\n")])
def test_an_export_is_what_its_ending_says(brain, tmp_path, name, opening):
    brain.remember(PNPM)
    brain.export(path := tmp_path / name)
    assert path.read_text(encoding="utf-8-sig").startswith(opening)
    with Brain.open(tmp_path / "other") as other:
        other.import_(path)
        assert [one.content for one in other.list()] == [PNPM]
