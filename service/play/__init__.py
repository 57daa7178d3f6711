"""Lock tables, take their inbox rows, and commit."""
