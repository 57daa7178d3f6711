"""Make the site's daily checkpoint, in steps that any process may take.

A step is worked out from a snapshot, and written only if the draft is still as it was then. So
the write lock is held only to write, a crash loses one step, and no step is taken twice.
"""

import logging
import secrets
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from sqlalchemy.orm import aliased
from sqlmodel import Session, and_, col, delete, func, select

from service import clock
from service.audit import merkle, site_tree
from service.audit.site_checkpoints import SiteCheckpoint, head_leaf
from service.engine import counted
from service.notify.alerts import alert
from service.notify.breaks import tell_of_break
from service.notify.queue import Notice
from service.site import Site
from service.store.dialects import lock_names
from service.store.fast.bulk_writes import write
from service.store.models import LogEntry, SiteCheckpointRow, SiteDraft, SiteLeaf, SiteNode, Table

# Tables or leaves in one step.
PORTION = 250
# A checkpoint adds this many leaves, or the next power of two that holds its heads.
FEWEST_LEAVES = 64
_PAUSE = 0.01
_NAMED_IN_AN_ALERT = 20

Change = Callable[[Session], object]

log = logging.getLogger(__name__)


def advance_checkpoint(site: Site, wanted: int = 0) -> int:
    """Take a step if a checkpoint is under way or due, or if number `wanted` is yet to be made."""
    with site.database.reading() as session:
        last, draft = state = _state(session)
        if not draft:
            if last and last.number >= wanted and not _is_old(last):
                return 0
            change: Change = partial(_begin, last)
        elif draft.read_to is not None:
            change = _read_heads(site, session, draft)
        elif draft.heads or draft.padding:
            change = _place_leaves(session, draft)
        else:
            change = partial(_publish, site, draft)
    with site.database.writing() as session:
        lock_names(session, ["site checkpoint"])
        if _state(session) == state:
            change(session)
    return 1


def make_checkpoint(site: Site) -> SiteCheckpoint:
    """One that covers all that has happened so far, which one that is under way may not."""
    with site.database.reading() as session:
        last, draft = _state(session)
    wanted = 1 + (draft.number if draft else last.number if last else 0)
    while advance_checkpoint(site, wanted):
        # On SQLite, other processes get the write lock only in these gaps.
        time.sleep(_PAUSE)
    with site.database.reading() as session:
        made = site_tree.latest_checkpoint(session)
    assert made
    return made


def _state(session: Session) -> tuple[SiteCheckpoint | None, Any]:
    draft = session.execute(select(*SiteDraft.__table__.c)).first()  # type: ignore[attr-defined]
    return site_tree.latest_checkpoint(session), draft


def _is_old(last: SiteCheckpoint) -> bool:
    # One that a wrong clock has dated far ahead must not stop all others until then.
    now = clock.now()
    return last.moment.date() < now.date() or last.moment > now + timedelta(days=1)


def _begin(last: SiteCheckpoint | None, session: Session) -> None:
    # It is dated before any head is read, so it covers all that was committed by its date.
    number, size, breaks = (last.number, last.size, last.breaks) if last else (0, 0, 0)
    at = clock.stamp(clock.now())
    session.add(
        SiteDraft(
            number=number + 1, at=at, size=size, breaks=breaks, read_to="", heads=0, padding=0
        )
    )


def _read_heads(site: Site, session: Session, draft: SiteDraft) -> Change:
    ids = select(Table.id).where(col(Table.id) > draft.read_to).order_by(col(Table.id))
    read_to = session.exec(ids.offset(PORTION - 1).limit(1)).first()

    def in_portion(table_id: Any) -> Any:
        return and_(table_id > draft.read_to, table_id <= read_to if read_to else True)

    before, lost = {}, []
    for table, number, seq, head, lost_at, in_log in _last_leaves(session, in_portion):
        if in_log == head:
            before[table] = seq, head
        elif lost_at is None:
            lost.append({"table_id": table, "number": number, "lost_at": draft.number})
    leaves = [
        {"table_id": table, "number": draft.number, "seq": seq, "hash": head, "public": public}
        | {"salt": secrets.token_hex(32), "lot": secrets.randbits(63)}
        for table, seq, head, public in _heads(session, in_portion)
        if before.get(table) != (seq, head)
    ]
    heads = draft.heads + len(leaves)
    padding = 0 if read_to else (1 << (max(heads, FEWEST_LEAVES) - 1).bit_length()) - heads
    progress = {"read_to": read_to, "heads": heads, "padding": padding}
    progress |= {"number": draft.number, "breaks": draft.breaks + len(lost)}
    store = _writing(
        ("insert", SiteLeaf, leaves), ("update", SiteLeaf, lost), ("update", SiteDraft, [progress])
    )

    def change(writing: Session) -> None:
        store(writing)
        for leaf in lost:
            tell_of_break(site, writing, leaf["table_id"])

    return change


