"""`dispute`: put a complaint about an entry in the log, for the moderators to rule on."""

import json
from dataclasses import replace
from datetime import datetime, timedelta

from sqlmodel import and_, col, or_, select

from service.clock import Rate
from service.commands.table.context import CommandContext, Unsure
from service.commands.table.dispute_wording import (
    DISPUTE,
    LAST_MOVE,
    Disputed,
    may_be_a_count,
    plain_wordings,
)
from service.engine import Command, Refusal, Text
from service.engine.parser import reads_alone
from service.inbox.sent_form import SentForm
from service.notify.queue import Notice
from service.notify.referrals import ask_for_a_ruling
from service.store.models import Dispute, LogEntry, Table, Via
from service.tables.results import DISPUTABLE_FOR, takes_disputes
from service.tables.seen_entries import SeenEntry, last_move, seen_entry

_A_DAY = Rate(5, timedelta(days=1))
TOO_LATE = f"The game is over, and so are the {DISPUTABLE_FOR.days} days for disputing it."
_NO_COMPLAINT = 'Say what is wrong with it, as in "dispute 14 I sent my move in time".'
_MUTED = "You have been muted, so you can dispute only that, and only once."


def command(table: Table, now: datetime) -> Command:
    entry = Disputed("entry", 1, 10**9, table.closed_seq, optional=True)
    what = 'an entry of the log, or the "result"' if table.closed_seq else "an entry of the log"
    return Command(
        DISPUTE,
        f"Complain in public about {what}. With no number, it is the last move.",
        [entry, Text("complaint", example="I sent it in time")],
        public=True,
        barred=None if takes_disputes(table, now) else TOO_LATE,
        action=_dispute,
    )


def _dispute(context: CommandContext, entry: int | str | None, complaint: str) -> None:
    locked, table, name = context.locked, context.locked.table, context.seat.name
    seen = _disputed(context, entry, complaint)
    if not locked.site.allows(locked.session, {f"dispute:{context.seat.id}": _A_DAY}):
        raise Refusal(f"You may open {_A_DAY.most} disputes a day.")
    public = seen_entry(locked.session, table, None, seen.seq)
    about = f'It is about: "{public.quote}"' if public else "That entry is sealed."
    announcement = f"{name} disputes {seen.name}: {complaint}\n| {about}"
    context.tell(announcement)
    if entry == LAST_MOVE:
        context.move = replace(context.move, values={"entry": seen.seq, "complaint": complaint})
        context.log(disputed=seen.seq, last_move=True)
    else:
        context.log(disputed=seen.seq)
    seq = table.last_seq
    context.done.append(
        f'You dispute {seen.name}: "{seen.quote}" '
        f"Your dispute is entry {seq} of the log, for everyone to see."
    )
    locked.session.add(
        Dispute(table_id=table.id, seq=seq, entry=seen.seq, seat=name, opened_at=locked.now)
    )
    how = f'To settle it, reply "rule {seq} because" and your ruling.'
    if table.closed_seq:
        how += f' To correct the result as well, reply "rule {seq} winners NAME because" and why.'
    text = f"{name} disputes {seen.name}: {complaint}\n{about}\n\n{how}"
    notice = Notice(subject=f"Table {table.id}: a dispute", text=text, page=f"/disputes/{seq}")
    context.waiting.append(ask_for_a_ruling(locked.site, locked.session, table, notice))


def _disputed(context: CommandContext, entry: int | str | None, complaint: str) -> SeenEntry:
    locked, seat = context.locked, context.seat
    session, table = locked.session, locked.table
    if not entry and reads_alone(context.move.command.slots[0], complaint):
        raise Refusal(_NO_COMPLAINT, tapped="Say what is wrong with it.", field="complaint")
    if seat.muted and entry != (act := _muting_to_dispute(context)):
        reading = f"{DISPUTE} entry {act}: {complaint}"
        raise Unsure(f"{_MUTED} It is entry {act}.", [reading])
    seq = entry if isinstance(entry, int) else last_move(session, table, locked.match.game, seat)
    seen = seen_entry(session, table, seat, seq) if seq else None
    form = SentForm.kept_with(context.row)
    is_typed = not (form and form.get("slot0"))
    if is_typed and may_be_a_count(context.typed, context.move, list(locked.seats)):
        raise Unsure(
            f"I can't tell whether {seq} is the number of an entry or a part of your complaint.",
            plain_wordings(context.typed, context.move)[: 2 if seen else 1],
        )
    if not seen:
        raise Refusal(f"You can see no entry {seq}. Each event shows its number.", field="entry")
    return seen


def _muting_to_dispute(context: CommandContext) -> int:
    """The entry that muted or removed the seat. Any other dispute would be a way to talk."""
    session, table, name = context.locked.session, context.locked.table, context.seat.name
    muting = and_(
        LogEntry.via == Via.HOST,
        col(LogEntry.detail).contains(
            f'"act": "mute", "seat": {json.dumps(name)}', autoescape=True
        ),
    )
    removal = and_(LogEntry.via == Via.MODERATOR, LogEntry.move == "resign", LogEntry.actor == name)
    acts = select(LogEntry.seq).where(LogEntry.table_id == table.id, or_(muting, removal))
    act = session.exec(acts.order_by(col(LogEntry.seq).desc()).limit(1)).first()
    own = select(Dispute).where(Dispute.table_id == table.id, Dispute.seat == name)
    if not act or session.exec(own.where(Dispute.entry == act)).first():
        raise Refusal(_MUTED)
    return act
