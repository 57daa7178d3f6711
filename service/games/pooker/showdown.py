"""The rule "Pooker: the Showdown": the Motion, the declaration, the showing and the prize."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from service.engine import (
    BANK,
    DECK,
    EVERYONE,
    PACK,
    PACK_NAMES,
    Ask,
    Choice,
    Command,
    Dealer,
    Groups,
    Move,
    Vocabulary,
    Worded,
)
from service.games.pooker import announcements
from service.games.pooker.best import best
from service.games.pooker.scoring import Arrangement, describe, total
from service.games.pooker.state import POINTS, Motion, PookerState, Showdown

CARDS_TO_DECLARE = 10
VERBS = ("motion", "declare", "vote", "show", "show nothing")
_SIDES = Vocabulary({"for": ["yes", "aye", "in favour", "in favor"], "against": ["no", "nay"]})


def calls(state: PookerState, dealer: Dealer, seat: str) -> Iterator[Command]:
    """The two ways to bring about a Showdown."""
    no_motion = "You have made your Motion for this round." if seat in state.movers else None
    yield Command(
        "motion",
        "Ask everyone to vote for a Showdown.",
        aliases=("motion to show", "move to show", "make a motion", "make a motion to show"),
        cues=(
            *("call for a showdown", "propose a showdown", "move for a showdown", "showdown"),
            *("move that we show", "show cards", "time to show", "call a vote"),
        ),
        barred="A Motion is already pending." if state.motion else no_motion,
        final=False,
        public=True,
    )
    held = dealer.count(seat, PACK)
    too_few = f"Declaring takes {CARDS_TO_DECLARE} cards, and you hold {held}."
    yield Command(
        "declare",
        "Start a Showdown now. You must then show two cards or more, and lose all that you show.",
        aliases=("declare showdown", "declare a showdown"),
        cues=("showdown now", "force a showdown", "start a showdown", "call a showdown"),
        barred=too_few if held < CARDS_TO_DECLARE else None,
        public=True,
    )


def ballots(state: PookerState) -> list[Ask]:
    if not state.motion:
        return []
    side = Choice("side", ["for", "against"], _SIDES, label="Your vote")
    cues = ("support", "oppose", "second", "agree", "disagree", "the motion")
    vote = Command("vote", "Vote for or against the Motion.", [side], cues=cues, public=True)
    prompt = f"{state.motion.mover} has made a Motion to Show Cards."
    voters = [seat for seat in state.players if seat not in state.motion.votes]
    return [Ask(seat, "motion", prompt, [vote], default="vote against") for seat in voters]


def awaited(state: PookerState, dealer: Dealer) -> list[str]:
    shown = state.showdown.shown if state.showdown else state.players
    return [seat for seat in state.players if seat not in shown and dealer.cards(seat, PACK)]


def asks(state: PookerState, dealer: Dealer) -> list[Ask]:
    """A sealed answer can be replaced until the hands are published."""
    assert state.showdown
    sealed = [seat for seat in state.players if state.sealed and seat in state.showdown.shown]
    return [
        *(_ask_to_show(state, dealer, seat) for seat in awaited(state, dealer)),
        *(replace(_ask_to_show(state, dealer, seat), answered=True) for seat in sealed),
    ]


def _last_chance(state: PookerState, hand: Sequence[str]) -> str:
    """Cards that are kept from the last Showdown never score."""
    assert state.showdown
    score = total(best(hand)) if state.closing else 0
    published = [] if state.sealed else state.showdown.shown.values()
    if not score or score < max(map(total, published), default=0):
        return ""
    return f"This is the last Showdown. Your cards score {score} now, and nothing if you keep them."


def _ask_to_show(state: PookerState, dealer: Dealer, seat: str) -> Ask:
    declarer = bool(state.showdown and state.showdown.declarer == seat)
    must_show = "You declared this Showdown, so you must show two cards or more."

    def check(hands: Arrangement) -> str | None:
        if declarer and sum(map(len, hands)) < 2:
            return must_show
        return None

    def offer() -> Iterator[Command]:
        hand = dealer.cards(seat, PACK)
        # With nothing that scores, the least that a declarer may show is the best there is.
        shortcuts = {"best": lambda: best(hand) or [hand[-2:]]}
        yield Command(
            "show",
            Worded(
                'Show hands of up to five cards, with "/" between them, or "show best".',
                tapped="Show hands of up to five cards.",
            ),
            [Groups("hands", hand, PACK_NAMES, "You don't hold {}.", most=5, shortcuts=shortcuts)],
            cues=("reveal", "lay down", "put down", "play", "best hand", "my hand"),
            check=check,
            examples=["show best"],
            public=not state.sealed,
        )
        yield Command(
            "show nothing",
            "Keep all your cards.",
            aliases=("show none", "show no", "pass", "fold"),
            cues=(
                "keep",
                "not showing",
                "nothing",
                "sit out",
                "hold on",
                "save",
                "none",
            ),
            barred=must_show if declarer else None,
            warning=_last_chance(state, hand),
            public=not state.sealed,
        )

    prompt = "Showdown! The highest total wins its score in points. Every card shown is lost."
    return Ask(seat, "showdown", prompt, offer(), "show best" if declarer else "show nothing")


def play(state: PookerState, dealer: Dealer, move: Move) -> None:
    seat = move.seat
    if move.verb == "motion":
        state.movers.append(seat)
        state.motion = Motion(seat, {seat: True})
        dealer.tell(f"{seat} makes a Motion to Show Cards.", to=EVERYONE)
    elif move.verb == "declare":
        begin(state, dealer, f"{seat} declares a Showdown.", declarer=seat)
    elif move.verb == "vote":
        assert state.motion
        state.motion.votes[seat] = move["side"] == "for"
        dealer.tell(f"{seat} votes {move['side']} the Motion.", to=EVERYONE)
    else:
        assert state.showdown
        hands = [list(hand) for hand in move["hands"]] if move.verb == "show" else []
        replaced = seat in state.showdown.shown
        state.showdown.shown[seat] = hands
        if replaced:
            dealer.tell("Your new answer replaces the one under seal.", to=seat)
        elif state.sealed:
            dealer.tell(f"{seat} has answered under seal.", to=EVERYONE)
        else:
            _publish(dealer, seat, hands)


def begin(state: PookerState, dealer: Dealer, cause: str, declarer: str | None = None) -> None:
    dealer.tell(
        f"{cause} The Motion lapses." if state.motion else cause, to=EVERYONE, weight="resolution"
    )
    state.motion, state.showdown, state.settled = None, Showdown(declarer), {}


def count_votes(state: PookerState, dealer: Dealer) -> None:
    """Close the Motion as soon as the votes still to come can't change its fate."""
    if not state.motion:
        return
    votes = [state.motion.votes.get(seat) for seat in state.players]
    count = announcements.vote_count(votes)
    if 2 * votes.count(True) > len(votes):
        state.motion = None
        begin(state, dealer, f"The Motion passes, with {count}, and a Showdown begins.")
    elif 2 * votes.count(False) >= len(votes):
        state.motion = None
        needed = len(votes) // 2 + 1
        text = f"The Motion fails, with {count}. It needed {needed}."
        dealer.tell(text, to=EVERYONE, weight="resolution")


def _publish(dealer: Dealer, seat: str, hands: Arrangement) -> None:
    shown = f"{describe(hands)}, for {total(hands)} in all" if hands else "nothing"
    dealer.tell(f"{seat} shows {shown}.", to=EVERYONE)


def settle(state: PookerState, dealer: Dealer) -> None:
    """Pay the prize and take in the cards, once everyone has answered."""
    if not state.showdown or awaited(state, dealer):
        return
    shown = {s: state.showdown.shown[s] for s in state.players if s in state.showdown.shown}
    state.showdown, state.settled = None, shown
    memo = f"Showdown in round {state.round}"
    for seat, hands in shown.items():
        if state.sealed:
            _publish(dealer, seat, hands)
        for card in (card for hand in hands for card in hand):
            dealer.transfer(seat, DECK, card, 1, "return", memo)
    highest = max(map(total, shown.values()), default=0)
    winners = [seat for seat, hands in shown.items() if highest and total(hands) == highest]
    share = highest // len(winners) if winners else 0
    for seat in winners:
        dealer.transfer(BANK, seat, POINTS, share, "prize", memo)
    announcements.showdown_result(dealer, shown, winners, share)
