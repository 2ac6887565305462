import re
import shlex
from pathlib import Path

import pytest

from brain_tui.tui.actions import GROUPS
from brain_tui.tui.keys import Keys
from scripts import reference
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, *names):
    pages = [page for page in PAGES if page.name in names]
    found = [
        re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL) for page in pages
    ]
    assert all(found)
    return [block for page in found for block in page]


@pytest.mark.picture
def test_the_generated_references_are_current():
    for path, text in reference.pages().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"


@pytest.mark.parametrize("code", blocks("python", "python.md"), ids=lambda code: "")
def test_python_examples_run(code):
    exec(code, {})
    assert Path("my-brain/snapshot.json").exists()


@pytest.mark.parametrize(
    "script", blocks("sh", "curating.md", "runs.md", "judging.md"), ids=lambda script: ""
)
def test_shell_examples_run(cli, script):
    for line in script.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        outcome = cli(*arguments)
        assert (program, outcome.code, outcome.err) == ("brain", 0, ""), line
        assert "Nothing" not in outcome.out, line


@pytest.mark.parametrize("toml", blocks("toml", "config.md", "runs.md"), ids=lambda toml: "")
def test_config_examples_hold_no_mistake(configured, toml):
    config = configured(toml).config
    assert config.problems + Keys(GROUPS, config.keys).problems == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings], name
