"""What the pages need to keep."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_HISTORY = ("entry", "event", "transfer")
_IS_REAL = (
    "NOT EXISTS (SELECT 1 FROM game_table WHERE id = OLD.table_id AND practice_until IS NOT NULL)"
)
_CHANGES_KIND = "(OLD.practice_until IS NULL) <> (NEW.practice_until IS NULL)"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("form", sa.String()))
    op.add_column("event", sa.Column("weight", sa.String()))
    op.add_column("event", sa.Column("facts", sa.String()))
    op.add_column("seat", sa.Column("moved_at_event", sa.Integer()))
    _add_practice_tables()
    _add_to_lobbies()
    _add_offers_and_confirmations()
    op.add_column("player", sa.Column("signed_in_at", sa.DateTime(timezone=True)))
    op.create_table(
        "sent_form",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("answer", sa.String()),
    )


def _add_offers_and_confirmations() -> None:
    for column in ("unconfirmed", "former_nonces", "former_events"):
        op.add_column("seat", sa.Column(column, sa.String()))
    op.add_column(
        "inbox", sa.Column("signed_in", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "seat_offer",
        sa.Column("guest_id", sa.Integer(), sa.ForeignKey("seat.id"), primary_key=True),
        sa.Column("seat_id", sa.Integer(), sa.ForeignKey("seat.id"), nullable=False, index=True),
        sa.Column("nonce", sa.String(), nullable=False),
        sa.Column("moderator_id", sa.Integer(), sa.ForeignKey("seat.id")),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("state", sa.String(), nullable=False, index=True),
    )


def _add_practice_tables() -> None:
    op.add_column("game_table", sa.Column("practice_until", sa.DateTime(timezone=True)))
    for table, column in (("game_table", "practice_until"), ("outbox", "inbox_id")):
        is_set = sa.text(f"{column} IS NOT NULL")
        op.create_index(
            f"ix_{table}_{column}", table, [column], sqlite_where=is_set, postgresql_where=is_set
        )
    # A practice table's history may be deleted, so no other table may ever become one.
    if op.get_bind().dialect.name == "sqlite":
        _guard_history_on_sqlite()
    else:
        _guard_history_on_postgres()


def _guard_history_on_sqlite() -> None:
    refuse = "BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"
    for table in _HISTORY:
        op.execute(f"DROP TRIGGER {table}_no_delete")
        op.execute(
            f"CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table} WHEN {_IS_REAL} {refuse}"
        )
    op.execute(
        "CREATE TRIGGER game_table_keeps_kind BEFORE UPDATE OF practice_until ON game_table "
        f"WHEN {_CHANGES_KIND} {refuse}"
    )


def _guard_history_on_postgres() -> None:
    op.execute(
        "CREATE FUNCTION refuse_unless_practice() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"IF {_IS_REAL} THEN RAISE EXCEPTION 'history is append-only'; END IF; RETURN OLD; END $$"
    )
    for table in _HISTORY:
        op.execute(f"DROP TRIGGER {table}_append_only ON {table}")
        op.execute(
            f"CREATE TRIGGER {table}_append_only BEFORE UPDATE OR TRUNCATE ON {table} "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        )
        op.execute(
            f"CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table} "
            "FOR EACH ROW EXECUTE FUNCTION refuse_unless_practice()"
        )
    op.execute(
        "CREATE TRIGGER game_table_keeps_kind BEFORE UPDATE OF practice_until ON game_table "
        f"FOR EACH ROW WHEN ({_CHANGES_KIND}) EXECUTE FUNCTION refuse_change()"
    )


def _add_to_lobbies() -> None:
    op.add_column("seat", sa.Column("invited_as", sa.String()))
    by_link = sa.Column[bool]("by_link", sa.Boolean(), nullable=False, server_default=sa.false())
    op.add_column("seat", by_link)
    # Only the words of its invitation tell how a seat came about.
    invitation = "FROM outbox WHERE notice_seat_id = seat.id AND kind = 'invitation'"
    lobbies = "SELECT id FROM game_table WHERE status = 'lobby'"
    op.execute(
        f"UPDATE seat SET by_link = TRUE WHERE standing = 'applied' OR (table_id IN ({lobbies}) "
        f"AND EXISTS (SELECT 1 {invitation} AND letter LIKE '%You asked to play%'))"
    )
    op.execute(
        f"UPDATE seat SET invited_as = (SELECT recipient {invitation} "
        "AND letter LIKE '% invites you to play%' ORDER BY id LIMIT 1) "
        f"WHERE NOT by_link AND table_id IN ({lobbies} AND rematch_of IS NULL)"
    )
    # A worker then frees the seats of accounts that have been deleted.
    op.execute(
        "UPDATE game_table SET resume_at = '2000-01-01 00:00:00.000000' WHERE status = 'lobby' "
        "AND (organiser_id IS NULL OR id IN (SELECT table_id FROM seat WHERE player_id IS NULL))"
    )
