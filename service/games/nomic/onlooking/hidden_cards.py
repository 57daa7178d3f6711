"""Pooker for an onlooker, whose hands have the right number of cards, but made-up ones."""

from collections import Counter

from service.engine import DECK, PACK, Dealer, Givens, Refusal
from service.games.nomic.actions import members
from service.games.nomic.state import NomicState
from service.games.pooker import trading
from service.games.pooker.state import Offer, PookerState
from service.games.pooker.trade import Side, swap

_OFFER = "offer"
_MAY_TRADE = ("offer", "counter", "accept")


def _able_to_trade(state: NomicState, dealer: Dealer) -> list[str]:
    pooker = state.pooker
    if not pooker or pooker.showdown:
        return []
    return [seat for seat in pooker.players if not Side(pooker, dealer, seat).cannot_offer()]


def trade(state: NomicState, dealer: Dealer, givens: Givens) -> str | None:
    """For an entry that may be an offer or a Trade. Returns who made the Trade, if it gives one."""
    able, offered = _able_to_trade(state, dealer), givens.marked(_OFFER)
    if len(able) > 1 and offered:
        givens.require("it may be a trade in Pooker, which costs points")
    if not (traders := givens.get("trade", tuple[str, str])):
        if able:
            givens.mark(_OFFER)
        return None
    sender, taker = traders
    if not (state.pooker and offered and sender != taker and {sender, taker} <= set(able)):
        raise Refusal(f"{sender} and {taker} can't have traded in Pooker.")
    members.hear(state, dealer, taker)
    swap(state.pooker, dealer, Offer(sender, taker, [], [], {}), taker, [])
    givens.trust("a trade in Pooker")
    return taker


def follow(
    state: NomicState, dealer: Dealer, givens: Givens, seat: str, text: str, key: str
) -> bool:
    """True if it was a private move, which can't be played without the hands."""
    pooker, (verb, *words) = state.pooker, text.split() or [""]
    if pooker and key.startswith("showdown") and (cards := Counter(w for w in words if w in PACK)):
        _hand_over(pooker, dealer, seat, cards)
        givens.trust("that cards shown in Pooker were held")
    if not (key.startswith("round") and verb in trading.VERBS):
        return False
    taker = trade(state, dealer, givens) if verb in _MAY_TRADE else None
    if taker != seat and (taker or verb == "accept"):
        raise Refusal(f"It does not give the trade that {seat} made.")
    members.hear(state, dealer, seat)
    givens.trust("that a private move in Pooker was legal")
    return True


def _hand_over(pooker: PookerState, dealer: Dealer, seat: str, cards: Counter[str]) -> None:
    """Swap in the cards that a player shows, from wherever they have not been shown already."""
    shown = pooker.showdown.shown if pooker.showdown else {}

    def loose(account: str) -> Counter[str]:
        seen = Counter(card for hand in shown.get(account, ()) for card in hand)
        return Counter(dealer.cards(account, PACK)) - seen

    hand, others = loose(seat), [other for other in (DECK, *pooker.players) if other != seat]
    for card, spare in zip((cards - hand).elements(), (hand - cards).elements(), strict=False):
        if holder := next((other for other in others if card in loose(other)), None):
            dealer.transfer(holder, seat, card, 1, "redeal")
            dealer.transfer(seat, holder, spare, 1, "redeal")
