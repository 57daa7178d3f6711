"""A seeded fault run on real processes. docs/faults.md has the method."""
