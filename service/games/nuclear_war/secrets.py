"""Drawing cards, and the Secrets that are played the moment they are drawn."""

from service.engine import EVERYONE, Ask, Dealer, Play
from service.games.nuclear_war.cards import SECRETS, Secret, label
from service.games.nuclear_war.mat import DISCARDS, Mat
from service.games.nuclear_war.news import tell_gain, tell_loss, tell_of_card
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
    text = f"{_title(secret)}: {_WORDING[secret.effect].format(secret.millions)}"
    if secret.peace_only and state.war:
        tell_of_card(dealer, f"{seat} plays {text}. It does nothing in war.")
    elif secret.effect in ("gain", "stall", "lose"):
        _carry_out(state, dealer, secret, seat, seat)
    else:
        if len(state.enemies(seat)) > 1:
            dealer.tell(f"{seat} turns up {text}.", to=EVERYONE)
        enemy = yield from choose_target(state, dealer, seat, f"You play {text}. Which enemy?")
        _carry_out(state, dealer, secret, seat, enemy)


def asks_whom_to_give(ask: Ask) -> bool:
    """Every other Secret that asks for an enemy harms them."""
    return any(one.label in ask.prompt for one in SECRETS.values() if one.effect == "give")


def _title(secret: Secret) -> str:
    return f"the {'Top Secret' if secret.top else 'Secret'} {secret.label}"


def _carry_out(state: WarState, dealer: Dealer, secret: Secret, seat: str, target: str) -> None:
    title, millions = _title(secret), secret.millions
    played = f"{seat} plays {title}"
    match secret.effect:
        case "gain":
            gain(state, dealer, seat, millions)
            tell_of_card(dealer, f"{played}, and gains {millions}M.")
            tell_gain(dealer, seat, millions, title)
        case "take" | "give":
            loser, winner = (target, seat) if secret.effect == "take" else (seat, target)
            moved = win_over(state, dealer, Fall(loser, seat, retaliates=True), millions, to=winner)
            deed = f"takes {moved}M from" if winner == seat else f"gives {moved}M to"
            tell_of_card(dealer, f"{played}, and {deed} {target}.", victim=loser)
            tell_loss(dealer, loser, moved, title)
            tell_gain(dealer, winner, moved, title)
        case "destroy" | "lose":
            lost = kill(state, dealer, Fall(target, seat, retaliates=True), millions)
            who = "" if target == seat else f"{target} "
            tell_of_card(dealer, f"{played}, and {who}loses {lost}M.", victim=target)
            tell_loss(dealer, target, lost, title)
        case "delay" | "stall":
            state.countries[target].lost_turns += 1
            who = "" if target == seat else f"{target} "
            tell_of_card(dealer, f"{played}, and {who}will miss a turn.")
            dealer.tell(f"You lose a turn to {title}.", to=target, weight="loss")
