"""What a table's moderators can see and do. Each has a seat that is not in the game."""
