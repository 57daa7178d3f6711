"""A bot that makes up the numbers. Among people it only votes, and leaves the law to them."""

from service.engine import Ask, Dice
from service.games.nomic.settings import OFF
from service.games.nomic.view import NomicView
from service.games.pooker import bot as pooker_bot
from service.games.pooker.state import POINTS

_SUBJECTS = ("A proposal", "A judgement", "A greeting", "An objection", "A report")
_MANNERS = ("be short", "be polite", "rhyme", "name its author", "avoid the letter z")
_LEAD = 20


def choose(view: NomicView, ask: Ask, dice: Dice) -> str | None:
    if ask.name.startswith("ballot"):
        return _ballot(view, ask.seat)
    if ask.name.startswith("case"):
        return f"judge {ask.name.removeprefix('case')} irrelevant"
    if ask.name == "turn" or (ask.name == "floor" and _takes_the_lead(view, ask.seat)):
        return _proposal(view, ask, dice)
    # It plays Pooker only as far as it is made to.
    return pooker_bot.choose(view.pooker, ask, dice) if view.pooker and ask.default else None


def _ballot(view: NomicView, seat: str) -> str | None:
    if waiting := [p for p in view.proposals if p.may_vote and seat not in p.votes]:
        return f"vote for {waiting[0].number}"
    # A person may yet want to change a vote.
    full = [p for p in view.proposals if view.members.keys() <= p.votes.keys()]
    return f"close {full[0].number}" if full and not _among_people(view, seat) else None


def _among_people(view: NomicView, seat: str) -> bool:
    return view.members[seat].bot and not all(member.bot for member in view.members.values())


def _takes_the_lead(view: NomicView, seat: str) -> bool:
    if view.proposals or view.mover or _among_people(view, seat):
        return False
    return seat == max(view.members, key=lambda name: view.members[name].balances[POINTS])


def _proposal(view: NomicView, ask: Ask, dice: Dice) -> str:
    """Bots that are left to themselves vote in a way to win, so that their games end."""
    score = view.members[ask.seat].balances[POINTS]
    if not _among_people(view, ask.seat):
        if view.settings["winning score"] == OFF:
            return f"propose set winning score: {max(score, 0) + _LEAD}"
        if view.settings["adoption points"] == "0" and view.settings["share points"] == OFF:
            return f"propose grant {_LEAD} {POINTS} to {ask.seat}"
    (command,) = [command for command in ask.commands if command.verb == "propose"]
    start = command.text_slot.example.partition(":")[0] if command.text_slot else "enact"
    return f"propose {start}: {dice.choice(_SUBJECTS)} should {dice.choice(_MANNERS)}."
