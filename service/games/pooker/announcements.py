"""What the players are told when something is decided: the result, its reason and its cost."""

from collections.abc import Mapping, Sequence

from service.engine import EVERYONE, PACK, Dealer, counted, listing
from service.games.pooker.scoring import Arrangement, name_of, total
from service.games.pooker.state import POINTS


def vote_count(votes: Sequence[bool | None]) -> str:
    """ "3 of 4 players for it and 1 against"."""
    against = f" and {votes.count(False)} against" if False in votes else ""
    return f"{votes.count(True)} of {counted(len(votes), 'player')} for it{against}"


def showdown_result(
    dealer: Dealer, shown: Mapping[str, Arrangement], winners: Sequence[str], share: int
) -> None:
    """Once the prize is paid and the cards are back in the Deck."""
    showers = sorted((seat for seat in shown if shown[seat]), key=lambda seat: -total(shown[seat]))
    if not winners:
        verdict = "Nobody scores, so there is no prize."
    elif len(winners) == 1:
        names = listing(name_of(hand) for hand in shown[winners[0]] if total([hand]))
        verdict = f"{winners[0]} wins {counted(share, 'point')} with {names}."
    else:
        verdict = f"{listing(winners)} tie, and each win {counted(share, 'point')}."
    scores = ", ".join(f"{seat} {total(shown[seat])}" for seat in showers)
    rest = " The rest showed nothing." if len(showers) < len(shown) else ""
    detail = f"Scores: {scores}.{rest}" if showers else "No cards were shown."
    verdict = f"The Showdown is over. {verdict}"
    facts = {"verdict": verdict, "detail": detail, "hands": shown[winners[0]] if winners else []}
    drawn = facts if len(winners) == 1 else None
    dealer.tell(f"{verdict} {detail}", to=EVERYONE, weight="resolution", facts=drawn)
    for seat in showers:
        cards = f"the {counted(sum(map(len, shown[seat])), 'card')} that you showed"
        if seat in winners:
            prize = f"You win {counted(share, 'point')}, and have {dealer.balance(seat, POINTS)}."
            dealer.tell(f"{prize} You give up {cards}.", to=seat, weight="gain")
        else:
            left = dealer.count(seat, PACK) or "none"
            dealer.tell(f"You lose {cards}, and have {left} left.", to=seat, weight="loss")


def final_points(dealer: Dealer, points: Mapping[str, int]) -> None:
    ranked = sorted(points, key=lambda seat: -points[seat])
    table = ", ".join(f"{seat} {points[seat]}" for seat in ranked)
    dealer.tell(f"Final points: {table}.", to=EVERYONE, weight="resolution")
