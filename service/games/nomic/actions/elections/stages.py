"""An election's course: it opens, nominations close, and the vote is counted."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from service.engine import (
    EVERYONE,
    Ask,
    Dealer,
    Move,
    Throw,
    barred_lines,
    counted,
    listing,
    roll_for_all,
)
from service.games.nomic.actions import talk_and_dice
from service.games.nomic.actions.builders import Handlers, Verdict, announce, find, timer
from service.games.nomic.actions.elections import runoff
from service.games.nomic.actions.office import offices
from service.games.nomic.actions.votes import strength
from service.games.nomic.office_state import Election
from service.games.nomic.onlooking import secret_counts
from service.games.nomic.state import NomicState

SHELF = "elections"


def of_office(state: NomicState, office: str) -> Election | None:
    return next((election for election in state.elections if election.office == office), None)


def numbered(state: NomicState, number: str) -> Election | None:
    return next((e for e in state.elections if str(e.number) == number), None)


def note(dealer: Dealer, election: Election, text: str, *, urgent: bool = False) -> None:
    status = "VOTING" if election.voters else "NOMINATIONS"
    announce(dealer, SHELF, election.number, text, status, urgent=urgent)


def _title(election: Election) -> str:
    return f"Election {election.number}, for {election.office}"


def begin(state: NomicState, dealer: Dealer, office: str, why: str) -> Election:
    state.elections.append(election := Election(dealer.number("election"), office))
    how = f'{why} To stand, send "nominate myself for {office}".'
    text = f"{_title(election)}: nominations are open.\n{barred_lines(how)}"
    note(dealer, election, text, urgent=True)
    return election


def call_off(state: NomicState, dealer: Dealer, office: str, why: str) -> None:
    if election := of_office(state, office):
        state.elections.remove(election)
        text = f"{_title(election)}, is called off: {why}."
        announce(dealer, SHELF, election.number, text, "CALLED OFF")


def strike(state: NomicState, dealer: Dealer, seat: str) -> None:
    """For a member who leaves. Their ballots stand, as their votes do."""
    for election in state.elections:
        election.nominees.pop(seat, None)
        if seat in election.candidates:
            election.candidates.remove(seat)
            note(dealer, election, f"{seat} has left, and no longer stands for {election.office}.")


def yet_to_vote(state: NomicState, dealer: Dealer, election: Election) -> list[str]:
    """Nobody waits for an inactive member or a bot."""
    awaited = set(state.active) - {*election.ballots, *dealer.books.bots}
    return [name for name in election.voters if name in awaited]


def timers(state: NomicState, dealer: Dealer) -> Iterator[Ask]:
    for election in state.elections:
        number, office = election.number, election.office
        if election.voters:
            wait, late = state.period("voting period"), yet_to_vote(state, dealer, election)
            yield timer("end election", number, f"The election for {office} closes", wait, late)
        else:
            wait, late = state.period("nomination period"), list(election.nominees)
            yield timer("end nominations", number, f"Nominations for {office} close", wait, late)


def _end_nominations(state: NomicState, dealer: Dealer, move: Move) -> None:
    election = find(state.elections, move["number"])
    lapsed = [f"Nominated, and did not accept: {listing(election.nominees)}."]
    lapsed, election.nominees = lapsed if election.nominees else [], {}
    if len(election.candidates) < 2:
        decide(state, dealer, election, lapsed)
        return
    election.voters, election.secret = list(state.members), state.is_on("secret votes")
    lines = [
        f"The candidates are {listing(election.candidates)}.",
        *lapsed,
        f'To vote, send "elect NAME as {election.office}". You may name several, your favourite '
        f'first: "elect NAME then NAME as {election.office}".',
    ]
    head = f"{_title(election)}: the {'secret ' * election.secret}vote is open."
    note(dealer, election, "\n".join([head, *map(barred_lines, lines)]), urgent=True)


def _ballots_cast(election: Election, strengths: Mapping[str, int]) -> list[str]:
    turnout = f"{counted(len(election.ballots), 'member')} voted"
    if election.secret:
        return [f"{turnout}, in secret."]
    alike = defaultdict(list)
    for voter, ranking in election.ballots.items():
        alike[" then ".join(ranking)].append(f"{voter} ({strengths[voter]})")
    return [f"{turnout}.", *(f"For {ranking}: {', '.join(by)}" for ranking, by in alike.items())]


def decide(
    state: NomicState, dealer: Dealer, election: Election, remarks: Sequence[str] = ()
) -> None:
    def draw(tied: Sequence[str]) -> tuple[str, str]:
        faces = ", ".join(f"{face} {name}" for face, name in enumerate(tied, start=1))
        reason = f"who is out of election {election.number}: {faces}"
        roll = roll_for_all(dealer, "the table", Throw(1, len(tied)), reason)
        announce(dealer, talk_and_dice.SHELF, roll.number, roll.text, roll.total)
        return tied[int(roll.total) - 1], f"tied in every round, by roll {roll.number}"

    state.elections.remove(election)
    office, winner = election.office, next(iter(election.candidates), None)
    if len(election.candidates) > 1:
        strengths = {voter: strength.of(state, dealer, voter) for voter in election.ballots}
        ballots = [(names, strengths[voter]) for voter, names in election.ballots.items()]
        add_up = secret_counts.rounds(dealer.givens, election)
        winner, rounds = runoff.count(election.candidates, ballots, draw, add_up)
        working = [*_ballots_cast(election, strengths), *rounds]
    else:
        working = [f"{winner} is unopposed." if winner else "There is no candidate."]
    if winner:
        outcome = offices.install(state, dealer, office, winner, f"election {election.number}")
    else:
        outcome = offices.not_yours(state, office)
    head = f"{_title(election)}: {winner or 'nobody'} is elected."
    text = "\n".join([head, *map(barred_lines, [*working, *remarks, outcome])])
    status = f"WON BY {winner}" if winner else "NO WINNER"
    announce(dealer, SHELF, election.number, text, status, verdict=Verdict(working[-1]))


def _end_election(state: NomicState, dealer: Dealer, move: Move) -> None:
    decide(state, dealer, find(state.elections, move["number"]))


def _close(state: NomicState, dealer: Dealer, move: Move) -> None:
    election = of_office(state, move["office"])
    assert election
    dealer.tell(f"All have voted for {election.office}, and {move.seat} closes it.", to=EVERYONE)
    decide(state, dealer, election)


HANDLERS: Handlers = {
    "end nominations": _end_nominations,
    "end election": _end_election,
    "close election": _close,
}
