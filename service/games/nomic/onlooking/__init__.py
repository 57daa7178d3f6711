"""Replaying a nomic that is still running, without its seed, its cards or its secret ballots."""
