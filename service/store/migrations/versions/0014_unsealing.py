"""Hands and messages, unsealed apart."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column(
        "seat",
        sa.Column("unsealed_messages", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    # The players were told that such a moderator could see every hand and mail.
    op.execute("UPDATE seat SET unsealed_messages = TRUE WHERE unsealed")
