"""What the winners of a round may do. The fifth action, the vote, has a file of its own."""

from collections.abc import Iterator, Sequence
from functools import partial

from service.engine import (
    DECK,
    EVERYONE,
    Ask,
    Choice,
    Command,
    Dealer,
    Move,
    Play,
    ask,
    counted,
    listing,
)
from service.games.holdem.cards import (
    BOARD,
    CARD_NAMES,
    CARDS,
    DISCARDS,
    JOKER,
    ROLES,
    role_account,
)
from service.games.holdem.dealing import (
    HAND_SIZE,
    begin_round,
    draw,
    end_round,
    hand,
    role,
    role_card,
    take_up_joker,
)
from service.games.holdem.endings import last_state_warning, lose_states, states_left
from service.games.holdem.slots import FALLEN, States, relay, saying, why_not_public
from service.games.holdem.state import Finding, HoldemState
from service.games.holdem.states import STATE_NAMES
from service.games.holdem.voting import hold_vote, propose_command


def take_actions(state: HoldemState, dealer: Dealer) -> Play[None]:
    for seat in state.round.winners:
        state.round.saw_board.append(seat)
        move = yield from ask(partial(_ask_to_act, state, dealer, seat))
        yield from _act(state, dealer, move)
        if state.ending:
            state.phase = "epilogue"
            return
    end_round(state, dealer)
    begin_round(state, dealer)
    state.phase = "discards"


def _act(state: HoldemState, dealer: Dealer, move: Move) -> Play[None]:
    match move.verb:
        case "nuke":
            _nuke(state, dealer, move)
        case "intel":
            yield from _intel(state, dealer, move.seat)
        case "check":
            _background_check(state, dealer, move.seat, move["player"])
        case "persuade":
            _persuade(state, dealer, move.seat, move["player"], move["card"])
        case "propose":
            yield from hold_vote(state, dealer, move)
        case _:
            dealer.tell(f"{move.seat} takes no action.", to=EVERYONE, weight="resolution")


def _ask_to_act(state: HoldemState, dealer: Dealer, seat: str) -> Ask:
    prompt = "You have won the round, and may take one action."
    if dealer.count(BOARD, CARDS) < len(state.round.board):
        prompt += f" Left of the community cards: {listing(dealer.cards(BOARD, CARDS)) or 'none'}."
    return Ask(seat, "act", prompt, _commands(state, dealer, seat), default="pass")


def _commands(state: HoldemState, dealer: Dealer, seat: str) -> Iterator[Command]:
    losers = [other for other in dealer.seats if other not in state.round.winners]
    player = Choice("player", losers, dealer.seat_names, "{} won this round, and is safe.")
    barred = None if losers else "Everyone won this round, and winners are safe from each other."
    cards = [*hand(dealer, seat), *dealer.cards(BOARD, CARDS)]
    missing = "{} is neither in your hand nor among the community cards."
    yield _nuke_command(state, dealer, seat)
    yield Command(
        "intel",
        "Look through the deck, then swap a card with it.",
        cues=("intelligence", "deck", "look through", "peek"),
        public=True,
    )
    yield Command(
        "check",
        "A Background Check: see a player's role and home.",
        [player],
        aliases=("background check", "background", "investigate"),
        cues=("look into", "find out", "vet", "role", "who", "spy on", "dig"),
        barred=barred,
        public=True,
    )
    yield Command(
        "persuade",
        "Slip a player one of your cards or a community card. A role card becomes their role.",
        [player, Choice("card", cards, CARD_NAMES, missing, lead="with")],
        aliases=("give",),
        cues=("slip", "hand", "convert", "turn", "send"),
        barred=barred,
    )
    yield propose_command(dealer, seat)
    yield Command(
        "pass",
        "Take no action.",
        aliases=("do nothing",),
        warning="You would give up the action that you have won.",
        public=True,
    )


def _nuke_command(state: HoldemState, dealer: Dealer, seat: str) -> Command:
    count = min(len(dealer.seats), len(state.surviving))

    def check(states: Sequence[str], narration: str | None) -> str | None:
        return why_not_public(dealer, seat, narration)

    return Command(
        "nuke",
        f"Strike {counted(count, 'state')} off the big board.",
        [
            States("states", state.surviving, STATE_NAMES, FALLEN, least=count, most=count),
            saying("narration", "So many lights at once."),
        ],
        cues=("bomb", "strike", "wipe out", "destroy", "hit", "blow up", "flatten", "take out"),
        check=check,
        warning=last_state_warning(state, count),
        public=True,
        examples=[f"nuke {' '.join(state.surviving[:count])}"],
    )


