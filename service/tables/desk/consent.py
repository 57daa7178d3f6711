"""What takes everyone's consent: a pause, its end, and a draw. Bots have no say."""

from functools import partial

from service.engine import Command, Refusal, listing
from service.tables.agreements import agreed, forget_consent
from service.tables.desk.call import Call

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


def _agree(call: Call, wish: str) -> None:
    sitting, seat, paused = call.sitting, call.seat, call.sitting.table.status == "paused"
    if seat not in sitting.people():
        raise Refusal("A bot minds your seat, so you have no say in that.")
    if wish != "draw" and paused == (wish == "pause"):
        raise Refusal("The table is paused already." if paused else "The table is not paused.")
    if wish == "draw" and len(sitting.people()) == 1:
        raise Refusal("A draw is agreed between people, and you are playing only bots.")
    if seat.name in agreed(sitting, wish):
        raise Refusal("You have agreed already.")
    first = not agreed(sitting, wish)
    seat.consent, seat.consent_at = wish, sitting.now
    others = [other.name for other in sitting.people() if other.name not in agreed(sitting, wish)]
    needed = f' It takes "{wish}" from {listing(others)} too, within a week.' if others else ""
    call.tell(f"{seat.name} agrees {_WISHES[wish]}.{needed}", urgent=first)
    call.log()


def _object(call: Call) -> None:
    if call.seat not in call.sitting.people() or not any(agreed(call.sitting, w) for w in _WISHES):
        raise Refusal("Nothing is proposed that you could turn down.")
    forget_consent(call.sitting)
    call.tell(f"{call.seat.name} objects, so the proposal lapses.", urgent=True)
    call.log()
