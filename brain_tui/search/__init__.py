"""The query language, the disposable index beside the store, and ranking."""
