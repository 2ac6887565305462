"""Remembering, finding, changing and purging memories."""
