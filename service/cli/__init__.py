"""The operator's commands."""

from service.cli import audit, backups, doctor, games, keys, ledger, mail, moderating, tables
from service.cli.base import turnpost

__all__ = [
    "audit",
    "backups",
    "doctor",
    "games",
    "keys",
    "ledger",
    "mail",
    "moderating",
    "tables",
    "turnpost",
]