def _nuke(state: HoldemState, dealer: Dealer, move: Move) -> None:
    left = states_left(len(state.surviving) - len(move["states"]))
    news = f"{move.seat} nukes {listing(move['states'])}. {left}"
    dealer.tell(news, to=EVERYONE, weight="resolution")
    relay(dealer, move, "narration")
    lose_states(state, dealer, move["states"])


def _intel(state: HoldemState, dealer: Dealer, seat: str) -> Play[None]:
    state.round.saw_deck.append(seat)
    state.round.searching = seat
    news = f"{seat} calls for Intel, and looks through the deck."
    dealer.tell(news, to=EVERYONE, weight="resolution")
    dealer.tell(f"The deck holds {' '.join(dealer.cards(DECK, CARDS))}.", to=seat)
    move = yield from ask(partial(_ask_to_swap, dealer, seat))
    state.round.searching = None
    state.round.changed.append(seat)
    dealer.transfer(seat, DISCARDS, move["yours"], 1, "discard")
    dealer.transfer(DECK, seat, move["card"], 1, "intel")
    dealer.tell(f"{seat} swaps a card with the deck.", to=EVERYONE)
    dealer.tell(f"You give up {move['yours']}, and take {move['card']}.", to=seat, weight="gain")
    take_up_joker(dealer, seat)


def _ask_to_swap(dealer: Dealer, seat: str) -> Ask:
    held, deck = hand(dealer, seat), dealer.cards(DECK, CARDS)
    swap = Command(
        "swap",
        "Discard one of your cards, and take one from the deck.",
        [
            Choice("yours", held, CARD_NAMES, "You don't hold {}. Name your own card first."),
            Choice("card", deck, CARD_NAMES, "{} is not in the deck.", lead="for"),
        ],
    )
    prompt = "Which card do you take? A joker makes you a Communist. No other changes your role."
    # Jokers sort first, so the default never changes a role.
    return Ask(seat, "swap", prompt, [swap], default=f"swap {held[-1]} for {deck[-1]}")


def _background_check(state: HoldemState, dealer: Dealer, seat: str, target: str) -> None:
    found, home = role(dealer, target), state.homes[target]
    state.findings.setdefault(seat, {})[target] = Finding(found, state.round.number, home)
    dealer.tell(f"{seat} runs a Background Check on {target}.", to=EVERYONE, weight="resolution")
    finding = f"{target} is a {found} ({role_card(dealer, target)}) from {home}."
    dealer.tell(finding, to=seat, weight="gain")


def _persuade(state: HoldemState, dealer: Dealer, seat: str, target: str, card: str) -> None:
    news = f"{seat} persuades {target} with a card, and draws a new hand."
    dealer.tell(news, to=EVERYONE, weight="resolution")
    effect = f"{target} is now a {ROLES[card]}" if card in ROLES else "It changes no role"
    dealer.tell(f"You give {target} {card}. {effect}.", to=seat, weight="gain")
    dealer.transfer(seat if dealer.balance(seat, card) else BOARD, target, card, 1, "persuade")
    change = _accept(dealer, target, card)
    dealer.tell(f"You are given {card}. {change}", to=target, weight="resolution")
    if card in ROLES:
        findings = state.findings.setdefault(seat, {})
        home = findings[target].home if target in findings else None
        findings[target] = Finding(ROLES[card], state.round.number, home)
    state.round.changed += [seat, target]
    for old in hand(dealer, seat):
        dealer.transfer(seat, DISCARDS, old, 1, "discard")
    draw(dealer, seat, HAND_SIZE)


def _accept(dealer: Dealer, seat: str, card: str) -> str:
    """Put the card that the seat was given in its place, and say what that changed."""
    if card not in ROLES:
        # The hand has been played, so the choice is not worth a question.
        lowest = [other for other in hand(dealer, seat) if other != card][-1]
        dealer.transfer(seat, DISCARDS, lowest, 1, "discard")
        return f"It replaces {lowest} in your hand, and your role stays."
    old = role_card(dealer, seat)
    if card == old == JOKER:
        dealer.transfer(seat, DISCARDS, card, 1, "discard")
        return "You are a Communist already, so it is discarded."
    dealer.transfer(role_account(seat), DISCARDS, old, 1, "discard")
    dealer.transfer(seat, role_account(seat), card, 1, "role")
    return f"It replaces {old} as your role card: you are a {ROLES[card]}."
