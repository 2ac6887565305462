"""The rules of the product, by its own nouns. Each function takes the `Core` that it acts on."""
