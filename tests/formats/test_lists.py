from hypothesis import given, settings
from hypothesis import strategies as st

from brain_tui.formats import lists, read

PAGE = """# Rules ##
Prose is not a memory.

- First
  goes on
  - nested

  ```sh
  - in the item's code
  ```
* Second, wrapped
without an indent
<!-- - hidden
- also hidden -->
```
- fenced
```
* * *
| - a | b |
-

Style
-----
1. Keep `<!--` in code <!-- but not this -->
2) Last\u2028line
"""


def test_items_with_their_lines_and_headings():
    assert lists.items(PAGE) == [
        (4, "First\ngoes on\n- nested\n\n```sh\n- in the item's code\n```", "Rules"),
        (11, "Second, wrapped\nwithout an indent", "Rules"),
        (24, "Keep `<!--` in code", "Style"),
        (25, "Last\u2028line", "Style"),
    ]


PIECES = [
    "- ",
    "* ",
    "1. ",
    "\n",
    "\n\n",
    "  ",
    "\t",
    "```",
    "~~~",
    "<!--",
    "-->",
    "#",
    "---",
    "|",
    "`",
    "word",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_ordered_items_and_spares_the_first(text):
    found = lists.items(f"- Sure\n\n# Next\n{text}")
    assert found[0] == (1, "Sure", None)
    assert [item.line for item in found] == sorted({item.line for item in found})
    assert all(item.text == item.text.strip() != "" for item in found)
    assert lists.items(text.replace("\n", "\r\n")) == lists.items(text)


def test_keys_survive_an_inserted_line_and_count_copies(load):
    before = [record.key for record in load("notes.md", "- same\n" * 600).records]
    after = [record.key for record in load("notes.md", "- new\n" + "- same\n" * 600).records]
    assert len(set(before)) == 600
    assert after[1:] == before


def test_a_repository_gives_its_agent_files_only(write, tmp_path):
    write("Shop/.git/HEAD", "ref")
    write("Shop/README.md", "- A feature")
    write("Shop/node_modules/x/CLAUDE.md", "- Someone else's")
    write("Shop/api/AGENTS.md", "- Use tabs\n\nSee @docs/more.md")
    write("Shop/.claude/rules/tests.md", "---\npaths: *.py\n---\n- Freeze the clock")
    first, second = read(tmp_path / "Shop")
    assert first.records[0].fields == {"content": "Use tabs", "project": "shop"}
    assert "docs/more.md" in first.warnings[0]
    assert second.records[0].fields["metadata"] == {"paths": "*.py"}
    assert second.records[0].where.endswith("tests.md:4")
