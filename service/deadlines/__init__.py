"""Reminders, defaults, and time that is given back after an outage or a late message."""
