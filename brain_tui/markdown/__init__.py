"""What Markdown files have in common: frontmatter, an index and conflict markers."""
