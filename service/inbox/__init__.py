"""Store what a seat has sent, and wait for what becomes of it."""
