"""For the suite: change all that one seat cannot know."""

from service.engine import DECK, PACK, Dealer, Dice
from service.games.holdem.cards import BOARD, CARDS, DISCARDS, JOKER, ROLES, role_account
from service.games.holdem.dealing import HAND_SIZE, swap_joker_for_role
from service.games.holdem.state import Finding, HoldemState
from service.games.holdem.states import STATES


def redeal(state: HoldemState, dealer: Dealer, seat: str | None, dice: Dice) -> None:
    others = [other for other in dealer.seats if other != seat]
    findings = state.findings.get(seat or "", {})
    # At the end every role and home is public.
    masked = [] if state.ending else others
    just_seen = [other for other in findings if findings[other].round == state.round.number]
    _mix_cards(state, dealer, seat, [other for other in masked if other not in just_seen], dice)
    for other in masked:
        if other in state.homes and not (other in findings and findings[other].home):
            state.homes[other] = dice.choice(STATES)
    for other in others:
        _mix_memories(state, other, dice)


def _mix_cards(
    state: HoldemState, dealer: Dealer, seat: str | None, masked: list[str], dice: Dice
) -> None:
    current = state.round
    open_hands = [other for other in current.revealed if other not in current.changed]
    hands = [other for other in dealer.seats if other != seat and other not in open_hands]
    piles = [] if seat in current.saw_deck else [DECK]
    if seat not in current.discards and seat not in current.changed:
        piles.append(DISCARDS)

    # A card that has been face up can't be in the deck, or a role that was never changed.
    seen = [*current.board, *(card for cards in current.revealed.values() for card in cards)]
    unseen = [card for card in CARDS if card not in seen]
    roles = [card for card in unseen if card in ROLES]
    dealer.redeal([*piles, *map(role_account, masked)], roles, dice)
    dealer.redeal([*piles, *hands], [card for card in unseen if card != JOKER], dice)
    dealer.redeal([*piles, *(other for other in hands if other in masked)], unseen, dice)
    for other in masked:
        swap_joker_for_role(dealer, other)

    if seat not in current.saw_board:
        changed = [other for other in hands if other in current.changed]
        dealer.redeal([BOARD, *changed], [card for card in current.board if card in PACK], dice)


def _mix_memories(state: HoldemState, seat: str, dice: Dice) -> None:
    if state.vote and seat in state.vote.ballots:
        state.vote.ballots[seat] = bool(dice.below(2))
    if seat in state.face_down:
        state.face_down[seat] = dice.sample(CARDS, HAND_SIZE)
    findings = state.findings.get(seat, {})
    for target, old in findings.items():
        role = dice.choice(list(ROLES.values()))
        findings[target] = Finding(role, old.round, state.homes[target] if old.home else None)
