"""The house rule of notices: a player says in public what they want, and what they can spare.

A notice is never checked against a hand. If it were, its going would show what had been traded.
"""

from collections.abc import Iterator, Sequence

from service.engine import EVERYONE, PACK, Command, Dealer, Many, Move, Worded, listing
from service.games.pooker.appraisal import sensible_swap
from service.games.pooker.state import Notice, PookerState
from service.games.pooker.wants import LOOSE, NOTICE_NAMES, spelt

VERBS = ("notice", "withdraw notice")
MAX_NAMED = 5
_NAMEABLE = [*PACK, *LOOSE]
_HALVES = (("wanted", "want", "What you want"), ("spare", "have", "What you can spare"))


def commands(state: PookerState, dealer: Dealer, seat: str) -> Iterator[Command]:
    def check(wanted: Sequence[str] | None, spare: Sequence[str] | None) -> str | None:
        if not wanted and not spare:
            typed = 'Say what you want or have, as in "notice want any 8 have 6S".'
            return Worded(typed, tapped="Choose a card that you want or can spare.", field="wanted")
        if _amended(state, seat, wanted, spare) == state.notices.get(seat):
            return "Your notice says that already."
        return None

    idea = sensible_swap(dealer.cards(seat, PACK))
    fresh = idea and not check(idea[1:], idea[:1])
    yield Command(
        "notice",
        "Tell everyone what you want or have. It binds nobody.",
        [
            Many(
                name, _NAMEABLE, NOTICE_NAMES, lead=lead, optional=True, most=MAX_NAMED, label=label
            )
            for name, lead, label in _HALVES
        ],
        aliases=("post notice", "post a notice"),
        cues=(
            *("want", "wanted", "need", "looking for", "collecting", "anyone have", "anyone got"),
            *("who has", "have", "spare", "going spare", "available", "advertise"),
        ),
        check=check,
        examples=[f"notice want {idea[1]} have {idea[0]}"] if idea and fresh else [],
        final=False,
        public=True,
        names_object=True,
    )
    yield Command(
        "withdraw notice",
        "Take your notice down.",
        aliases=("withdraw my notice", "cancel notice", "cancel my notice"),
        cues=("take down", "remove notice", "clear notice", "no longer looking"),
        barred=None if seat in state.notices else "You have no notice up.",
        final=False,
        public=True,
        names_object=True,
        minor=True,
    )


def _amended(
    state: PookerState, seat: str, wanted: Sequence[str] | None, spare: Sequence[str] | None
) -> Notice:
    """A half that is left out stays as it was."""
    before = state.notices.get(seat, Notice([], []))
    return Notice(list(wanted or before.wants), list(spare or before.has))


def play(state: PookerState, dealer: Dealer, move: Move) -> None:
    seat = move.seat
    if move.verb == "withdraw notice":
        del state.notices[seat]
        dealer.tell(f"{seat} takes their notice down.", to=EVERYONE)
        return
    notice = state.notices[seat] = _amended(state, seat, move["wanted"], move["spare"])
    halves = {"wants": notice.wants, "has": notice.has}
    says = listing(f"{verb} {spelt(named)}" for verb, named in halves.items() if named)
    dealer.tell(f"{seat} {says}.", to=EVERYONE)


def take_down(state: PookerState) -> None:
    """A Showdown changes the hands so much that every notice would be out of date."""
    kept = [] if state.showdown else state.players
    state.notices = {seat: state.notices[seat] for seat in kept if seat in state.notices}
