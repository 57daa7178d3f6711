"""Propose a Vote: a speech, secret ballots with notes, and the count."""

import re
from functools import partial

from service.engine import EVERYONE, Ask, Command, Dealer, Move, Play, Vocabulary, Worded, listing
from service.games.holdem.asking import answered, poll
from service.games.holdem.endings import disarm, launch
from service.games.holdem.slots import BallotNote, OneOf, relay, saying, why_not_public
from service.games.holdem.state import DISARM, LAUNCH, HoldemState, Vote

_MOTIONS = {LAUNCH: ["launching"], DISARM: ["disarming", "disarmament"]}
_MOTION_NAMES = Vocabulary(_MOTIONS)
_BALLOTS = {"yes": ["aye", "yea", "for", "in favor", "in favour"], "no": ["nay", "against"]}
_STAKES = {
    LAUNCH: "the Hawks and Moderates who voted yes win",
    DISARM: "any Communists win, or else the Doves and Moderates who voted yes",
}
_STRAY_BALLOT = re.compile(r"\bvoting (no|nay|against)\W*$", re.IGNORECASE)


def _ballot_names(motion: str) -> Vocabulary:
    names = [motion, *_MOTIONS[motion]]
    in_favour = [f"{how} {name}" for how in ("", "for", "yes to") for name in names]
    opposed = [f"{how} {name}" for how in ("against", "no to", "not to") for name in names]
    return Vocabulary({"yes": _BALLOTS["yes"] + in_favour, "no": _BALLOTS["no"] + opposed})


_BALLOT_NAMES = {motion: _ballot_names(motion) for motion in _MOTIONS}
_OWN_BALLOT_NAMES = Vocabulary(_BALLOTS)


def propose_command(dealer: Dealer, seat: str) -> Command:
    """It carries the proposer's ballot, which must be in before the others' notes arrive."""

    def check(motion: str, ballot: str | None, speech: str | None) -> str | None:
        if speech and _STRAY_BALLOT.search(speech):
            return Worded(
                'Everyone would read your ballot. Put "voting no" before "saying".',
                tapped="Everyone would read your ballot. Choose it above, and leave it out here.",
                field="speech",
            )
        return why_not_public(dealer, seat, speech)

    return Command(
        "propose",
        Worded(
            'Call a vote to launch or to disarm. You vote yes, unless you add "voting no".',
            tapped="Call a vote to launch or to disarm. If it passes, the game ends.",
        ),
        [
            OneOf("motion", list(_MOTIONS), _MOTION_NAMES, label="A vote to"),
            OneOf(
                "ballot",
                list(_BALLOTS),
                _OWN_BALLOT_NAMES,
                lead="voting",
                optional=True,
                label="Your own ballot, if not yes",
            ),
            saying("speech", "Think of your families.", usual=True),
        ],
        aliases=("propose a vote", "propose a vote for", "propose vote", "propose we"),
        cues=("call a vote", "put it to a vote", "move that", "motion", "suggest", "vote"),
        check=check,
        examples=["propose disarm saying Think of your families.", "propose launch"],
    )


def hold_vote(state: HoldemState, dealer: Dealer, move: Move) -> Play[None]:
    vote = state.vote = Vote(move.seat, move["motion"], {move.seat: move["ballot"] != "no"})
    news = f"{vote.proposer} proposes a vote to {vote.motion}."
    dealer.tell(news, to=EVERYONE, weight="resolution")
    relay(dealer, move, "speech")
    build = partial(_ask_to_vote, vote, len(dealer.seats))
    yield from poll(
        lambda: [seat for seat in dealer.seats if seat not in vote.ballots],
        build,
        partial(_collect, vote, dealer),
        together=True,
        # The proposer reads the others' notes, and so keeps the ballot that came before them.
        offers=lambda: answered(list(vote.ballots)[1:], build),
    )
    state.vote = None
    _count(state, dealer, vote)


def _ask_to_vote(vote: Vote, voters: int, seat: str) -> Ask:
    command = Command(
        "vote",
        f"Yes or no. Only {vote.proposer} sees your ballot, and your note if you add one.",
        [
            OneOf("ballot", list(_BALLOTS), _BALLOT_NAMES[vote.motion], label="Your secret ballot"),
            BallotNote(
                "note",
                lead="with",
                label=f"A note for {vote.proposer} alone",
                optional=True,
                private=True,
                runs_on=True,
                example="I trust you.",
            ),
        ],
        examples=["vote yes", "vote no", "vote no with a note: Ask me next round."],
    )
    needed = _needed(vote.motion, voters)
    prompt = f"Do you vote to {vote.motion}? If {needed} do, {_STAKES[vote.motion]}."
    return Ask(seat, "vote", prompt, [command], default="vote no")


def _collect(vote: Vote, dealer: Dealer, move: Move) -> None:
    vote.ballots[move.seat] = move["ballot"] == "yes"
    dealer.tell(f"You vote {move['ballot']}.", to=move.seat)
    if move.note:
        # A note can't be kept for the count: the state may not hold it, nor a replay restore it.
        pair = [move.seat, vote.proposer]
        dealer.tell(f"{move.seat}'s note to {vote.proposer}:", to=pair, note=move.note)


def passes(motion: str, in_favour: int, opposed: int) -> bool:
    return in_favour >= opposed + 2 if motion == LAUNCH else opposed < 2


def _needed(motion: str, voters: int) -> str:
    least = next(yes for yes in range(voters + 1) if passes(motion, yes, voters - yes))
    return f"{least} of the {voters}"


def _count(state: HoldemState, dealer: Dealer, vote: Vote) -> None:
    in_favour = [seat for seat in dealer.seats if vote.ballots[seat]]
    opposed = [seat for seat in dealer.seats if not vote.ballots[seat]]
    tally = f"For: {listing(in_favour) or 'nobody'}. Against: {listing(opposed) or 'nobody'}."
    count = f"{len(in_favour)} to {len(opposed)}"
    dealer.tell(f"You count the ballots, {count}. {tally}", to=vote.proposer, weight="resolution")
    if not passes(vote.motion, len(in_favour), len(opposed)):
        state.failed[vote.motion] = state.round.number
        # While the game goes on, a count such as 1 to 3 would give away every ballot.
        short = f"fewer than {_needed(vote.motion, len(dealer.seats))} voted yes"
        news = f"The vote to {vote.motion} fails: {short}. Only {vote.proposer} sees the count."
        dealer.tell(news, to=EVERYONE, weight="resolution")
        return
    dealer.tell(f"The vote to {vote.motion} passes, {count}.", to=EVERYONE, weight="resolution")
    (launch if vote.motion == LAUNCH else disarm)(state, dealer, in_favour)
