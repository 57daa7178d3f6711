"""The rules of a nomic: their text, their history, and changes to them."""
