"""Browse, prune and approve the memories of AI coding agents."""
