"""Drawing cards, and the Secrets that are played the moment they are drawn."""

from service.engine import EVERYONE, Dealer, Play
from service.games.nuclear_war.cards import SECRETS, Secret, label
from service.games.nuclear_war.mat import DISCARDS, Mat
from service.games.nuclear_war.population import gain, kill, win_over
from service.games.nuclear_war.state import Fall, WarState
from service.games.nuclear_war.targets import choose_target

SPENT = "table:spent"
# House rule: at a bigger table the deck is so thin that it would be mostly Secrets.
_MOST_SEATS_TO_RECYCLE = 6
_WORDING = {
    "gain": "gain {}M",
    "take": "take {}M from an enemy",
    "destroy": "an enemy loses {}M",
    "delay": "an enemy loses a turn",
    "stall": "lose a turn",
    "give": "give an enemy {}M",
    "lose": "lose {}M",
}


def draw_up_to(state: WarState, dealer: Dealer, seat: str, size: int) -> Play[None]:
    """Play and replace each Secret, held or drawn. It stops short if a country falls."""
    mat = Mat(dealer, seat)
    while not state.fallen:
        if held := dealer.cards(seat, SECRETS):
            yield from _play(state, dealer, seat, held[0])
        elif mat.size >= size:
            return
        elif (card := mat.draw()) not in SECRETS:
            dealer.tell(f"You draw {label(card)}.", to=seat)


def _recycles(dealer: Dealer) -> bool:
    chosen = dealer.options["recycle"]
    return len(dealer.seats) <= _MOST_SEATS_TO_RECYCLE if chosen is None else bool(chosen)


def _play(state: WarState, dealer: Dealer, seat: str, card: str) -> Play[None]:
    secret = SECRETS[card]
    dealer.transfer(seat, DISCARDS if _recycles(dealer) else SPENT, card, 1, "play")
    kind = "Top Secret" if secret.top else "Secret"
    text = f"the {kind} {secret.label}: {_WORDING[secret.effect].format(secret.millions)}"
    dealer.tell(f"{seat} plays {text}.", to=EVERYONE)
    if secret.peace_only and state.war:
        dealer.tell("It does nothing in war.", to=EVERYONE)
    elif secret.effect in ("gain", "stall", "lose"):
        _carry_out(state, dealer, secret, seat, seat)
    else:
        enemy = yield from choose_target(state, dealer, seat, f"You play {text}. Which enemy?")
        _carry_out(state, dealer, secret, seat, enemy)


def _carry_out(state: WarState, dealer: Dealer, secret: Secret, seat: str, target: str) -> None:
    match secret.effect:
        case "gain":
            gain(state, dealer, seat, secret.millions)
        case "take":
            win_over(state, dealer, Fall(target, seat, retaliates=True), secret.millions, to=seat)
        case "give":
            win_over(state, dealer, Fall(seat, seat, retaliates=True), secret.millions, to=target)
        case "destroy" | "lose":
            kill(state, dealer, Fall(target, seat, retaliates=True), secret.millions)
        case "delay" | "stall":
            state.countries[target].lost_turns += 1
            dealer.tell(f"{target} will miss a turn.", to=EVERYONE)
