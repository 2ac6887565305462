"""Before Python 3.11.5, a possessive repeat of a group keeps what its last, failed round took.

`(?:ab?c)*+` matches "a" there. Write `(?>(?:ab?c)*)`. Atomic groups and possessive repeats of one character
are sound.
"""

import ast
import re
from pathlib import Path

import pytest

import brain_tui

PACKAGE = Path(brain_tui.__file__).parent


def strings_in(code):
    """What an f-string puts in may be a group, so it counts as one."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "()" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            yield node.value if isinstance(node.value, str) else node.value.decode("latin-1")


def repeats_a_group_possessively(source):
    bare = re.sub(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", "x", source)
    # At the start of a string, the repeat belongs to whatever it is joined to.
    return bool(re.search(r"(?:\)|^)(?:[*+?]|\{[\d,()]+\})\+", bare))


@pytest.mark.parametrize(
    ("code", "is_refused"),
    [
        *((f"r'(?:ab){repeat}+'", True) for repeat in ("*", "+", "?", "{2}", "{1,3}", "{,3}")),
        (r"rb'(a\\)*+'", True),
        ("rf'{NAME}++'", True),
        ("rf'(ab){{1,{most}}}+'", True),
        ("'(a' 'b)' '*+'", True),
        ("NAME + '*+'", True),
        (r"r'(?>(?:ab)*)a*+[ab]{2,}+\)++[)*+]'", False),
    ],
)
def test_the_check_knows_each_spelling(code, is_refused):
    assert any(map(repeats_a_group_possessively, strings_in(code))) == is_refused


def test_no_pattern_repeats_a_group_possessively():
    found = []
    for path in (*PACKAGE.rglob("*.py"), *PACKAGE.glob("text/data/**/*.txt")):
        name, text = path.relative_to(PACKAGE).as_posix(), path.read_text("utf-8")
        sources = strings_in(text) if path.suffix == ".py" else text.splitlines()
        found += [(name, source) for source in sources if repeats_a_group_possessively(source)]
    assert found == []
