"""Counts, health, consolidation and the briefing."""
