"""The one writer: lock tables, take their inbox rows, and commit."""
