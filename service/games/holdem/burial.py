"""House rule: a missed deadline must not give away a Communist who holds the second joker.

Anyone else who is late keeps their cards and reveals them, so a late discard or fold would be
proof. For the same reason `keep`, `reveal` and `fold` are sealed in the log, as `bury` is.
"""

from collections.abc import Sequence

from service.engine import DECK, Command, Dealer, Worded
from service.games.holdem.cards import CARDS, JOKER
from service.games.holdem.dealing import hand
from service.games.holdem.ranking import place

BURY = f"bury {JOKER}"


def bury_command(in_time: str, *, final: bool = True) -> Command:
    """A default has to be a legal move. Sent in time, it does what the rule book demands."""
    return Command(BURY, f"Leave it to the host, who {in_time}.", final=final, minor=True)


def bury_prompt(duty: str, if_late: str) -> str:
    """A page explains the default beside the deadline, to keep its form in view."""
    return Worded(f"{duty} If you miss the deadline it is buried: {if_late}.", tapped=duty)


def bury(dealer: Dealer, seat: str, board: Sequence[str] = ()) -> None:
    """Change the joker unseen. It goes into the deck, whose size Intel could count."""
    choice = _least_useful(dealer, seat, board) if board else CARDS
    card = dealer.draw(DECK, seat, choice)
    dealer.transfer(seat, DECK, JOKER, 1, "shuffle")
    news = f"The joker goes back into the deck unseen, and you get {card}."
    dealer.tell(news, to=seat, weight="resolution")


def _least_useful(dealer: Dealer, seat: str, board: Sequence[str]) -> list[str]:
    cards = [*hand(dealer, seat), *board]
    places = {card: place([*cards, card]) for card in dealer.cards(DECK, CARDS)}
    worst = max(places.values())
    return [card for card in places if places[card] == worst]
