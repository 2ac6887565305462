"""Proofs: what a model is asked, reading its answer, watching the proofs, and sharing them in a file."""
