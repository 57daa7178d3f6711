"""A nomic that adopts a proposal, and the things that an operator could do to its database."""

from sqlmodel import col, select

from service.audit import chain
from service.audit.stored_log import body_of
from service.ops.site_checkpoints import advance_checkpoint
from service.store.models import LogEntry, Table
from tests.support.mailed_nomic import WEEK
from tests.support.stored import sql

VOTES = {"north": "for", "east": "for", "south": "against"}


def daily_job(room):
    while advance_checkpoint(room.site):
        pass


def start_nomic(room, public=False):
    room.start("nomic", timing=WEEK, public=public)
    assert room.post("north", "propose enact: Be kind.").status_code == 200


def vote(room):
    for name, choice in VOTES.items():
        assert room.post(name, f"vote {choice} 301").status_code == 200
    room.post("east", "close 301")
    news = " ".join(event["text"] for event in room.look("north")["events"])
    assert "adopted" in news.lower(), news


def rewrite_a_vote(room, redate=None):
    """South now voted with the others. Every later hash is made to fit."""
    sql(room, "DROP TRIGGER IF EXISTS entry_no_update")
    with room.site.database.writing() as session:
        log = select(LogEntry).where(LogEntry.table_id == room.table).order_by(col(LogEntry.seq))
        table, previous = session.get_one(Table, room.table), chain.genesis(room.table)
        changed = None
        for entry in session.exec(log).all():
            if entry.actor == "south" and "against" in entry.move.lower():
                changed, entry.move = entry.seq, "vote for 301"
            entry.at = redate if redate and changed else entry.at
            entry.commitment = chain.commit(entry.salt, body_of(entry))
            entry.hash = previous = chain.link(previous, entry.commitment)
        table.last_hash = table.public_hash = previous
    assert changed
    return changed


def forget_checkpoints(room):
    for name in ("site_checkpoint", "site_leaf", "site_node"):
        sql(room, f"DELETE FROM {name}")


def hide_the_break(room):
    """The old leaves stay in the tree, and the next checkpoint does not count this one."""
    sql(room, f"UPDATE site_leaf SET lost_at = 0 WHERE table_id = '{room.table}'")
