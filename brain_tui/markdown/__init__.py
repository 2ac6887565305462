"""One parsed Markdown document, its frontmatter, and changing both without changing what else they say."""
