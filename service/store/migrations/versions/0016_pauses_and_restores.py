"""The end of a pause, and mail from before a restore."""

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    pass
