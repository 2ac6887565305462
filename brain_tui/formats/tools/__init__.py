"""One module for each tool's files, ours included."""
