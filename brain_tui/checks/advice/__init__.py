"""Advice that makes a session start with less: what a client loads and a tree in, rewritten files out."""
