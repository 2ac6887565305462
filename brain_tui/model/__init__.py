"""The records of a brain, their vocabularies and errors. No I/O."""
