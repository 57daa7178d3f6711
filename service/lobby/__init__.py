"""Create a table, gather its players, and deal."""
