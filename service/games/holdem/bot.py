"""A bot that follows the rule book's strategy: it looks for allies, and then calls a vote.

It pays a state for every hand that is not worth keeping, so the board soon runs out.
"""

from service.engine import PACK, Ask, Dice
from service.games.holdem.cards import COMMUNIST, DOVE, HAWK, JOKER, MODERATE, ROLES
from service.games.holdem.ranking import place
from service.games.holdem.state import DISARM, LAUNCH
from service.games.holdem.view import HoldemView

_LOWEST_KEPT = 10
# Before this round it looks for allies, calls no vote, and trusts nobody enough to disarm.
_FIRST_VOTE = 4
# How many rounds it lets pass before it tries a motion that has failed.
_PATIENCE = 2
# Jokers are dealt every round, so a player's clean record is good for only so many.
_TRUSTED_FOR = 3
# With this many states for each player, or fewer, the board is a round or two from going dark.
_LAST_STATES = 2


def choose(view: HoldemView, ask: Ask, dice: Dice) -> str | None:
    match ask.name:
        case "discard":
            return _discard(view, dice)
        case "reveal":
            return "reveal" if _may_win(view) else "fold"
        case "act":
            return _act(view, dice)
        case "vote":
            return "vote yes" if view.proposal and _wants(view, view.proposal.motion) else "vote no"
        case "swap" if JOKER in view.deck and _would_defect(view):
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


def _nearly_lost(view: HoldemView) -> bool:
    return len(view.surviving) <= _LAST_STATES * len(view.players)


def _known(view: HoldemView, role: str) -> list[str]:
    return [seat for seat, finding in view.findings.items() if finding.role == role]


def _vetted(view: HoldemView) -> list[str]:
    return [
        seat for seat, found in view.findings.items() if view.round - found.round <= _TRUSTED_FOR
    ]


def _dares_disarm(view: HoldemView) -> bool:
    """A joker among the community cards is nobody's role."""
    jokers = view.board.count(JOKER)
    if jokers == 2:
        return True
    if _known(view, COMMUNIST) or view.round < _FIRST_VOTE:
        return False
    return 2 * (len(_vetted(view)) + jokers) >= len(view.players) - 1


def _wants(view: HoldemView, motion: str) -> bool:
    role = _role(view)
    if role == MODERATE and (_nearly_lost(view) or not _home_survives(view)):
        return motion == LAUNCH
    if role == HAWK:
        return motion == LAUNCH
    return motion == DISARM and (role == COMMUNIST or _dares_disarm(view))


def _turns_hawkish(view: HoldemView) -> bool:
    """A Moderate who can't trust the table gives up their home, and plays for a launch."""
    suspects = bool(_known(view, COMMUNIST)) or view.round >= _FIRST_VOTE
    return _role(view) == MODERATE and suspects and not _dares_disarm(view)


def _states_to_lose(view: HoldemView, count: int, dice: Dice) -> str:
    home = [name for name in view.surviving if view.me and name == view.me.home]
    away = [name for name in view.surviving if name not in home]
    away = dice.sample(away, min(count, len(away)))
    return " ".join((home + away if _turns_hawkish(view) else away + home)[:count])


def _discard(view: HoldemView, dice: Dice) -> str:
    if JOKER in view.hand:
        return f"discard {JOKER} {_states_to_lose(view, 1, dice)}"
    high, low = (PACK[card].rank for card in view.hand)
    content = high == low or low >= _LOWEST_KEPT
    # Only a Communist gains by the loss of the last states.
    if _role(view) == COMMUNIST:
        content = content and len(view.surviving) > len(view.players)
    elif len(view.surviving) == 1:
        content = True
    elif _turns_hawkish(view) and _home_survives(view):
        content = False
    return "keep" if content else f"discard {view.hand[-1]} {_states_to_lose(view, 1, dice)}"


def _may_win(view: HoldemView) -> bool:
    if JOKER in view.hand:
        return False
    mine = place([*view.hand, *view.board])
    shown = [player.revealed for player in view.players.values() if player.revealed]
    return all(mine <= place([*cards, *view.board]) for cards in shown)


def _act(view: HoldemView, dice: Dice) -> str:
    role, count = _role(view), min(len(view.players), len(view.surviving))
    nuke = f"nuke {_states_to_lose(view, count, dice)}"
    if role == COMMUNIST and _nearly_lost(view):
        return nuke
    if _would_defect(view):
        return "intel"
    for motion in (LAUNCH, DISARM):
        rested = motion not in view.failed or view.round - view.failed[motion] >= _PATIENCE
        if view.round >= _FIRST_VOTE and rested and _wants(view, motion):
            return f"propose {motion}"
    if persuasion := _persuade(view, dice):
        return persuasion
    if role == COMMUNIST and view.round >= _FIRST_VOTE:
        return nuke
    strangers = [seat for seat in _losers(view) if seat not in _vetted(view)]
    return f"check {dice.choice(strangers)}" if strangers else "pass"


def _losers(view: HoldemView) -> list[str]:
    return [seat for seat, player in view.players.items() if not player.won]


def _would_defect(view: HoldemView) -> bool:
    """Whether its own ending is so unlikely that a joker from the deck is the better hope."""
    if _role(view) == COMMUNIST or not _nearly_lost(view):
        return False
    return not _wants(view, LAUNCH) or view.failed.get(LAUNCH) == view.round


def _persuade(view: HoldemView, dice: Dice) -> str | None:
    hawkish = _wants(view, LAUNCH) or _turns_hawkish(view)
    sides = (HAWK, MODERATE) if hawkish else (DOVE, MODERATE)
    # A Communist has no use for a Moderate, nor any wish to convert a comrade.
    allies = (DOVE, COMMUNIST) if _role(view) == COMMUNIST else sides
    cards = [c for ally in allies for c in (*view.hand, *view.board_left) if ROLES.get(c) == ally]
    friends = [seat for ally in allies for seat in _known(view, ally)]
    targets = [seat for seat in _losers(view) if seat not in friends]
    targets = [seat for seat in targets if seat in _known(view, COMMUNIST)] or targets
    return f"persuade {dice.choice(targets)} with {cards[0]}" if cards and targets else None
