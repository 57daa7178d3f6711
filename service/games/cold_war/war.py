"""Nuclear War: its turns, and what a missile does."""

from collections.abc import Iterator
from dataclasses import replace

from service.engine import EVERYONE, Ask, Choice, Command, Move, Play, Vocabulary, ask, counted
from service.games.cold_war import offers, projects, stakes
from service.games.cold_war.board import Side
from service.games.cold_war.cards import POINT_VALUES, Effect
from service.games.cold_war.names import POINTS

_VALUES = {str(value): card for card, value in POINT_VALUES.items()}
_VALUE_NAMES = Vocabulary({"1": ["one"], "2": ["two"], "3": ["three"]})


def declare(side: Side) -> Play[None]:
    """The declarer may complete one project, and then must fire."""
    side.state.war = True
    missiles = f"{counted(side.missiles, 'missile')} against {side.opponent.missiles}"
    _announce(side, f"declares Nuclear War, with {missiles}. The last missile fired ends the game")
    prompt = "You may complete one project. Then you must fire."
    move = yield from _order(side, prompt, first_strike=True)
    if move.verb != "fire":
        yield from projects.complete(side, move)
        move = yield from _order(side, "Now you must fire.", must_fire=True)
    yield from _fire(side, move["target"])


def _announce(side: Side, deed: str) -> None:
    side.dealer.tell(f"{side.seat} {deed}.", to=EVERYONE, weight="resolution")


def take_turn(side: Side) -> Play[None]:
    if not (side.missiles or side.has_work_in_hand):
        side.dealer.tell(f"{side.seat} has nothing to fire or complete.", to=EVERYONE)
        return
    other = "fire one missile" if side.missiles else "pass"
    move = yield from _order(side, f"It is war. Either complete one project, or {other}.")
    if move.verb == "fire":
        yield from _fire(side, move["target"])
    elif move.verb == "pass":
        side.dealer.tell(f"{side.seat} passes.", to=EVERYONE)
    else:
        yield from projects.complete(side, move)


def set_losses(side: Side, way: str) -> None:
    if way == "choose":
        side.state.choosers.append(side.seat)
        side.dealer.tell(f"{side.seat} will choose which points missiles take.", to=EVERYONE)
    else:
        side.state.choosers.remove(side.seat)
        side.dealer.tell(f"{side.seat} will give missiles the lowest points.", to=EVERYONE)


def _order(
    side: Side, prompt: str, *, first_strike: bool = False, must_fire: bool = False
) -> Play[Move]:
    def offer() -> Iterator[Command]:
        yield replace(offers.fire(side), warning="" if must_fire else stakes.firing(side))
        completions = offers.completions(side)
        if must_fire:
            yield from offers.barred("You have completed a project, and must fire.", *completions)
        else:
            yield from (replace(command, final=not first_strike) for command in completions)
        armed = "You still have a missile." if side.missiles else None
        yield replace(offers.PASS, barred=armed, warning=stakes.passing(side))
        yield offers.losses(side)
        peaceful = (offers.start(side), offers.deploy(side), offers.scrap(side))
        yield from offers.barred("In war you can only complete a project or fire.", *peaceful)
        yield from offers.barred("The war has begun.", offers.DECLARE_WAR)

    def build() -> Ask:
        targets = offers.missile_targets(side.opponent)
        strike = f"fire at {targets[0]}" if targets else "fire"
        return Ask(side.seat, name, prompt, offer(), strike if side.missiles else "pass")

    # The first strike goes on from the declaration, so that one mail can hold both.
    name = "turn" if first_strike or must_fire else "war"
    while (move := (yield from ask(build))).verb == "losses":
        set_losses(side, move["way"])
    return move


def _fire(side: Side, target: str | None) -> Play[None]:
    weapon = side.completed(Effect.NUCLEAR)[0]
    if weapon.workers == 1:
        side.clear(weapon)
    else:
        side.return_workers(weapon.account, 1)
    enemy = side.opponent
    if target is None:
        _announce(side, "fires, with nothing left to hit")
    elif target == POINTS:
        _announce(side, f"nukes one of {enemy.seat}'s point cards, leaving {len(enemy.points) - 1}")
        yield from _lose_point(enemy)
    else:
        _strike_project(side, enemy, int(target))


def _strike_project(side: Side, enemy: Side, number: int) -> None:
    project = enemy.project(number)
    strike = f"nukes {enemy.seat}'s {project.label}"
    if project.card.effect is Effect.SHELTER:
        side.state.face_up.append(project.account)
        _announce(side, f"{strike}, which no missile can harm")
    else:
        enemy.clear(project)
        _announce(side, f"{strike}, and destroys it")
        projects.tell_loss(enemy, project, "to a missile")


def _lose_point(victim: Side) -> Play[None]:
    card = victim.points[0]
    if victim.seat in victim.state.choosers and len(victim.points) > 1:
        move = yield from ask(lambda: _ask_for_loss(victim))
        card = _VALUES[move["value"]]
    victim.dealer.transfer(victim.seat, victim.lost_points, card, 1, "nuke")
    left = counted(victim.score, "point")
    text = f"You lose a point card worth {POINT_VALUES[card]} to a missile, and have {left} left."
    victim.dealer.tell(text, to=victim.seat, weight="loss")


def _ask_for_loss(victim: Side) -> Ask:
    held = [str(POINT_VALUES[card]) for card in victim.points]
    lose = Command(
        "lose",
        "Give up a point card of this value, unseen.",
        [Choice("value", held, _VALUE_NAMES, "You have no point card worth {}.")],
        aliases=("discard",),
    )
    prompt = "A missile has hit your Victory Points."
    return Ask(victim.seat, "loss", prompt, [lose], f"lose {held[0]}")
