"""TinyDB on a locked, journalled storage. `docs/store.md` gives the format and its guarantees."""
