"""Points and other currencies: between members, and from and to the Bank."""

from collections.abc import Iterator

from service.engine import BANK, EVERYONE, Choice, Command, Dealer, Move, Number, Vocabulary
from service.games.nomic.actions.builders import Handlers, action, member_slot
from service.games.nomic.settings import MOST
from service.games.nomic.state import NomicState, Payment
from service.games.pooker.state import POINTS

MAX_CURRENCIES = 20


def currencies(dealer: Dealer) -> list[str]:
    return [POINTS, *dealer.books.currencies]


def sum_of(amount: int, currency: str) -> str:
    return f"{amount} {'point' if (amount, currency) == (1, POINTS) else currency}"


def sum_slots(dealer: Dealer) -> list[Number | Choice]:
    names = Vocabulary({name: [name.removesuffix("s")] for name in currencies(dealer)})
    return [Number("amount", 1, MOST), Choice("currency", currencies(dealer), names)]


def pay(dealer: Dealer, payment: Payment, kind: str, memo: str) -> None:
    """It may take a balance below zero."""
    accounts = (BANK, payment.member) if payment.amount > 0 else (payment.member, BANK)
    dealer.transfer(*accounts, payment.currency, abs(payment.amount), kind, memo, overdraw=True)


def take_back(dealer: Dealer, payment: Payment, memo: str) -> None:
    pay(dealer, Payment(payment.member, -payment.amount, payment.currency), "reversal", memo)


def commands(state: NomicState, dealer: Dealer, seat: str) -> Iterator[Command]:
    def check(amount: int, currency: str, name: str) -> str | None:
        held = dealer.balance(seat, currency)
        return f"You have {sum_of(held, currency)}." if held < amount else None

    held = [name for name in currencies(dealer) if dealer.balance(seat, name) > 0]
    others = member_slot(state, dealer, but=seat, lead="to")
    alone = None if others.options else "You are the only member."
    yield action(
        "transfer",
        "Give something of yours to another member.",
        [*sum_slots(dealer), others],
        check=check,
        barred=alone if held else "You have nothing to transfer.",
        examples=[f"transfer 1 {name} to {other}" for name in held for other in others.options[:1]],
    )


def _transfer(state: NomicState, dealer: Dealer, move: Move) -> None:
    seat, name, amount, currency = move.seat, move["name"], move["amount"], move["currency"]
    dealer.transfer(seat, name, currency, amount, "transfer", f"{seat} to {name}")
    dealer.tell(f"{seat} transfers {sum_of(amount, currency)} to {name}.", to=EVERYONE)
    balance = sum_of(dealer.balance(name, currency), currency)
    dealer.tell(f"You now have {balance}.", to=name, urgent=True)


HANDLERS: Handlers = {"transfer": _transfer}
