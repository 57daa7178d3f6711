"""A player as a whole: signing in, settings, and leaving."""
