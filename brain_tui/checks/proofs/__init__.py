"""Testing proofs against a checkout, with no model."""
