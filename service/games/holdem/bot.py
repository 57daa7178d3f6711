"""A bot that plays its role: it improves weak hands, and spends its wins on the vote it wants.

It pays a state for every hand that is not worth keeping, so its games always run out of states.
"""

from service.engine import PACK, Ask, Dice
from service.games.holdem.cards import COMMUNIST, DOVE, HAWK, JOKER, MODERATE, ROLES
from service.games.holdem.ranking import place
from service.games.holdem.state import DISARM, LAUNCH
from service.games.holdem.view import HoldemView

_LOWEST_KEPT = 10
# How many rounds it lets pass before it tries a motion that has failed.
_PATIENCE = 2
# Jokers stick, and are dealt every round. After this one it expects a Communist at the table.
_LAST_TRUSTING_ROUND = 1
# With fewer states than this, it gives up on a launch and looks for a joker.
_HOPELESS = 15


def choose(view: HoldemView, ask: Ask, dice: Dice) -> str | None:
    match ask.name:
        case "discard":
            return _discard(view, dice)
        case "reveal":
            return "reveal" if _may_win(view) else "fold"
        case "act":
            return _act(view, dice)
        case "vote":
            return "vote yes" if _supports(view) else "vote no"
        case "swap" if JOKER in view.deck:
            return f"swap {view.hand[-1]} for {JOKER}"
        case "move" if not _home_survives(view):
            return "home random"
        case "show":
            return "hide"
    return ask.default


def _role(view: HoldemView) -> str | None:
    return view.me.role if view.me else None


def _home_survives(view: HoldemView) -> bool:
    return bool(view.me and view.me.home in view.surviving)


def _wish(view: HoldemView) -> str:
    if _role(view) == MODERATE:
        return DISARM if _home_survives(view) and not _fears_disarming(view) else LAUNCH
    return LAUNCH if _role(view) == HAWK else DISARM


def _fears_disarming(view: HoldemView) -> bool:
    known = [finding.role for finding in view.findings.values()]
    suspects = COMMUNIST in known or view.round > _LAST_TRUSTING_ROUND
    return _role(view) != COMMUNIST and suspects


def _supports(view: HoldemView) -> bool:
    motion = view.proposal.motion if view.proposal else None
    if motion == LAUNCH:
        return _role(view) in (HAWK, MODERATE)
    return _role(view) != HAWK and not _fears_disarming(view)


def _states_to_lose(view: HoldemView, count: int, dice: Dice) -> str:
    home = view.me.home if view.me else None
    away = [name for name in view.surviving if name != home]
    return " ".join(dice.sample(away if len(away) >= count else list(view.surviving), count))


def _discard(view: HoldemView, dice: Dice) -> str:
    if JOKER in view.hand:
        return f"discard {JOKER} {_states_to_lose(view, 1, dice)}"
    high, low = (PACK[card].rank for card in view.hand)
    # Only a Communist gains by the loss of the last states.
    short = len(view.surviving) <= len(view.players)
    content = high == low or low >= _LOWEST_KEPT
    if content and not (short and _role(view) == COMMUNIST):
        return "keep"
    return f"discard {view.hand[-1]} {_states_to_lose(view, 1, dice)}"


def _may_win(view: HoldemView) -> bool:
    if JOKER in view.hand:
        return False
    mine = place([*view.hand, *view.board])
    shown = [player.revealed for player in view.players.values() if player.revealed]
    return all(mine <= place([*cards, *view.board]) for cards in shown)


def _act(view: HoldemView, dice: Dice) -> str:
    wish, count = _wish(view), min(len(view.players), len(view.surviving))
    nuke = f"nuke {_states_to_lose(view, count, dice)}"
    if _role(view) == COMMUNIST and count == len(view.surviving):
        return nuke
    if _would_defect(view):
        return "intel"
    hopeful = wish not in view.failed or view.round - view.failed[wish] >= _PATIENCE
    if hopeful:
        return f"propose {wish}"
    if persuasion := _persuade(view, HAWK if wish == LAUNCH else DOVE, dice):
        return persuasion
    if _role(view) == COMMUNIST:
        return nuke
    losers = [seat for seat, player in view.players.items() if not player.won]
    strangers = [seat for seat in losers if seat not in view.findings]
    return f"check {dice.choice(strangers)}" if strangers else "pass"


def _would_defect(view: HoldemView) -> bool:
    """Whether its own ending is so unlikely that a joker from the deck is the better hope."""
    if _role(view) == DOVE:
        return _fears_disarming(view)
    return _role(view) != COMMUNIST and len(view.surviving) < _HOPELESS


def _persuade(view: HoldemView, ally: str, dice: Dice) -> str | None:
    cards = [card for card in (*view.hand, *view.board_left) if ROLES.get(card) == ally]
    known = {seat: finding.role for seat, finding in view.findings.items()}
    losers = [seat for seat, player in view.players.items() if not player.won]
    communists = [seat for seat in losers if known.get(seat) == COMMUNIST]
    targets = communists or [seat for seat in losers if known.get(seat) != ally]
    return f"persuade {dice.choice(targets)} with {cards[0]}" if cards and targets else None
