"""What pages need: the weight of events, and where a seat's news starts."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("event", sa.Column("weight", sa.String()))
    op.add_column("event", sa.Column("facts", sa.String()))
    op.add_column("seat", sa.Column("moved_at_event", sa.Integer()))
