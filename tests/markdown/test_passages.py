import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_tui.markdown.context import forbids
from brain_tui.markdown.document import passages_of, plain_title

PAGE = """# Rules ## <!-- all of them -->
Prose is a memory too.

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

Run it so:
```
- fenced
```
* * *
| Service | Port |
|---|---|
| api | 7010 |

Style
-----
**Never:**
1. Keep `<!--` in code <!-- but not this -->
2) Last\u2028line
"""


def found(text):
    return [(passage.start + 1, passage.text, passage.context) for passage in passages_of(text)]


def test_passages_with_their_lines_and_context():
    assert found(PAGE) == [
        (2, "Prose is a memory too.", "Rules"),
        (4, "First\ngoes on\n- nested\n\n```sh\n- in the item's code\n```", "Rules"),
        (11, "Second, wrapped\nwithout an indent", "Rules"),
        (16, "Run it so:\n```\n- fenced\n```", "Rules"),
        (21, "| Service | Port |\n|---|---|\n| api | 7010 |", "Rules"),
        (28, "Keep `<!--` in code", "Rules › Style › Never:"),
        (29, "Last\u2028line", "Rules › Style › Never:"),
    ]


def test_a_pasted_list_is_a_list():
    assert [text for _, text, _ in found("• Use tabs\n• Sign commits\n")] == ["Use tabs", "Sign commits"]


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ("Never", True),
        ("Git › Do NOT do any of these:", True),
        ("Things to avoid", True),
        ("Never › Exceptions", False),
        ("Never edit by hand", False),
        ("Notes", False),
        (None, False),
    ],
)
def test_which_headings_forbid(context, expected):
    assert forbids(context) == expected


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("**Run** `make test` [first](docs/a.md)", "Run make test first"),
        ("# Deploys\n\nOn Tuesdays.", "Deploys"),
        ("```sh\nmake test\n```", "make test"),
        ("Keep __init__.py empty", "Keep __init__.py empty"),
    ],
)
def test_a_title_has_no_marks(text, title):
    assert plain_title(text) == title


PIECES = ["- ", "* ", "1. ", "\n", "\n\n", "  ", "\t", "```", "~~~", "# ", "---", "|", "`", ":", "> ", "word"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_ordered_passages_and_spares_the_first(text):
    passages = passages_of(f"- Sure\n\n# Next\n{text}")
    assert (passages[0].start, passages[0].text, passages[0].context) == (0, "Sure", None)
    assert all(one.end <= two.start for one, two in pairwise(passages))
    assert found(text.replace("\n", "\r\n")) == found(text)


@settings(max_examples=400)
@given(st.lists(st.sampled_from([piece for piece in PIECES if piece not in ("# ", "---")]), max_size=30))
def test_every_word_is_in_a_passage_or_its_context(pieces):
    text = "".join(f"w{at}x" if piece == "word" else piece for at, piece in enumerate(pieces)) + "\n- End\n"
    arrived = " ".join(f"{one.context} {one.text}" for one in passages_of(text))
    labels = re.findall(r"w\d+x", text)
    assert [word for word in labels if word not in arrived] == []
