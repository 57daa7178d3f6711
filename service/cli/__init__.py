"""The operator's commands."""

from service.cli import audit, games, ledger, tables
from service.cli.base import turnpost

__all__ = ["audit", "games", "ledger", "tables", "turnpost"]
