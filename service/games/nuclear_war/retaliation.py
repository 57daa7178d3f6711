"""Final retaliation, and the chains that it can start."""

from collections.abc import Iterator

from service.engine import EVERYONE, Ask, Command, Dealer, Groups, Move, Play, ask
from service.games.nuclear_war.attack import declare_war, deliver
from service.games.nuclear_war.cards import CARD_NAMES, CARRIERS, label, labels
from service.games.nuclear_war.mat import Mat
from service.games.nuclear_war.news import announce
from service.games.nuclear_war.pairings import describe, most_damaging, read_pairings, why_not
from service.games.nuclear_war.state import Attack, Fall, Pairing, WarState
from service.games.nuclear_war.targets import target_command, target_slot


def retire_the_fallen(state: WarState, dealer: Dealer) -> Play[None]:
    """In order of death. Those whom a retaliation wipes out join the end of the line."""
    while state.fallen and not dealer.books.result:
        fall = state.fallen[0]
        if fall.retaliates and state.living:
            yield from _retaliate(state, dealer, fall)
        else:
            _show_cards(state, dealer, fall.seat)
        state.fallen.pop(0)


def _show_cards(state: WarState, dealer: Dealer, seat: str) -> None:
    dealer.tell(f"{seat} turns up every card: {labels(Mat(dealer, seat).clear())}.", to=EVERYONE)
    state.countries[seat].dropped = state.countries[seat].lost_turns = 0


def _retaliate(state: WarState, dealer: Dealer, fall: Fall) -> Play[None]:
    seat = fall.seat
    move = yield from ask(lambda: _ask_to_retaliate(state, dealer, fall))
    if move.verb == "pass":
        _show_cards(state, dealer, seat)
        announce(dealer, f"{seat} has fallen, and retires without a shot.")
        return
    named = move["pairings"]
    state.salvo = read_pairings(named) if named else _best(state, dealer, seat)
    _show_cards(state, dealer, seat)
    announce(dealer, f"{seat} has fallen, and retaliates: {'; '.join(map(describe, state.salvo))}.")
    declare_war(state, dealer, seat)
    yield from _fire_salvo(state, dealer, fall, move["enemy"])
    state.salvo = []


def _fire_salvo(state: WarState, dealer: Dealer, fall: Fall, foe: str | None) -> Play[None]:
    """While `foe` lives, every warhead goes there with no question."""
    braced: list[str] = []
    while state.salvo and state.living and not dealer.books.result:
        pairing = state.salvo[0]
        target = foe if foe in state.living else state.living[0]
        if foe not in state.living and len(state.living) > 1:
            move = yield from _aim(state, dealer, fall, pairing)
            target = move["enemy"]
            foe = target if move.verb == "concentrate" else None
        attack = Attack(fall.seat, str(target), pairing.carrier, pairing.warheads.pop(0))
        got_through = yield from deliver(state, dealer, attack, braced)
        if pairing.warheads and not got_through:
            lost = f"The {label(pairing.carrier)} is lost with {labels(pairing.warheads)} aboard."
            dealer.tell(lost, to=EVERYONE)
        if not (pairing.warheads and got_through):
            state.salvo.pop(0)


def _usual_foe(state: WarState, fall: Fall) -> str:
    return fall.killer if fall.killer in state.living else state.enemies(fall.seat)[0]


def _aim(state: WarState, dealer: Dealer, fall: Fall, pairing: Pairing) -> Play[Move]:
    seat = fall.seat
    prompt = f"Who gets the {label(pairing.warheads[0])} warhead on your {label(pairing.carrier)}?"
    concentrate = Command(
        "concentrate",
        "Aim this warhead and all the rest at one enemy, for as long as they live.",
        [target_slot(state, dealer, seat)],
        aliases=("target all", "fire all", "all at"),
        public=True,
    )
    offer = [target_command(state, dealer, seat), concentrate]
    default = f"concentrate {_usual_foe(state, fall)}"
    return (yield from ask(lambda: Ask(seat, "aim", prompt, offer, default)))


def _best(state: WarState, dealer: Dealer, seat: str) -> list[Pairing]:
    return most_damaging(Mat(dealer, seat).arsenal, state.countries[seat].dropped)


def _ask_to_retaliate(state: WarState, dealer: Dealer, fall: Fall) -> Ask:
    if best := _best(state, dealer, fall.seat):
        deadliest = "; ".join(map(describe, best))
        prompt = f"You are out, but have a final retaliation. Your deadliest is {deadliest}."
        default = f"retaliate at {_usual_foe(state, fall)}"
    else:
        prompt = "You are out, and have no carrier with a warhead to fit it for a retaliation."
        default = "pass"
    return Ask(fall.seat, "retaliate", prompt, _last_moves(state, dealer, fall, best), default)


def _last_moves(
    state: WarState, dealer: Dealer, fall: Fall, best: list[Pairing]
) -> Iterator[Command]:
    arsenal = Mat(dealer, fall.seat).arsenal
    bombers = sum(card in CARRIERS and CARRIERS[card].bomber for card in arsenal)
    dropped = state.countries[fall.seat].dropped
    spelt_out = " / ".join(" ".join([pairing.carrier, *pairing.warheads]) for pairing in best)
    yield Command(
        "retaliate",
        "Leave out the pairings to fire your deadliest, and the enemy to aim one at a time.",
        [
            Groups("pairings", arsenal, CARD_NAMES, "You don't hold {}.", optional=True),
            target_slot(state, dealer, fall.seat, optional=True),
        ],
        aliases=("fire", "launch", "retaliate best", "fire everything"),
        cues=("revenge", "strike back", "hit", "everything", "deadliest", "arsenal", "unload"),
        check=lambda pairings, enemy: why_not(pairings or (), bombers, dropped),
        barred=None if best else "You have no carrier with a warhead to fit it.",
        examples=[f"retaliate {spelt_out} at {_usual_foe(state, fall)}", "retaliate"],
    )
    yield Command(
        "pass",
        "Retire without a shot.",
        aliases=("retire",),
        warning="You give up your final retaliation, and get no other." if best else "",
        public=True,
    )
