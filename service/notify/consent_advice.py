"""What a mail says to reply to a proposal or a pause. A page has buttons for that."""

from collections import defaultdict
from collections.abc import Sequence

from sqlmodel import Session, col, select

from service import clock
from service.games import find_game
from service.store.dialects import among
from service.store.fast.statements import columns, fetch, read_only
from service.store.models import Seat
from service.tables.agreements import DRAW_IN_FULL, proposed_term, wishes_of
from service.tables.position import Position

_CONSENTING = select(*columns(Seat)).where(
    among(Seat.table_id, "ids"), col(Seat.consent).is_not(None)
)
_AIMS = {"resume": "to end the pause", "draw": "to a draw"}


def consenting_at(session: Session, table_ids: Sequence[str | None]) -> dict[str, list[Seat]]:
    found: dict[str, list[Seat]] = defaultdict(list)
    for row in fetch(session, _CONSENTING, ids=list(table_ids)) if table_ids else ():
        seat = read_only(Seat, row)
        found[seat.table_id].append(seat)
    return found


def consent_advice(seen: Position, consenting: Sequence[Seat]) -> str:
    if not (consenting or seen.pause):
        return ""
    can, gone = find_game(seen.game).capabilities, (*seen.minded, *seen.resigned)
    if can.governs_itself or seen.status == "finished" or seen.seat in gone:
        return ""
    people, now = [seat for seat in consenting if seat.name not in gone], clock.now()
    wishes = wishes_of(people, now)
    proposed, is_paused = set(wishes.values()), seen.pause == "paused"
    open_now = proposed | {"resume"} if is_paused else proposed - {"resume"}
    awaited = sorted(open_now - {wishes.get(seen.seat or "")})
    verbs = {"draw": DRAW_IN_FULL} if can.draws_cards else {}
    aims = _AIMS | {"pause": f"to pause {proposed_term(people, now).in_words(seen.zone)}"}
    advice = [f'To agree {aims[wish]}, reply "{verbs.get(wish, wish)}".' for wish in awaited]
    if proposed.intersection(awaited):
        advice.append('To turn that down, reply "object".')
    return " ".join(advice)
