"""`dispute`: put a complaint about an entry in the log, for the moderators to rule on."""

from datetime import timedelta

from service.audit.export import readers_at_the_end
from service.clock import Rate
from service.commands.table.context import CommandContext
from service.engine import EVERYONE, Command, Number, Refusal, Text
from service.notify.queue import Notice
from service.notify.referrals import ask_for_a_ruling
from service.store.models import Dispute, LogEntry

_A_DAY = Rate(5, timedelta(days=1))


def commands(*, numbered: bool) -> list[Command]:
    """`numbered` makes the entry compulsory, where a sentence may well begin with "Dispute"."""
    slots = [
        Number("entry", 1, 10**9, optional=not numbered),
        Text("complaint", example="I sent it in time"),
    ]
    help_ = "Complain in public about an entry of the log."
    help_ += "" if numbered else " With no number, it is the latest move."
    return [Command("dispute", help_, slots, public=True, action=_dispute)]


def _dispute(context: CommandContext, entry: int | None, complaint: str) -> None:
    locked, table, name = context.locked, context.locked.table, context.seat.name
    entry = entry or table.public_seq
    found = locked.session.get(LogEntry, (table.id, entry))
    # If only its sender could dispute an unsigned message, nobody could complain of one.
    if not found or not {EVERYONE, name}.intersection(readers_at_the_end(found)):
        raise Refusal(
            f"You can see no entry {entry}. The log on your page has the numbers.", field="entry"
        )
    if not locked.site.allows(locked.session, {f"dispute:{context.seat.id}": _A_DAY}):
        raise Refusal(f"You may open {_A_DAY.most} disputes a day.")
    context.tell(f"{name} disputes entry {entry}: {complaint}")
    context.log(disputed=entry)
    context.done.append(f"Your dispute of entry {entry} is in the log, for everyone to see.")
    locked.session.add(
        Dispute(table_id=table.id, seq=table.last_seq, entry=entry, seat=name, opened_at=locked.now)
    )
    how = f'To settle it, reply "rule {table.last_seq} because" and your ruling.'
    text = f"{name} disputes entry {entry}: {complaint}\n\n{how}"
    notice = Notice(subject=f"Table {table.id}: a dispute", text=text)
    context.waiting.append(ask_for_a_ruling(locked.site, locked.session, table, notice))
