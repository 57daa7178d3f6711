"""Start, staff, complete and scrap a project, and what each type of card then does."""

from collections.abc import Sequence

from service.engine import EVERYONE, Ask, Move, Play, ask, counted, listing
from service.games.cold_war import offers
from service.games.cold_war.board import NUMBERS, WORLD_PEACE, Project, Side
from service.games.cold_war.cards import WORKER, Effect


def start(side: Side, key: str, workers: int | None) -> None:
    taken = [project.number for project in side.projects]
    number = next(number for number in NUMBERS if number not in taken)
    side.dealer.transfer(side.seat, side.account(number), key, 1, "start")
    side.dealer.transfer(side.seat, side.account(number), WORKER, workers or 0, "deploy")
    staff = f" with {counted(workers, 'worker')}" if workers else ""
    side.dealer.tell(f"{side.seat} starts project #{number}{staff}.", to=EVERYONE)
    side.dealer.tell(f"Your #{number} is {side.deck[key].name}.", to=side.seat)


def deploy(side: Side, project: Project, workers: int) -> None:
    side.dealer.transfer(side.seat, project.account, WORKER, workers, "deploy")
    placed = f"{counted(workers, 'worker')} on #{project.number}"
    side.dealer.tell(f"{side.seat} puts {placed}, making {project.workers + workers}.", to=EVERYONE)


def scrap(side: Side, project: Project) -> None:
    side.clear(project)
    side.dealer.tell(f"{side.seat} scraps {project.label}.", to=EVERYONE)


def complete(side: Side, move: Move) -> Play[None]:
    """Play a `complete` or a `sabotage`."""
    if move.verb == "sabotage":
        yield from _sabotage(side, _used(side, move, Effect.SABOTAGE), int(move["target"]))
        return
    project = side.project(move["project"])
    if project.card.effect is Effect.SPY:
        yield from _spy(side, project)
    elif project.card.effect is Effect.VICTORY:
        score(side, project)
    else:
        _announce(side, project, _resolve(side, project))


def _used(side: Side, move: Move, effect: Effect) -> Project:
    if move["project"]:
        return side.project(move["project"])
    return min(side.ready(effect), key=lambda project: project.workers)


def _announce(side: Side, project: Project, outcome: str) -> None:
    side.dealer.tell(f"{side.seat} completes {project.label}: {outcome}.", to=EVERYONE)


def _resolve(side: Side, project: Project) -> str:
    card, state = project.card, side.state
    output = card.output(project.workers)
    if card.effect is Effect.POWER or (card.effect is Effect.NUCLEAR and output):
        side.return_workers(project.account, project.workers - output)
        state.face_up.append(project.account)
        return counted(output, "missile") if output else "it stays face up"
    side.clear(project)
    if card.effect is Effect.PEACE and not state.war:
        state.peace += output
        return f"Peace is at {state.peace} of {WORLD_PEACE}"
    if card.effect is Effect.LABOUR and not state.war:
        return counted(side.take_workers(card.workers), "more worker")
    return "nothing comes of it"


def score(side: Side, project: Project) -> None:
    side.clear(project)
    values = side.draw_points(project.card.output(project.workers))
    _announce(side, project, counted(len(values), "point card"))
    tell_points(side, values)


def tell_points(side: Side, values: Sequence[int]) -> None:
    if values:
        side.dealer.tell(f"You draw points worth {listing(map(str, values))}.", to=side.seat)


def _spy(side: Side, project: Project) -> Play[None]:
    enemy = side.opponent
    side.clear(project)
    _announce(side, project, f"it is aimed at {enemy.seat}'s face-down projects")
    if (yield from _countered(enemy, f"{side.seat} is about to see your face-down projects.")):
        return
    seen = enemy.face_down
    side.state.spied += [p.account for p in seen if p.account not in side.state.spied]
    side.dealer.tell(f"{side.seat} sees {counted(len(seen), 'project')}.", to=EVERYONE)
    if seen:
        side.dealer.tell(f"Your spy finds {listing(p.label for p in seen)}.", to=side.seat)


def _sabotage(side: Side, project: Project, number: int) -> Play[None]:
    enemy = side.opponent
    side.clear(project)
    _announce(side, project, f"it is aimed at {enemy.seat}'s #{number}")
    if (yield from _countered(enemy, f"{side.seat} is about to destroy your #{number}.")):
        return
    target = enemy.project(number)
    enemy.clear(target)
    side.dealer.tell(f"{enemy.seat} loses {target.label} to Sabotage.", to=EVERYONE)


def _countered(defender: Side, threat: str) -> Play[bool]:
    # Whoever might hold the card is asked, so that being asked gives nothing away.
    if not (defender.has_work_in_hand and defender.deck.has(Effect.COUNTER)):
        return False
    prompt = f"{threat} Do you counter? Anyone with a worker on a face-down card is asked."
    move = yield from ask(
        lambda: Ask(
            defender.seat, "counter", prompt, [offers.counter(defender), offers.ALLOW], "allow"
        )
    )
    if move.verb == "allow":
        defender.dealer.tell(f"{defender.seat} does not counter.", to=EVERYONE)
        return False
    project = _used(defender, move, Effect.COUNTER)
    defender.clear(project)
    _announce(defender, project, "the operation is cancelled")
    return True
