"""What takes everyone's consent: a pause, its end, and a draw. Bots have no say."""

from datetime import timedelta
from functools import partial

from service.engine import Command, Refusal, listing
from service.tables.desk.call import Call
from service.tables.sitting import Sitting
from service.tables.timekeeping import start_clock, stop_clock

# Consent given in one position must not end the game in quite another, months later.
LASTS = timedelta(days=7)
_WISHES = {"pause": "to pause", "resume": "to resume", "draw": "to a draw"}


def commands() -> list[Command]:
    ways = [
        f"{verb} {article}draw" for verb in ("offer", "propose", "accept") for article in ("", "a ")
    ]
    return [
        _proposal("pause", "Ask to stop the game for now."),
        _proposal("resume", "Ask to end a pause."),
        _proposal("draw", "Offer or accept a draw.", (*ways, "agree to a draw", "accept the draw")),
        Command(
            "object", "Turn such a proposal down, or take yours back.", public=True, action=_object
        ),
    ]


def _proposal(verb: str, help: str, aliases: tuple[str, ...] = ()) -> Command:
    return Command(
        verb,
        f"{help} Everyone must agree.",
        aliases=aliases,
        public=True,
        grave=True,
        action=partial(_agree, wish=verb),
    )


def _agreed(sitting: Sitting, wish: str) -> list[str]:
    current = [s for s in sitting.people() if s.consent_at and sitting.now - s.consent_at < LASTS]
    return [seat.name for seat in current if seat.consent == wish]


def _agree(call: Call, wish: str) -> None:
    sitting, seat, paused = call.sitting, call.seat, call.sitting.table.status == "paused"
    if seat not in sitting.people():
        raise Refusal("A bot minds your seat, so you have no say in that.")
    if wish != "draw" and paused == (wish == "pause"):
        raise Refusal("The table is paused already." if paused else "The table is not paused.")
    if wish == "draw" and len(sitting.people()) == 1:
        raise Refusal("A draw is agreed between people, and you are playing only bots.")
    if seat.name in _agreed(sitting, wish):
        raise Refusal("You have agreed already.")
    first = not _agreed(sitting, wish)
    seat.consent, seat.consent_at = wish, sitting.now
    others = [other.name for other in sitting.people() if other.name not in _agreed(sitting, wish)]
    needed = f' It takes "{wish}" from {listing(others)} too, within a week.' if others else ""
    call.tell(f"{seat.name} agrees {_WISHES[wish]}.{needed}", urgent=first)
    call.log()


def _object(call: Call) -> None:
    if call.seat not in call.sitting.people() or not any(_agreed(call.sitting, w) for w in _WISHES):
        raise Refusal("Nothing is proposed that you could turn down.")
    _forget(call.sitting)
    call.tell(f"{call.seat.name} objects, so the proposal lapses.", urgent=True)
    call.log()


def _forget(sitting: Sitting) -> None:
    for seat in sitting.seats.values():
        seat.consent = seat.consent_at = None


def act_on_consent(sitting: Sitting) -> None:
    """Also after a resignation, which may leave only those who have agreed."""
    people = [seat.name for seat in sitting.people()]
    wish = next((wish for wish in _WISHES if people and _agreed(sitting, wish) == people), None)
    if sitting.match.result or not wish:
        return
    _forget(sitting)
    if wish == "pause":
        stop_clock(sitting, "paused", 'The table is paused, until everyone has sent "resume".')
    elif wish == "resume":
        start_clock(sitting, "The pause is over.")
    else:
        sitting.match.agree_draw()
        sitting.host("draw", {})
