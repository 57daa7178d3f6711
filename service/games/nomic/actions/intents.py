"""Intents: to act with so much support, or without so many objections."""

from collections.abc import Iterator
from datetime import timedelta

from service.engine import EVERYONE, Ask, Command, Dealer, Move, Number, Text, counted, listing
from service.games.nomic.actions.builders import Handlers, about, action, find, timer
from service.games.nomic.state import Intent, NomicState

MAX_OPEN_EACH = 10


def condition(intent: Intent) -> str:
    if intent.support:
        return f"with {intent.support} support"
    return f"without {counted(intent.objections, 'objection')}"


def obstacle(state: NomicState, intent: Intent) -> str | None:
    """Only those who are still members count."""
    supporters, objectors = (
        [name for name in names if name in state.members]
        for names in (intent.supporters, intent.objectors)
    )
    if intent.support:
        short = len(supporters) < intent.support
        return f"It has {len(supporters)} of the {intent.support} it needs." if short else None
    if len(objectors) >= intent.objections:
        return f"It is blocked by {listing(objectors)}."
    return None if intent.ripe else "The time to object is not over."


def commands(state: NomicState, dealer: Dealer, seat: str) -> Iterator[Command]:
    own = [intent for intent in state.intents if intent.author == seat]
    others = [intent for intent in state.intents if intent.author != seat]
    busy = f"You have {len(own)} intents open." if len(own) >= MAX_OPEN_EACH else None
    for verb, noun, help_ in (
        ("intend with", "support", "Announce what you will do if so many others support it."),
        ("intend without", "objections", "Announce what you will do unless so many object."),
    ):
        deed = Text("action", lead=f"{noun} to", example="rename the table", most=1000)
        example = f"{verb} 1 {noun} to {deed.example}"
        yield action(
            verb, help_, [Number("count", 1, 200), deed], barred=busy, daily=30, examples=[example]
        )
    for verb, help_, items in (
        ("support", "Support an intent.", [i for i in others if seat not in i.supporters]),
        ("object", "Object to an intent.", [i for i in others if seat not in i.objectors]),
    ):
        yield about(verb, help_, "intent", items, f"that you can {verb} now", minor=False)
    objected = [intent for intent in others if seat in intent.objectors]
    yield about("withdraw objection", "Object no longer.", "intent", objected, "that you object to")

    def check(intent: int) -> str | None:
        return obstacle(state, find(own, intent))

    yield about(
        "perform", "Do as you intended.", "intent", own, "of yours", check=check, minor=False
    )
    yield about("withdraw intent", "Give up an intent of yours.", "intent", own, "of yours")


def timers(state: NomicState) -> Iterator[Ask]:
    for intent in state.intents:
        number, lasts = intent.number, state.period("intent period")
        if intent.objections and not intent.ripe:
            wait = state.period("objection period")
            yield timer("end objections", number, f"Intent {number} may go ahead", wait)
        if intent.objections and lasts:
            # It must not lapse before it could be carried out.
            lasts = max(lasts, (state.period("objection period") or lasts) + timedelta(days=1))
        yield timer("end intent", number, f"Intent {number} lapses", lasts)


def _intend(state: NomicState, dealer: Dealer, move: Move) -> None:
    needs = {"support" if move.verb == "intend with" else "objections": move["count"]}
    state.intents.append(
        intent := Intent(dealer.number("intent"), move.seat, move["action"], **needs)
    )
    text = f"Intent {intent.number} by {move.seat}, {condition(intent)}: to {intent.action}"
    dealer.tell(text, to=EVERYONE, urgent=True)


def _take_sides(state: NomicState, dealer: Dealer, move: Move) -> None:
    seat, intent = move.seat, find(state.intents, move["intent"])
    blocked = obstacle(state, intent)
    intent.supporters = [name for name in intent.supporters if name != seat]
    intent.objectors = [name for name in intent.objectors if name != seat]
    intent.supporters += [seat] if move.verb == "support" else []
    intent.objectors += [seat] if move.verb == "object" else []
    deed = {"support": "supports", "object": "objects to"}.get(move.verb, "no longer objects to")
    dealer.tell(f"{seat} {deed} intent {intent.number}.", to=EVERYONE)
    if blocked:
        _tell_if_ready(state, dealer, intent)


def _tell_if_ready(state: NomicState, dealer: Dealer, intent: Intent) -> None:
    if not obstacle(state, intent):
        text = (
            f'You may carry out intent {intent.number}. To do so, send "perform {intent.number}".'
        )
        dealer.tell(text, to=intent.author, urgent=True)


def _ripen(state: NomicState, dealer: Dealer, move: Move) -> None:
    intent = find(state.intents, move["number"])
    intent.ripe = True
    _tell_if_ready(state, dealer, intent)


def _perform(state: NomicState, dealer: Dealer, move: Move) -> None:
    state.intents.remove(intent := find(state.intents, move["intent"]))
    sides = {"Support": intent.supporters, "Objections": intent.objectors}
    tally = " ".join(f"{side}: {listing(names) or 'none'}." for side, names in sides.items())
    text = f'{move.seat} carries out intent {intent.number}, {condition(intent)}: "{intent.action}"'
    dealer.tell(f"{text} {tally}", to=EVERYONE, urgent=True)


def _drop(state: NomicState, dealer: Dealer, move: Move) -> None:
    (number,) = move.values.values()
    state.intents.remove(find(state.intents, number))
    fate = "lapses" if move.defaulted else "is withdrawn"
    dealer.tell(f"Intent {number} {fate}.", to=EVERYONE)


HANDLERS: Handlers = {
    "intend with": _intend,
    "intend without": _intend,
    "support": _take_sides,
    "object": _take_sides,
    "withdraw objection": _take_sides,
    "perform": _perform,
    "withdraw intent": _drop,
    "end objections": _ripen,
    "end intent": _drop,
}
