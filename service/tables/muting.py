"""A muted player may play on, but shows the table no words of their own."""

from service.engine import Move, Refusal, Verbatim
from service.store.models import Seat


def refuse_if_muted(seat: Seat, move: Move) -> None:
    if seat.muted and (move.verb in ("say", "tell") or _holds_text(move)):
        raise Refusal("You have been muted, so you can send no words of your own.")


def _holds_text(move: Move) -> bool:
    """Orders and reports don't count, since nobody could play on without them."""
    if isinstance(move.command.text_slot, Verbatim):
        return False
    given = [(slot, move.values.get(slot.name)) for slot in move.command.slots]
    return bool(move.note) or any(value and slot.holds_own_words(value) for slot, value in given)
