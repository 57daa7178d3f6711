"""The entry point: the operator's commands, and those that run processes."""

from service.cli import turnpost

__all__ = ["turnpost"]

turnpost.add_module("workers", "commands")
