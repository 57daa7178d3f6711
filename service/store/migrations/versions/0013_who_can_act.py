"""Organisers and staff who act at a table, and what waits for them."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("seat", sa.Column("office", sa.String()))
    op.add_column("seat", sa.Column("silence", sa.String()))
    op.add_column("seat", sa.Column("silent_since", _TIME))
    op.add_column("game_table", sa.Column("waiting_acts", sa.String()))
    op.add_column("game_table", sa.Column("waiting_until", _TIME))
    op.add_column(
        "dispute", sa.Column("overdue", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    _index("ix_seat_silent_since", "seat", "silent_since", "silent_since IS NOT NULL")
    _index("ix_seat_staff", "seat", "player_id", "office = 'staff'")
    _index(
        "ix_game_table_waiting_until", "game_table", "waiting_until", "waiting_until IS NOT NULL"
    )
    _index("ix_dispute_not_overdue", "dispute", "opened_at", "ruling IS NULL AND NOT overdue")
    # Release 0.1.0 took a moderator who joined after the deal for a neutral one.
    op.execute(
        "UPDATE seat SET dealt_in = true, unsealed = false WHERE standing = 'moderator' "
        "AND NOT dealt_in AND EXISTS (SELECT 1 FROM seat AS own WHERE own.table_id = seat.table_id "
        "AND own.player_id = seat.player_id AND own.standing = 'seated') "
        "AND table_id IN (SELECT id FROM game_table WHERE seed <> '')"
    )
    # A worker then notes which of their seats are silent.
    op.execute(
        "UPDATE game_table SET resume_at = '2000-01-01 00:00:00.000000' "
        "WHERE status IN ('playing', 'paused', 'dormant') AND resume_at IS NULL "
        "AND (EXISTS (SELECT 1 FROM seat WHERE table_id = game_table.id AND misses > 0) "
        "OR EXISTS (SELECT 1 FROM entry WHERE table_id = game_table.id "
        "AND move IN ('resign', 'mind')))"
    )


def _index(name: str, table: str, column: str, where: str) -> None:
    only = sa.text(where)
    op.create_index(name, table, [column], sqlite_where=only, postgresql_where=only)
