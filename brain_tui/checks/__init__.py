"""The rules that test what agents' files say. Files and a codebase go in, and diagnostics come out."""
