from brain_tui.sources.memory_index import loaded_part


def test_an_index_whose_frontmatter_is_refused_counts_as_loaded_whole():
    text = "---\na: &x 1\nb: *x\n---\n- Use uv."
    assert loaded_part(text) == (text, None)
    assert loaded_part(text.replace("*x", "2")) == ("- Use uv.", None)
