"""Disputes, and rulings after a game's end."""

import json
from datetime import datetime
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_MOMENT = sa.DateTime(timezone=True)
_SETTLING = """
    SELECT table_id, seq, at, actor, via, move, detail FROM entry
    WHERE (via = 'desk' AND move LIKE 'dispute%') OR (via = 'host' AND move IN ('act', 'rollback'))
    ORDER BY table_id, seq
"""
_CAN_BE_UNDONE = """
    SELECT 1 FROM entry WHERE table_id = :table_id AND seq = :entry
    AND (key IS NOT NULL AND move NOT LIKE 'post%' OR move IN ('resign', 'adjust', 'rollback'))
"""


def upgrade() -> None:
    disputes = op.create_table(
        "dispute",
        sa.Column("table_id", sa.String(), sa.ForeignKey("game_table.id"), primary_key=True),
        sa.Column("seq", sa.Integer(), primary_key=True),
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("seat", sa.String(), nullable=False),
        sa.Column("opened_at", _MOMENT, nullable=False),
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
    entries = op.get_bind().execute(sa.text(_SETTLING)).all()
    for _, of_a_table in groupby(entries, lambda entry: entry.table_id):
        op.bulk_insert(disputes, _disputes_among(list(of_a_table)))
    _note_the_closes()


def _disputes_among(entries: list[Any]) -> list[dict[str, Any]]:
    found: dict[int, dict[str, Any]] = {}
    for entry in entries:
        detail = json.loads(entry.detail)
        if "disputed" in detail:
            found[entry.seq] = {
                "table_id": entry.table_id,
                "seq": entry.seq,
                "entry": detail["disputed"],
                "seat": entry.actor,
                "opened_at": datetime.fromisoformat(entry.at),
                "ruling": None,
            }
        elif detail.get("act") == "rule" and detail["dispute"] in found:
            found[detail["dispute"]]["ruling"] = entry.seq
    stands_to = entries[-1].seq
    for rollback in (entry for entry in reversed(entries) if entry.move == "rollback"):
        if rollback.seq > stands_to:
            continue
        stands_to = json.loads(rollback.detail)["to"]
        for row in found.values():
            is_undone = stands_to < row["entry"] < row["seq"] < rollback.seq
            if is_undone and op.get_bind().execute(sa.text(_CAN_BE_UNDONE), row).first():
                row["ruling"] = max(row["ruling"] or 0, rollback.seq)
    return list(found.values())


def _note_the_closes() -> None:
    op.add_column("game_table", sa.Column("closed_seq", sa.Integer()))
    op.add_column("game_table", sa.Column("closed_at", _MOMENT))
    op.add_column("game_table", sa.Column("corrected_winners", sa.String()))
    closes = "SELECT table_id, seq, at FROM entry WHERE via = 'host' AND move = 'close'"
    note = sa.text("UPDATE game_table SET closed_seq = :seq, closed_at = :at WHERE id = :id")
    note = note.bindparams(sa.bindparam("at", type_=_MOMENT))
    for table_id, seq, at in op.get_bind().execute(sa.text(closes)).all():
        op.get_bind().execute(note, {"id": table_id, "seq": seq, "at": datetime.fromisoformat(at)})
