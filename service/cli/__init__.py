"""The operator's commands."""

from service.cli import audit, games, tables
from service.cli.base import turnpost

__all__ = ["audit", "games", "tables", "turnpost"]
