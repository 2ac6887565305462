"""Pure functions over text: terms, types, tags, secrets, and the judge of a pair."""
