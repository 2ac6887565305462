"""What holds for any input: equality, limits, and the figures on the model-labelled pairs."""

import json
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_tui.text.judge import judge, normalise

DATA = Path(__file__).parents[2] / "evaluation" / "data"
_WORDS = (
    "use not never only all pnpm npm tabs the is was from to with without over replaced moved by port "
    "80 90 5s before after then if unless because and or , . : ( ) ? "
    "src/a.py src/b.py owns team keep delete is called 不 缓存"
)
texts = st.text(max_size=40) | st.lists(st.sampled_from(_WORDS.split()), max_size=9).map(" ".join)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Use  `pnpm`.", "use pnpm"),
        ("Run it!\n", "RUN IT"),
        ("Don’t push", "don't push"),
        ("提交前必须运行 eslint。", "提交前必须运行ESLint"),
        ("caf\u00e9", "cafe\u0301"),
    ],
)
def test_equal_texts(first: str, second: str) -> None:
    assert normalise(first) == normalise(second)
    assert judge(first, second).similarity == 1.0


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("C++", "C#"),
        ("ls -x", "ls -X"),
        ("a<b", "a>b"),
        ("1.5", "15"),
        ("10 Mb", "10 MB"),
        ("date +%m", "date +%M"),
        ("git add .", "git add"),
        ("cd ..", "cd ."),
        ("東京", "大阪"),
        ("да", "нет"),
        ("👍", "👎"),
        ("...", "!!!"),
    ],
)
def test_different_texts_never_collapse(first: str, second: str) -> None:
    assert normalise(first) != normalise(second)
    assert judge(first, second).verdict in ("distinct", "conflict")


@settings(max_examples=300, deadline=None)
@given(texts, texts, st.floats(-1, 1))
def test_any_judgement_is_well_formed(old: str, new: str, cosine: float) -> None:
    found = judge(old, new, cosine=cosine)
    assert {"duplicate": 0.90, "update": 0.75}.get(found.verdict, 0.0) <= found.similarity <= 1.0
    assert found.reason
    assert len(found.gist) <= 28
    assert not found.close or found.verdict == "distinct"
    assert not found.focus or (found.focus[0] in old and found.focus[1] in new)
    assert found.verdict == judge(old, new).verdict


@pytest.mark.parametrize("piece", ["a", "1.", "not ", "cache tabs ", "(", "缓存", "Item {} uses tabs. "])
def test_a_huge_note_is_judged_in_linear_time(piece: str) -> None:
    note = "".join(piece.format(number) for number in range(2**18 // len(piece)))
    started = time.process_time()
    judge(note, f"Never mind. {note}")
    assert time.process_time() - started < 10


@pytest.mark.parametrize("name", ["pairs-dev.jsonl", "pairs-tune.jsonl"])
def test_the_tuning_pairs_do_not_regress(name: str) -> None:
    rows = [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]
    judged = [(row, judge(row["a"], row["b"])) for row in rows]
    merged = [(row, found) for row, found in judged if found.verdict in ("duplicate", "update")]
    assert [row for row, found in merged if row["label"] not in ("duplicate", found.verdict)] == []
    raised = [row["label"] for row, found in judged if found.verdict == "conflict"]
    assert raised.count("conflict") >= 0.75 * sum(row["label"] == "conflict" for row in rows)
    assert raised.count("conflict") >= 0.9 * len(raised)
