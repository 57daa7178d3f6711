"""The site's daily checkpoints."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "site_checkpoint",
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("at", sa.String(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("root", sa.String(), nullable=False),
        sa.Column("breaks", sa.Integer(), nullable=False),
        sa.Column("signature", sa.String(), nullable=False),
    )
    op.create_table(
        "site_draft",
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("at", sa.String(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("breaks", sa.Integer(), nullable=False),
        sa.Column("read_to", sa.String()),
        sa.Column("heads", sa.Integer(), nullable=False),
        sa.Column("padding", sa.Integer(), nullable=False),
    )
    op.create_table(
        "site_leaf",
        sa.Column("table_id", sa.String(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("salt", sa.String(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("lot", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.BigInteger()),
        sa.Column("lost_at", sa.Integer()),
    )
    for columns, condition in (
        (["lot"], sa.text("position IS NULL")),
        (["table_id", "number"], sa.text("public")),
        (["lost_at"], sa.text("lost_at IS NOT NULL")),
    ):
        name = "_".join(["ix_site_leaf", *columns])
        op.create_index(
            name, "site_leaf", columns, sqlite_where=condition, postgresql_where=condition
        )
    op.create_table(
        "site_node",
        sa.Column("id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("hash", sa.String(), nullable=False),
    )
