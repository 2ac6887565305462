"""What keeps the docs, the screenshots and the wheel true. Each has a target in the Makefile."""
