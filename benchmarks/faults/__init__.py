"""A seeded fault run on real processes. docs/developers/faults.md has the method."""
