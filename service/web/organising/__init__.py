"""The pages on which people keep track of their tables."""
