"""The terminal UI. It holds no rules: it shows what `Brain` says, and asks `Brain` for every change."""
