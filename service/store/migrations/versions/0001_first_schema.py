"""The first schema."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT, INTEGER, TIME = sa.String(), sa.Integer(), sa.DateTime(timezone=True)
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _required(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names.split()]


def _optional(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names.split()]


def _refers(name: str, target: str, kind: Any = INTEGER, *, nullable: bool = False) -> Any:
    return sa.Column(name, kind, sa.ForeignKey(f"{target}.id"), nullable=nullable)


def _table_id() -> Any:
    return _refers("table_id", "game_table", TEXT)


def _create(table: str, key: str, *parts: Any, indexes: tuple[str, ...] = ()) -> None:
    op.create_table(table, *parts, sa.PrimaryKeyConstraint(*key.split()))
    for columns in map(str.split, indexes):
        op.create_index(f"ix_{table}_{'_'.join(columns)}", table, columns)


def upgrade() -> None:
    _create("site_value", "name", *_required(TEXT, "name value"))
    insert = sa.text("INSERT INTO site_value (name, value) VALUES ('signing_key', :key)")
    op.execute(insert.bindparams(key=secrets.token_hex(32)))
    _create_tables()
    _create_history()
    _create_post_room()


def _create_tables() -> None:
    _create(
        "player",
        "id",
        *_required(INTEGER, "id on_time late"),
        *_required(TEXT, "email nonce notify"),
        *_optional(TEXT, "zone"),
        *_optional(TIME, "away_until digest_at"),
        indexes=("digest_at",),
    )
    _create(
        "address",
        "email",
        *_required(TEXT, "email"),
        _refers("player_id", "player"),
        indexes=("player_id",),
    )
    _create(
        "former_address",
        "player_id email",
        _refers("player_id", "player"),
        *_required(TEXT, "email"),
        *_required(TIME, "removed_at"),
    )
    _create(
        "game_table",
        "id",
        *_required(TEXT, "id game options timing secret seed status last_hash public_hash"),
        *_required(INTEGER, "version unanswered last_seq public_seq last_event checkpoint_seq"),
        *_required(TIME, "created_at"),
        *_optional(TIME, "stopped_at resume_at"),
        *_optional(TEXT, "checkpoint rematch_of list_address"),
        *_required(sa.Boolean(), "public"),
        *_required(INTEGER, "open_seats listed_event"),
        _refers("organiser_id", "player", nullable=True),
        indexes=("resume_at", "status", "organiser_id", "rematch_of"),
    )
    _create(
        "seat",
        "id",
        *_required(INTEGER, "id private_seq mailed_event away_used_seconds on_time late misses"),
        _table_id(),
        _refers("player_id", "player", nullable=True),
        *_required(TEXT, "name standing nonce private_hash notify"),
        *_optional(TEXT, "zone orders consent"),
        *_required(sa.Boolean(), "muted dealt_in unsealed"),
        *_optional(TIME, "away_until bounce_allowed consent_at"),
        sa.UniqueConstraint("table_id", "name"),
        indexes=("player_id",),
    )
    _create(
        "question",
        "table_id seat key",
        _table_id(),
        *_required(TEXT, "seat key"),
        *_required(sa.Boolean(), "owed reminded"),
        *_required(INTEGER, "seconds"),
        *_required(TIME, "opened_at credited_to"),
        *_optional(TIME, "due wake_at"),
        indexes=("wake_at",),
    )
    _create("pulse", "source", *_required(TEXT, "source"), *_required(TIME, "at"))
    _create(
        "outage",
        "id",
        *_required(INTEGER, "id"),
        *_required(TEXT, "source"),
        *_required(TIME, "start end"),
        indexes=("end",),
    )


def _create_history() -> None:
    _create(
        "paper",
        "id",
        *_required(SERIAL, "id"),
        _table_id(),
        *_required(TEXT, "shelf name at facts words"),
        indexes=("table_id shelf name",),
    )
    _create(
        "entry",
        "table_id seq",
        _table_id(),
        *_required(INTEGER, "seq"),
        *_required(TEXT, "at actor via move detail salt commitment hash readers"),
        *_optional(TEXT, "key note note_salt"),
        *_optional(sa.BigInteger(), "inbox_id"),
    )
    _create(
        "event",
        "table_id audience number",
        _table_id(),
        *_required(TEXT, "audience text"),
        *_required(INTEGER, "number seq"),
        *_required(TIME, "at"),
    )
    _create(
        "transfer",
        "table_id seq position",
        _table_id(),
        *_required(INTEGER, "seq position"),
        *_required(TEXT, "source target asset kind memo"),
        *_required(sa.BigInteger(), "amount"),
    )
    _make_append_only("entry", "event", "transfer")


def _make_append_only(*tables: str) -> None:
    if op.get_bind().dialect.name == "sqlite":
        for table in tables:
            for change in ("update", "delete"):
                op.execute(
                    f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} "
                    "BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"
                )
        return
    op.execute(
        "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql "
        "AS $$ BEGIN RAISE EXCEPTION 'history is append-only'; END $$"
    )
    for table in tables:
        op.execute(
            f"CREATE TRIGGER {table}_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        )


def _create_post_room() -> None:
    _create(
        "inbox",
        "id",
        *_required(SERIAL, "id"),
        _table_id(),
        _refers("seat_id", "seat"),
        *_required(TEXT, "fingerprint via text status"),
        *_required(TIME, "received_at"),
        *_required(INTEGER, "mark"),
        *_optional(TEXT, "key sender message_id errand fault outcome"),
        sa.UniqueConstraint("seat_id", "fingerprint"),
        indexes=("status table_id id",),
    )
    _create(
        "raw_mail",
        "inbox_id",
        _refers("inbox_id", "inbox", sa.BigInteger()),
        *_required(sa.LargeBinary(), "raw"),
    )
    _create(
        "outbox",
        "id",
        *_required(SERIAL, "id"),
        _refers("table_id", "game_table", TEXT, nullable=True),
        _refers("seat_id", "seat", nullable=True),
        _refers("notice_seat_id", "seat", nullable=True),
        _refers("inbox_id", "inbox", sa.BigInteger(), nullable=True),
        *_required(TEXT, "kind recipient message_id letter status"),
        *_required(TIME, "queued_at"),
        *_required(INTEGER, "mark attempts"),
        *_optional(TEXT, "nonce in_reply_to error"),
        *_optional(TIME, "due sent_at"),
        sa.UniqueConstraint("message_id"),
        indexes=("due", "status", "seat_id status", "seat_id queued_at"),
    )
    to_a_seat = sa.text("notice_seat_id IS NOT NULL")
    op.create_index(
        "ix_outbox_notice_seat_id",
        "outbox",
        ["notice_seat_id"],
        sqlite_where=to_a_seat,
        postgresql_where=to_a_seat,
    )
    _create(
        "stopped_address", "email", *_required(TEXT, "email cause reason"), *_required(TIME, "at")
    )
    _create(
        "tally",
        "id",
        *_required(SERIAL, "id"),
        *_required(TEXT, "name"),
        *_required(TIME, "expires"),
        indexes=("name expires", "expires"),
    )
