"""What members and officers can do, and what follows from it."""
