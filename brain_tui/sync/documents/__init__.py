"""A document as a container: each passage is a memory, and the file is the truth."""