def _last_leaves(session: Session, in_portion: Callable[[Any], Any]) -> Sequence[Any]:
    """Each with the hash that the log now has in its place. Its table may be gone."""
    last = select(SiteLeaf.table_id, func.max(SiteLeaf.number).label("number"))
    latest = last.where(in_portion(SiteLeaf.table_id)).group_by(col(SiteLeaf.table_id)).subquery()
    in_log = select(LogEntry.hash).where(site_tree.AT_THE_HEAD).scalar_subquery()
    leaf: Any = SiteLeaf
    leaves = select(leaf.table_id, leaf.number, leaf.seq, leaf.hash).add_columns(
        leaf.lost_at, in_log
    )
    is_latest = and_(leaf.table_id == latest.c.table_id, leaf.number == latest.c.number)
    return session.execute(leaves.join(latest, is_latest).where(in_portion(leaf.table_id))).all()


def _heads(session: Session, in_portion: Callable[[Any], Any]) -> Sequence[Any]:
    """They are read from the log itself, and not from the table's record of it."""
    entry = aliased(LogEntry)
    last = select(func.max(entry.seq)).where(entry.table_id == Table.id).correlate(Table)
    is_head = and_(LogEntry.table_id == Table.id, LogEntry.seq == last.scalar_subquery())
    head = select(LogEntry.hash).where(is_head).scalar_subquery()
    is_watched = and_(Table.public, Table.seed != "")
    heads = select(Table.id, last.scalar_subquery(), head, is_watched)
    heads = heads.where(in_portion(Table.id), col(Table.practice_until).is_(None))
    return [row for row in session.exec(heads) if row[1]]


def _place_leaves(session: Session, draft: SiteDraft) -> Change:
    unplaced = select(SiteLeaf).where(col(SiteLeaf.position).is_(None))
    waiting = iter(session.exec(unplaced.order_by(col(SiteLeaf.lot)).limit(PORTION)).all())
    heads, padding, hashes, placed = draft.heads, draft.padding, [], []
    for position in range(draft.size, draft.size + min(PORTION, heads + padding)):
        is_head = secrets.randbelow(heads + padding) < heads
        heads, padding = heads - is_head, padding - (not is_head)
        if is_head and (leaf := next(waiting, None)):
            hashes.append(head_leaf(leaf.salt, leaf.table_id, leaf.seq, leaf.hash))
            placed.append({"table_id": leaf.table_id, "number": leaf.number, "position": position})
        else:
            hashes.append(merkle.leaf_hash(secrets.token_bytes(32)))
    grown = merkle.grow(draft.size, site_tree.nodes_of(session, [range(draft.size)]), hashes)
    nodes = [{"id": site_tree.node_id(tree), "hash": value} for tree, value in grown.items()]
    size = draft.size + len(hashes)
    progress = {"number": draft.number, "size": size, "heads": heads, "padding": padding}
    return _writing(
        ("insert", SiteNode, nodes), ("update", SiteLeaf, placed), ("update", SiteDraft, [progress])
    )


def _writing(*writes: tuple[Any, Any, Sequence[Any]]) -> Change:
    return lambda session: [write(session, *each) for each in writes if each[2]]


def _publish(site: Site, draft: SiteDraft, session: Session) -> None:
    key, (root,) = site.signing_key(session), site_tree.hashes_of(session, [range(draft.size)])
    signed = SiteCheckpoint.sign(key, draft.number, draft.at, draft.size, root, draft.breaks)
    session.add(SiteCheckpointRow(**signed.model_dump()))
    session.exec(delete(SiteDraft))
    if lost := session.exec(
        select(SiteLeaf.table_id).where(SiteLeaf.lost_at == draft.number)
    ).all():
        text = (
            f"Site {signed.name} found that history has changed at {counted(len(lost), 'table')}: "
            f"{', '.join(lost[:_NAMED_IN_AN_ALERT])}. The log no longer has an entry that an "
            "earlier checkpoint signed. Turnpost never does that, so the database has been "
            "edited or damaged.\n\nThe checkpoint says so in public, and every witness will raise "
            "an alarm. The players and moderators there have been told. Run turnpost audit for the "
            "whole list, and compare with a backup."
        )
        log.error("%s", text)
        notice = Notice(subject="A table's history has changed", text=text)
        alert(site, session, f"break:{draft.number}", notice)
