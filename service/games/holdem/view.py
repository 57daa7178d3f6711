"""What a player of Hold'em can see."""

from dataclasses import dataclass

from service.engine import DECK, Dealer
from service.games.holdem.cards import BOARD, CARDS, JOKER, ROLES, role_account
from service.games.holdem.dealing import hand
from service.games.holdem.endings import verdict
from service.games.holdem.ranking import best_five, category
from service.games.holdem.standings import hands_in_words
from service.games.holdem.state import Finding, HoldemState
from service.games.holdem.states import POSTAL_CODES, STATES


@dataclass(frozen=True)
class Identity:
    """Each part is None until it has been chosen or dealt."""

    role: str | None
    role_card: str | None
    home: str | None


@dataclass(frozen=True)
class Player:
    discards: int
    folded: bool
    revealed: list[str] | None
    # What the revealed cards make, such as "two pair".
    made: str | None
    won: bool
    # The same in full, such as "two pair, kings and fours, with a nine kicker".
    described: str | None


@dataclass(frozen=True)
class Proposal:
    proposer: str
    motion: str


@dataclass(frozen=True)
class HoldemView:
    round: int
    year: int | None
    button: str
    # All fifty states by postal code, and those that survive with their codes.
    states: dict[str, str]
    surviving: dict[str, str]
    lost: list[str]
    not_admitted: list[str]
    board: list[str]
    players: dict[str, Player]
    proposal: Proposal | None
    failed: dict[str, int]
    # Everyone's role and home, once the game is decided.
    unmasked: dict[str, Identity]
    # And then who has won and why, although the winners may have yet to tell their story.
    verdict: str | None
    # The rest is None or empty for a spectator.
    me: Identity | None
    hand: list[str]
    # Its best five cards with the community cards, during the showdown.
    best: list[str]
    findings: dict[str, Finding]
    # For the winner who is acting: the community cards left to give, and the deck during Intel.
    board_left: list[str]
    deck: list[str]


def build_view(state: HoldemState, dealer: Dealer, seat: str | None) -> HoldemView:
    current, vote = state.round, state.vote
    unmasked = dealer.seats if state.ending or dealer.books.result else []
    surviving = {name: POSTAL_CODES[name] for name in state.surviving}
    held, words = hand(dealer, seat) if seat else [], hands_in_words(current)
    to_show = seat and state.phase == "showdown" and current.board
    return HoldemView(
        round=current.number,
        year=state.year,
        button=state.button,
        states={code: name for name, code in POSTAL_CODES.items()},
        surviving=surviving,
        lost=[name for name in STATES if name not in surviving],
        not_admitted=list(state.not_admitted),
        board=list(current.board),
        players={other: _player(state, other, words.get(other)) for other in dealer.seats},
        proposal=Proposal(vote.proposer, vote.motion) if vote else None,
        failed=dict(state.failed),
        unmasked={other: _identity(state, dealer, other) for other in unmasked},
        verdict=_verdict(state, dealer),
        me=_identity(state, dealer, seat) if seat else None,
        hand=held,
        best=best_five(held, current.board) if to_show and JOKER not in held else [],
        findings=dict(state.findings.get(seat, {})) if seat else {},
        board_left=dealer.cards(BOARD, CARDS) if seat in current.saw_board[-1:] else [],
        deck=dealer.cards(DECK, CARDS) if seat and seat == current.searching else [],
    )


def _verdict(state: HoldemState, dealer: Dealer) -> str | None:
    ending, result = state.ending, dealer.books.result
    # A moderator may have ended the game otherwise, while it waited for the story.
    if not ending or (result and result.reason != ending.reason):
        return None
    return verdict(ending.reason, [seat for seat in ending.winners if seat in dealer.contenders])


def _identity(state: HoldemState, dealer: Dealer, seat: str) -> Identity:
    card = next(iter(dealer.cards(role_account(seat), ROLES)), None)
    return Identity(ROLES[card] if card else None, card, state.homes.get(seat))


def _player(state: HoldemState, seat: str, described: str | None) -> Player:
    current = state.round
    revealed = current.revealed.get(seat)
    return Player(
        discards=current.discards.get(seat, 0),
        folded=seat in current.folded,
        revealed=revealed,
        made=category([*revealed, *current.board]) if revealed else None,
        won=seat in current.winners,
        described=described,
    )
