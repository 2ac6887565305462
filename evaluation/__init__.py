"""Scores for the judge and the ranker. `make eval` runs it."""
