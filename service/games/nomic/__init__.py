"""A nomic: the table does the clerical work, and leaves meaning to the members."""
