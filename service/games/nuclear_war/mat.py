"""One player's cards: the hand, and the places on the strategy mat."""

from collections import Counter
from collections.abc import Sequence

from service.engine import DECK, EVERYONE, Dealer
from service.games.nuclear_war.cards import CARDS, PLAYABLE, label

DISCARDS = "table:discards"
HAND_SIZE = 9


class Mat:
    def __init__(self, dealer: Dealer, seat: str) -> None:
        self._dealer = dealer
        self.seat = seat
        self.places = (f"{seat}:first", f"{seat}:second")
        self._force = f"{seat}:deterrent"
        self._pad = f"{seat}:carrier"

    def _in(self, *accounts: str) -> list[str]:
        return [card for account in accounts for card in self._dealer.cards(account, CARDS)]

    @property
    def deterrent(self) -> list[str]:
        return self._in(self._force)

    @property
    def free(self) -> list[str]:
        """The cards that can be played. The Deterrent Force is still part of the hand."""
        return self._in(self.seat, self._force)

    @property
    def queue(self) -> list[str]:
        """The face-down cards, in the order in which they will be turned up."""
        return self._in(*self.places)

    @property
    def carrier(self) -> str | None:
        return next(iter(self._in(self._pad)), None)

    @property
    def arsenal(self) -> list[str]:
        """What a retaliation can use, with a face-up carrier first. Unplayed Secrets are lost."""
        cards = self._in(self._pad, self.seat, self._force, *self.places)
        return [card for card in cards if card in PLAYABLE]

    @property
    def size(self) -> int:
        """What counts toward the nine cards, which a face-up carrier does not."""
        accounts = (self.seat, self._force, *self.places)
        return sum(self._dealer.count(account, CARDS) for account in accounts)

    def _move(self, source: str, target: str, card: str, kind: str) -> None:
        self._dealer.transfer(source, target, card, 1, kind)

    def _empty(self, source: str, target: str, kind: str) -> None:
        for card, copies in Counter(self._in(source)).items():
            self._dealer.transfer(source, target, card, copies, kind)

    def draw(self) -> str:
        if not self._dealer.count(DECK, CARDS):
            self._empty(DISCARDS, DECK, "shuffle")
            self._dealer.tell("The discards are shuffled to make a new deck.", to=EVERYONE)
        return self._dealer.draw(DECK, self.seat, CARDS)

    def play(self, card: str, target: str) -> None:
        """A copy in the hand goes before one on show, which would give the move away."""
        if self._dealer.balance(self.seat, card):
            self._move(self.seat, target, card, "play")
            return
        self._move(self._force, target, card, "play")
        self._dealer.tell(f"{label(card)} leaves {self.seat}'s Deterrent Force.", to=EVERYONE)

    def deter(self, cards: Sequence[str]) -> None:
        self._empty(self._force, self.seat, "withdraw")
        for card in cards:
            self._move(self.seat, self._force, card, "deter")

    def commit(self, cards: Sequence[str]) -> None:
        """Place two cards face down, taking back any that lie there."""
        for place in self.places:
            self._empty(place, self.seat, "withdraw")
        for card, place in zip(cards, self.places, strict=True):
            self.play(card, place)

    def advance(self, card: str) -> str:
        """Place a card at the back of the queue. The front one is turned onto the discards."""
        first, second = self.places
        turned = self.queue[0]
        self._empty(first, DISCARDS, "turn")
        self._empty(second, first, "advance")
        self.play(card, second)
        return turned

    def ready(self, carrier: str) -> None:
        """Keep the carrier that was just turned up."""
        self._move(DISCARDS, self._pad, carrier, "ready")

    def scrap_carrier(self) -> None:
        self._empty(self._pad, DISCARDS, "discard")

    def clear(self) -> list[str]:
        """Discard everything, and return what there was."""
        accounts = (self.seat, self._force, *self.places, self._pad)
        cards = self._in(*accounts)
        for account in accounts:
            self._empty(account, DISCARDS, "discard")
        return sorted(cards, key=list(CARDS).index)
