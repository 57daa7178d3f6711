"""The operator's commands."""

from service.cli import audit, doctor, games, ledger, mail, moderating, tables
from service.cli.base import turnpost

__all__ = ["audit", "doctor", "games", "ledger", "mail", "moderating", "tables", "turnpost"]
