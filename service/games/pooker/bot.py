"""A bot that collects ranks and suits, trades away its loose cards, and shows when it may win."""

from collections import Counter
from collections.abc import Sequence

from service.engine import PACK, Ask, Dice
from service.games.pooker.best import best
from service.games.pooker.scoring import total
from service.games.pooker.trading import MAX_OPEN_OFFERS
from service.games.pooker.view import PookerView, SeenOffer

# What so many cards of one rank, or of one suit, promise. Exact scores would miss near hands.
_OF_A_RANK = (0, 0, 8, 28, 60, 80)
_OF_A_SUIT = (0, 0, 0, 2, 8, 24)
_WORTH_THE_FEE = 4
# Offers in a round. It bounds the haggling, which between two bots would never end.
_MAX_OFFERS = 3
_STRONG = 60


def _promise(hand: Sequence[str]) -> int:
    ranks = Counter(PACK[card].rank for card in hand).values()
    suits = Counter(PACK[card].suit for card in hand).values()
    tables = ((_OF_A_RANK, ranks), (_OF_A_SUIT, suits))
    return sum(n // 5 * table[5] + table[n % 5] for table, counts in tables for n in counts)


def _gain(hand: Sequence[str], give: Sequence[str], get: Sequence[str]) -> int:
    return _promise([*(Counter(hand) - Counter(give)).elements(), *get]) - _promise(hand)


def _loosest(hand: Sequence[str]) -> list[str]:
    """The hand, with the cards that would be missed least first."""
    ranks = Counter(PACK[card].rank for card in hand)
    suits = Counter(PACK[card].suit for card in hand)
    return sorted(hand, key=lambda card: (ranks[PACK[card].rank], suits[PACK[card].suit]))


def choose(view: PookerView, ask: Ask, dice: Dice) -> str | None:
    hand = view.hand or []
    if view.showdown:
        return "show best" if _worth_showing(view, ask.seat) else "show nothing"
    if ask.default:
        return "vote for" if total(best(hand)) >= _STRONG else "vote against"
    if offer := next((offer for offer in view.offers if not offer.mine), None):
        return _answer(view, ask.seat, offer)
    if view.players[ask.seat].ready:
        return None
    return _bargain(view, ask.seat, dice) or _call(view, ask) or "ready"


def _worth_showing(view: PookerView, seat: str) -> bool:
    assert view.showdown
    score, shown = total(best(view.hand or [])), view.showdown.shown
    if view.showdown.declarer == seat:
        return True
    if score <= max((showing.score for showing in shown.values()), default=0):
        return False
    yet_to_show = [s for name, s in view.players.items() if name != seat and name not in shown]
    # A hand seldom scores more than about seven for each card in it.
    return view.showdown.last or all(score >= 7 * rival.cards for rival in yet_to_show)


def _can_offer(view: PookerView, seat: str) -> bool:
    return bool(view.hand and view.players[seat].points and view.offers_made < _MAX_OFFERS)


def _answer(view: PookerView, seat: str, offer: SeenOffer) -> str:
    hand = view.hand or []
    held = not Counter(offer.give) - Counter(hand)
    if held and view.players[seat].points and _gain(hand, offer.give, offer.take) >= _WORTH_THE_FEE:
        return f"accept {offer.number}"
    spare = _loosest(hand)[: len(offer.take)]
    busy = any(other.mine and other.other == offer.other for other in view.offers)
    fair = len(spare) == len(offer.take) and _gain(hand, spare, offer.take) >= _WORTH_THE_FEE
    # A seat taken over from a person may come with all the offers that it is allowed.
    full = sum(other.mine for other in view.offers) >= MAX_OPEN_OFFERS
    if fair and not busy and not full and _can_offer(view, seat):
        return f"counter {offer.number} {' '.join(spare)} for {' '.join(offer.take)}"
    return f"decline {offer.number}"


def _bargain(view: PookerView, seat: str, dice: Dice) -> str | None:
    """One offer in a round: a loose card for one more of the rank held most."""
    if view.offers_made or not _can_offer(view, seat):
        return None
    if view.offers:
        return f"withdraw {view.offers[0].number}"
    partners = [name for name, other in view.players.items() if name != seat and other.cards]
    ordered = _loosest(view.hand or [])
    wanted = dice.choice([card for card in PACK if PACK[card].rank == PACK[ordered[-1]].rank])
    if partners and _gain(ordered, ordered[:1], [wanted]) >= _WORTH_THE_FEE:
        return f"offer {dice.choice(partners)} {ordered[0]} for {wanted}"
    return None


def _call(view: PookerView, ask: Ask) -> str | None:
    hand = view.hand or []
    if _promise(hand) < _STRONG:
        return None
    rivals = max(other.cards for name, other in view.players.items() if name != ask.seat)
    if total(best(hand)) < max(_STRONG, 9 * rivals):
        return None
    usable = [command.verb for command in ask.commands if not command.barred]
    return next((verb for verb in ("declare", "motion") if verb in usable), None)
