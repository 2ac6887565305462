"""A folder of notes as a container: each file is a memory."""
