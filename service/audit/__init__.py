"""The hash chain, and its export and verification."""
