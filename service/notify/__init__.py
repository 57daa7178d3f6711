"""Decide who is told what, and queue it. Nothing here knows how a message is sent."""
