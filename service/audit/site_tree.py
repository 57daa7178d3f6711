"""Read the site's stored tree: its checkpoints, and proofs from a few nodes each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sqlalchemy import ColumnElement
from sqlmodel import Session, and_, col, func, select

from service.audit import merkle
from service.audit.site_checkpoints import Head, Proof, SiteCheckpoint
from service.store.models import LogEntry, SiteCheckpointRow, SiteLeaf, SiteNode

# It joins a leaf to the entry that stands where its head stood.
AT_THE_HEAD = and_(LogEntry.table_id == SiteLeaf.table_id, LogEntry.seq == SiteLeaf.seq)


def node_id(tree: range) -> int:
    return tree.start + tree.stop


def nodes_of(session: Session, trees: Sequence[range]) -> dict[range, str]:
    """The full parts of these subtrees."""
    parts = {node_id(part): part for tree in trees for part in merkle.full_parts(tree)}
    found = session.exec(select(SiteNode.id, SiteNode.hash).where(col(SiteNode.id).in_(parts)))
    return {parts[node]: value for node, value in found}


def hashes_of(session: Session, trees: Sequence[range]) -> list[str]:
    nodes = nodes_of(session, trees)
    return [merkle.hash_of(tree, nodes) for tree in trees]


def _published(row: SiteCheckpointRow) -> SiteCheckpoint:
    return SiteCheckpoint(**row.model_dump())


def checkpoints(session: Session, after: int = 0, most: int | None = None) -> list[SiteCheckpoint]:
    rows = select(SiteCheckpointRow).where(SiteCheckpointRow.number > after)
    rows = rows.order_by(col(SiteCheckpointRow.number)).limit(most)
    return list(map(_published, session.exec(rows)))


def checkpoint(session: Session, number: int) -> SiteCheckpoint | None:
    row = session.get(SiteCheckpointRow, number)
    return _published(row) if row else None


def latest_checkpoint(session: Session) -> SiteCheckpoint | None:
    return checkpoint(session, session.exec(select(func.max(SiteCheckpointRow.number))).one() or 0)


def heads(
    session: Session, table_id: str, *wanted: ColumnElement[bool], most: int | None = None
) -> Iterator[Head]:
    """The table's leaves in published checkpoints, oldest first."""
    leaves = select(SiteLeaf, SiteCheckpointRow).where(
        SiteLeaf.table_id == table_id, SiteLeaf.number == SiteCheckpointRow.number, *wanted
    )
    for leaf, row in session.exec(leaves.order_by(col(SiteLeaf.number)).limit(most)).all():
        assert leaf.position is not None
        path = hashes_of(session, merkle.inclusion_path(leaf.position, row.size))
        proof = Proof(checkpoint=_published(row), index=leaf.position, salt=leaf.salt, path=path)
        yield Head(seq=leaf.seq, hash=leaf.hash, proof=proof)


def proofs_of(session: Session, page: Sequence[LogEntry]) -> dict[str, Proof]:
    """Under its hash, the proof of each entry that has one."""
    within = col(SiteLeaf.seq).between(page[0].seq, page[-1].seq)
    return {head.hash: head.proof for head in heads(session, page[0].table_id, within)}


def lost_heads(session: Session) -> dict[str, str]:
    """Under each table whose log lacks a head that the site has signed, the fault."""
    lost = (
        select(SiteLeaf.table_id, func.min(SiteLeaf.number))
        .outerjoin(LogEntry, and_(AT_THE_HEAD, LogEntry.hash == SiteLeaf.hash))
        .where(col(LogEntry.seq).is_(None))
        .group_by(col(SiteLeaf.table_id))
    )
    return {
        table: f"Its log no longer has the entry that was its head at site checkpoint {number}."
        for table, number in session.exec(lost)
    }


def tree_faults(session: Session, public_key: str) -> Iterator[str]:
    signed = checkpoints(session)
    for earlier, later in pairwise([0, *(each.number for each in signed)]):
        if later != earlier + 1:
            yield f"Site checkpoint {earlier + 1} is missing."
    for each in signed:
        if not each.is_signed_by(public_key):
            yield f"Site checkpoint {each.number} is not signed by the site's key."
        elif not _is_stored(session, each):
            yield f"Site checkpoint {each.number} does not match the stored tree."


def _is_stored(session: Session, signed: SiteCheckpoint) -> bool:
    try:
        return hashes_of(session, [range(signed.size)]) == [signed.root]
    except (KeyError, ValueError):
        return False
