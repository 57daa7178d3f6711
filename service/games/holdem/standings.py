"""Tell the table who has won a showdown, and why."""

from collections.abc import Sequence

from service.engine import EVERYONE, Dealer, listing
from service.games.holdem.describing import decider, describe
from service.games.holdem.ranking import best_five
from service.games.holdem.state import Round


def hands_in_words(current: Round) -> dict[str, str]:
    """Each hand that has been shown, down to the card that sets it apart from the others."""
    fives = {seat: best_five(cards, current.board) for seat, cards in current.revealed.items()}
    return {seat: describe(five, fives.values()) for seat, five in fives.items()}


def announce(current: Round, best_first: Sequence[str], dealer: Dealer) -> None:
    """`best_first` is the seats that have revealed."""
    if not best_first:
        text = f"Everyone folds in round {current.number}, so nobody acts."
        dealer.tell(text, to=EVERYONE, weight="resolution")
        return
    winners, losers = current.winners, best_first[len(current.winners) :]
    fives = {seat: best_five(current.revealed[seat], current.board) for seat in best_first}
    words, best = hands_in_words(current), fives[winners[0]]
    reasons = []
    if len(winners) > 1:
        same = all(set(fives[seat]) <= set(current.board) for seat in winners)
        why = "They play the same five community cards" if same else "Suits break no tie"
        reasons.append(f"{why}, so each acts.")
    if losers:
        beaten = f"Next best: {losers[0]}, {words[losers[0]]}."
        reasons.append(decider(best, fives[losers[0]]) or beaten)
    elif len(winners) == 1:
        reasons.append("Everyone else folded.")
    wins = "wins" if len(winners) == 1 else "tie in"
    dealer.tell(
        f"{listing(winners)} {wins} round {current.number} with {words[winners[0]]}"
        f" ({' '.join(best)}). {' '.join(reasons)}",
        to=EVERYONE,
        weight="resolution",
        facts={
            "round": current.number,
            "board": current.board,
            "winners": winners,
            "why": " ".join(reasons),
            "hands": [
                {"seat": s, "cards": current.revealed[s], "five": fives[s], "words": words[s]}
                for s in best_first
            ],
        },
    )
    for seat in winners:
        dealer.tell("You win an action.", to=seat, weight="gain")
    for seat in losers:
        dealer.tell(f"Your hand loses: {words[seat]}.", to=seat, weight="loss")
