"""The review queue: what waits for a person, and their verdicts."""
