"""Check and clean data that comes from outside."""
