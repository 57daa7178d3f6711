"""The site's Merkle tree over the heads of its tables, and the checkpoints that sign it."""

from sqlalchemy import BigInteger, Index, text
from sqlmodel import Field

from service.store.models.base import Row

_UNPLACED, _PUBLIC, _LOST = text("position IS NULL"), text("public"), text("lost_at IS NOT NULL")
_GIVEN = {"autoincrement": False}


class SiteCheckpointRow(Row, table=True):
    __tablename__ = "site_checkpoint"

    number: int = Field(primary_key=True, sa_column_kwargs=_GIVEN)
    at: str
    size: int = Field(sa_type=BigInteger)
    root: str
    breaks: int
    signature: str


class SiteDraft(Row, table=True):
    """The checkpoint that is being made. Any process can take its next step."""

    __tablename__ = "site_draft"

    number: int = Field(primary_key=True, sa_column_kwargs=_GIVEN)
    at: str
    size: int = Field(sa_type=BigInteger)
    breaks: int
    # The last table that has been looked at. None once all have been.
    read_to: str | None
    # How many leaves of tables, and how many random ones, have yet to enter the tree.
    heads: int
    padding: int


class SiteLeaf(Row, table=True):
    """A table's head at a checkpoint. It has no foreign key, since it must outlast a deletion."""

    __tablename__ = "site_leaf"
    __table_args__ = (
        Index(None, "lot", sqlite_where=_UNPLACED, postgresql_where=_UNPLACED),
        Index(None, "table_id", "number", sqlite_where=_PUBLIC, postgresql_where=_PUBLIC),
        Index(None, "lost_at", sqlite_where=_LOST, postgresql_where=_LOST),
    )

    table_id: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    seq: int
    hash: str
    salt: str
    # Whether spectators could see the table, so that anyone may open the leaf.
    public: bool
    # Random and never shown. A checkpoint's leaves enter the tree in this order.
    lot: int = Field(sa_type=BigInteger)
    position: int | None = Field(default=None, sa_type=BigInteger)
    # The checkpoint that found this head gone from the log, and counted a break.
    lost_at: int | None = None


class SiteNode(Row, table=True):
    """A full subtree. Its id is the sum of the start and the stop of its range of leaves."""

    __tablename__ = "site_node"

    id: int = Field(primary_key=True, sa_type=BigInteger, sa_column_kwargs=_GIVEN)
    hash: str
