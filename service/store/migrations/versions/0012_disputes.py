"""Disputes, and rulings after a game's end."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "dispute",
        sa.Column("table_id", sa.String(), sa.ForeignKey("game_table.id"), primary_key=True),
        sa.Column("seq", sa.Integer(), primary_key=True),
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("seat", sa.String(), nullable=False),
        sa.Column("opened_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ruling", sa.Integer()),
    )
    is_open = sa.text("ruling IS NULL")
    op.create_index(
        "ix_dispute_opened_at",
        "dispute",
        ["opened_at"],
        sqlite_where=is_open,
        postgresql_where=is_open,
    )
