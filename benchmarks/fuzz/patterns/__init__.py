"""A search for regular expressions whose time grows faster than their text."""
