"""Organisers and staff who act at a table."""

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    pass
