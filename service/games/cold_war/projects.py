"""Start, staff, complete and scrap a project, and what each type of card then does."""

from collections.abc import Sequence
from dataclasses import replace

from service.engine import EVERYONE, Ask, Move, Play, ask, counted, listing
from service.games.cold_war import offers, stakes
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
    tell_loss(side, project, "by scrapping it")


def tell_loss(owner: Side, project: Project, how: str) -> None:
    armed = project.face_up and project.card.effect is Effect.NUCLEAR
    staff = counted(project.workers, "missile" if armed else "worker")
    lost = f"{project.label} and its {staff}" if project.workers else project.label
    owner.dealer.tell(f"You lose {lost} {how}.", to=owner.seat, weight="loss")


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
    text = f"{side.seat} completes {project.label}: {outcome}."
    side.dealer.tell(text, to=EVERYONE, weight="resolution")


def _resolve(side: Side, project: Project) -> str:
    card, state = project.card, side.state
    output = card.output(project.workers)
    if card.effect is Effect.POWER or (card.effect is Effect.NUCLEAR and output):
        side.return_workers(project.account, project.workers - output)
        state.face_up.append(project.account)
        return counted(output, "missile") if output else card.text
    side.clear(project)
    if card.effect is Effect.PEACE and not state.war:
        state.peace += output
        ends = ", so the game ends with this turn" if state.peace >= WORLD_PEACE else ""
        return f"Peace rises by {output}, to {state.peace} of {WORLD_PEACE}{ends}"
    if card.effect is Effect.LABOUR and not state.war:
        return counted(side.take_workers(card.workers), "more worker")
    if card.effect is Effect.SABOTAGE:
        return "it has nothing to destroy"
    if card.effect is Effect.NUCLEAR:
        return "no missile, since its workers only paid the cost"
    return "nothing comes of it in war"


def score(side: Side, project: Project) -> None:
    side.clear(project)
    values = side.draw_points(project.card.output(project.workers))
    _announce(side, project, counted(len(values), "point card"))
    tell_points(side, values)


def tell_points(side: Side, values: Sequence[int]) -> None:
    if values:
        text = f"You draw points worth {listing(map(str, values))}, and have {side.score} in all."
        side.dealer.tell(text, to=side.seat, weight="gain")


def _spy(side: Side, project: Project) -> Play[None]:
    enemy = side.opponent
    side.clear(project)
    threat = f"{side.seat} is about to see your face-down projects."
    if (yield from _countered(enemy, project, f"{enemy.seat}'s face-down projects", threat)):
        return
    seen = enemy.face_down
    side.state.spied += [p.account for p in seen if p.account not in side.state.spied]
    _announce(side, project, f"it sees {counted(len(seen), 'project')} of {enemy.seat}'s")
    if seen:
        found = f"Your spy finds {listing(p.label for p in seen)}."
        side.dealer.tell(found, to=side.seat, weight="gain")
        side.dealer.tell("A spy has seen your face-down projects.", to=enemy.seat, weight="loss")


def _sabotage(side: Side, project: Project, number: int) -> Play[None]:
    enemy = side.opponent
    side.clear(project)
    threat = f"{side.seat} is about to destroy your {enemy.project(number).label}."
    if (yield from _countered(enemy, project, f"{enemy.seat}'s #{number}", threat)):
        return
    target = enemy.project(number)
    enemy.clear(target)
    _announce(side, project, f"it destroys {enemy.seat}'s {target.label}")
    tell_loss(enemy, target, f"to {project.card.name}")


def _countered(defender: Side, operation: Project, aim: str, threat: str) -> Play[bool]:
    # Whoever might hold the card is asked, so that being asked gives nothing away.
    if not (defender.has_work_in_hand and defender.deck.has(Effect.COUNTER)):
        return False
    dealer, attacker = defender.dealer, defender.opponent.seat
    dealer.tell(f"{attacker} aims {operation.label} at {aim}.", to=EVERYONE)
    move = yield from ask(lambda: _ask_to_counter(defender, threat))
    if move.verb == "allow":
        dealer.tell(f"{defender.seat} does not counter.", to=EVERYONE)
        return False
    project = _used(defender, move, Effect.COUNTER)
    defender.clear(project)
    _announce(defender, project, f"it cancels {attacker}'s {operation.card.name}")
    dealer.tell(f"Your {operation.card.name} is countered, and lost.", to=attacker, weight="loss")
    return True


def _ask_to_counter(defender: Side, threat: str) -> Ask:
    if defender.ready(Effect.COUNTER):
        prompt = f"{threat} Do you counter?"
    else:
        prompt = f"{threat} You can't counter it, but are asked so that nobody can tell."
    allow = replace(offers.ALLOW, warning=stakes.allowing(defender))
    return Ask(defender.seat, "counter", prompt, [offers.counter(defender), allow], "allow")
