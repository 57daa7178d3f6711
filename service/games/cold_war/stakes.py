"""What a move would lose, for the page to say before it is made. Nothing lost is ""."""

from service.engine import counted, listing
from service.games.cold_war.board import NUMBERS, WORLD_PEACE, Project, Side
from service.games.cold_war.cards import Effect

SCRAP = "You lose the card and every worker or missile on it, and get nothing back."
DECLARE_WAR = (
    "There is no way back. Nobody draws cards or gets workers again, not even this turn. "
    "The game ends when the last missile is fired, and the most Victory Points win."
)


def _worth_completing(side: Side, *effects: Effect) -> list[Project]:
    return [p for effect in effects for p in side.ready(effect) if p.card.output(p.workers)]


def _unscored(side: Side) -> str:
    return listing(project.label for project in _worth_completing(side, Effect.VICTORY))


def ending_plays(side: Side) -> str:
    """Workers that have nowhere to go are no loss that the player could avoid."""
    losses = []
    if side.new_workers and (side.face_down or (side.hand and len(side.projects) < len(NUMBERS))):
        losses.append(f"You lose the {counted(side.new_workers, 'worker')} that you have not used.")
    if side.state.peace >= WORLD_PEACE and (unscored := _unscored(side)):
        losses.append(f"The game ends with this turn, and you have not completed {unscored}.")
    return " ".join(losses)


def discarding(side: Side) -> str:
    return f"Discarding ends this turn's plays. {ending_plays(side)}".strip()


def allowing(side: Side) -> str:
    ready = side.ready(Effect.COUNTER)
    return f"Your {ready[0].label} would stop it." if ready else ""


def passing(side: Side) -> str:
    ready = _worth_completing(side, Effect.VICTORY, Effect.NUCLEAR)
    names = listing(project.label for project in ready)
    return (
        f"You could complete {names}, and the war may end before your next turn." if ready else ""
    )


def firing(side: Side) -> str:
    is_last = side.missiles + side.opponent.missiles == 1
    if is_last and (unscored := _unscored(side)):
        return f"This last missile ends the game, and you have not completed {unscored}."
    return ""
