import pytest

from brain_tui.sources.recognising import read_path
from brain_tui.sources.walking import Walker


def test_keys_survive_an_inserted_line_and_count_copies(load):
    before = [record.key for record in load("notes.md", "- same\n" * 600).units]
    after = [record.key for record in load("notes.md", "- new\n" + "- same\n" * 600).units]
    assert len(set(before)) == 600
    assert after[1:] == before


def test_a_repository_gives_its_agent_files_only(write, tmp_path):
    write("Shop/.git/HEAD", "ref")
    write("Shop/README.md", "- A feature")
    write("Shop/node_modules/x/CLAUDE.md", "- Someone else's")
    write("Shop/api/AGENTS.md", "- Use tabs\n\nSee @docs/more.md")
    write("Shop/.claude/rules/tests.md", "---\npaths: *.py\n---\n- Freeze the clock")
    bundles = read_path(tmp_path / "Shop")
    records = {record.fields["content"]: record for bundle in bundles for record in bundle.units}
    assert sorted(records) == ["Freeze the clock", "See @docs/more.md", "Use tabs"]
    stated = {"content": "Use tabs", "project": "shop", "scope": "api"}
    assert records["Use tabs"].fields.items() >= stated.items()
    assert any("docs/more.md" in warning for bundle in bundles for warning in bundle.warnings)
    assert records["Freeze the clock"].fields["scope"] == "*.py"
    assert records["Freeze the clock"].where.endswith("tests.md:4")


@pytest.mark.parametrize("pattern", ["rules/a?.md", "rules/**", "**/a[12].md"])
def test_each_kind_of_wildcard_finds_a_file(tmp_path, pattern):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/a1.md").write_text("- Round once.\n")
    assert list(Walker().glob(tmp_path, pattern)) == [tmp_path / "rules/a1.md"]
