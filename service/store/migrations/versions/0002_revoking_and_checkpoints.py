"""Sign-ins that can be ended, the nonce behind each input, and checkpoints along the log."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _table_id() -> sa.Column[Any]:
    return sa.Column("table_id", sa.String(), sa.ForeignKey("game_table.id"), primary_key=True)


def _flag(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _partial_index(table: str, columns: list[str], where: str) -> None:
    name, rows = f"ix_{table}_{'_'.join(columns)}", sa.text(where)
    op.create_index(name, table, columns, sqlite_where=rows, postgresql_where=rows)


def upgrade() -> None:
    op.create_table(
        "sign_in",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("player_id", sa.Integer(), sa.ForeignKey("player.id"), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_index("ix_sign_in_player_id", "sign_in", ["player_id"])
    op.add_column("inbox", sa.Column("nonce", sa.String()))
    op.add_column("inbox", _flag("capped"))
    _partial_index("inbox", ["seat_id", "received_at"], "capped")
    _partial_index("outbox", ["recipient"], "table_id IS NULL")
    # Old mail that had failed or been withheld was passed over, so all of it is looked at again.
    op.execute("DELETE FROM site_value WHERE name = 'outbox_forgotten_to'")
    _add_checkpoints()


def _add_checkpoints() -> None:
    op.add_column("paper", sa.Column("seq", sa.Integer()))
    op.add_column("paper", _flag("undone"))
    op.create_table(
        "saved_checkpoint",
        _table_id(),
        sa.Column("seq", sa.Integer(), primary_key=True),
        sa.Column("checkpoint", sa.String(), nullable=False),
    )
    op.create_table("checkpoints_owed", _table_id())
    op.execute(
        "INSERT INTO checkpoints_owed SELECT id FROM game_table "
        "WHERE last_seq >= 100 OR id IN (SELECT table_id FROM paper)"
    )
