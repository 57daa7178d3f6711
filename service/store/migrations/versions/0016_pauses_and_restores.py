"""The end of a pause, extensions that can be taken back, and mail from before a restore."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("game_table", sa.Column("pause_until", _TIME))
    op.add_column("game_table", sa.Column("pause_wake_at", _TIME))
    op.create_index("ix_game_table_pause_wake_at", "game_table", ["pause_wake_at"])
    op.add_column("seat", sa.Column("consent_until", _TIME))
    op.add_column("seat", sa.Column("consent_seconds", sa.Integer()))
    op.add_column("question", sa.Column("extensions", sa.String()))
    op.add_column("game_table", sa.Column("restore", sa.String()))
    op.add_column("inbox", sa.Column("source", sa.String()))
    op.add_column("inbox", sa.Column("page_era", sa.String()))
    _give_pauses_an_end()


def _give_pauses_an_end() -> None:
    """A worker looks at each at once, and so tells its players."""
    times = (sa.column(name, _TIME) for name in ("pause_until", "pause_wake_at"))
    tables, now = sa.table("game_table", sa.column("status"), *times), datetime.now(UTC)
    paused = tables.update().where(tables.c.status == "paused")
    op.execute(paused.values(pause_until=now + timedelta(days=14), pause_wake_at=now))
