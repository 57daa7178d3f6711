"""The commands on offer at each point of a turn, and the reasons for refusing them."""

from collections.abc import Iterator
from dataclasses import replace

from service.engine import Choice, Command, Vocabulary, counted
from service.games.cold_war import stakes
from service.games.cold_war.board import HAND_LIMIT, NUMBERS, Side
from service.games.cold_war.cards import Effect
from service.games.cold_war.names import (
    POINTS,
    Workers,
    card_slot,
    cards_slot,
    project_slot,
    target_slot,
    unlisted,
)

# Completing one of these shows its owner something, so it can never be taken back.
_REVEALING = (Effect.VICTORY, Effect.SPY, Effect.SABOTAGE)
_LOSSES = Vocabulary({"choose": ["ask", "ask me"], "lowest": ["auto", "automatic"]})

DECLARE_WAR = Command(
    "declare war",
    "Start the Nuclear War. There is no way back.",
    aliases=("war", "declare", "declare nuclear war", "start war", "start nuclear war"),
    cues=("go to war", "button", "attack", "launch"),
    final=False,
    public=True,
    grave=True,
    warning=stakes.DECLARE_WAR,
    revocable=True,
)
NO_WAR = Command(
    "no war",
    "Draw your cards, and go on with your turn.",
    aliases=("no", "peace", "keep the peace", "continue", "pass"),
    cues=(
        "hold fire",
        "not yet",
        "peaceful",
        "stay at peace",
        "my cards",
        "not this turn",
        "carry on",
    ),
    final=False,
    public=True,
)
ALLOW = Command(
    "allow",
    "Let it happen.",
    aliases=("allow it", "no", "no counter", "pass"),
    cues=("let it", "let him", "let them", "go ahead", "save"),
    public=True,
)
PASS = Command("pass", "Complete nothing this turn.", public=True)


def barred(reason: str, *commands: Command) -> Iterator[Command]:
    """Commands that are out of place now. They are still read, so that they get this reason."""
    return (replace(command, help="", barred=reason) for command in commands)


def start(side: Side) -> Command:
    full = len(side.projects) == len(NUMBERS)
    staffed = [f"start {key} with {side.new_workers}" for key in side.hand[:1] if side.new_workers]
    return Command(
        "start",
        "Lay a card face down, under your lowest free number.",
        [card_slot(side), Workers("workers", 1, side.new_workers, lead="with", optional=True)],
        aliases=("play", "begin", "build", "start project"),
        cues=(
            "lay",
            "put down",
            "open",
            "launch",
            "new project",
            "set up",
            "face down",
            "fresh",
            "new",
        ),
        barred="You have five projects already. Complete or scrap one first." if full else None,
        final=False,
        revocable=True,
        examples=staffed,
    )


def deploy(side: Side) -> Command:
    def check(workers: int, project: str) -> str | None:
        chosen = side.project(project)
        return f"{chosen.label} is face up, and takes no more workers." if chosen.face_up else None

    return Command(
        "deploy",
        "Put new workers on a face-down project.",
        [Workers("workers", 1, side.new_workers), project_slot(side, lead="on")],
        aliases=("put", "place", "add", "assign"),
        cues=("send", "stick", "more", "another", "other"),
        check=check,
        final=False,
        public=True,
        revocable=True,
    )


def _why_not_complete(side: Side, number: str) -> str | None:
    project = side.project(number)
    if project.face_up:
        return f"{project.label} is face up already."
    if project.card.effect is Effect.SHELTER:
        return f"{project.label} is scored by itself, at the end of the game."
    if project.card.effect is Effect.COUNTER:
        return f"{project.label} is only for answering a Spy Operation or Sabotage."
    if not project.paid_for:
        cost = counted(project.card.cost, "worker")
        return f"{project.label} costs {cost}, and has {project.workers}."
    if project.card.effect is Effect.SABOTAGE and (targets := side.opponent.exposed):
        return f'{project.label} needs a target, as in "sabotage {targets[0].number}".'
    return None


def _complete(side: Side, *, revealing: bool) -> Command:
    def check(project: str) -> str | None:
        mine = (side.project(project).card.effect in _REVEALING) == revealing
        return _why_not_complete(side, project) or (None if mine else "The other command takes it.")

    return Command(
        "complete",
        "Turn a project up, and pay its cost.",
        [project_slot(side)],
        aliases=("finish", "flip"),
        cues=(
            "turn up",
            "turn over",
            "reveal",
            "cash in",
            "face up",
            "activate",
            "score",
            "unveil",
            "switch on",
        ),
        check=check,
        final=False,
        public=True,
        revocable=not revealing,
    )


def _why_not_use(side: Side, effect: Effect, number: str | None) -> str | None:
    """A counter need never be named, since a standing order can't say which to use."""
    kind = "Sabotage" if effect is Effect.SABOTAGE else "Counter Intelligence"
    ready = [str(project.number) for project in side.ready(effect)]
    if not ready:
        return f"You have no {kind} with enough workers on it."
    if number is None and len(ready) > 1 and effect is Effect.SABOTAGE:
        return f'You have more than one {kind} ready. Add "using {ready[0]}" to say which.'
    if number is not None and number not in ready:
        return f"{side.project(number).label} is no {kind} with enough workers on it."
    return None


def _sabotage(side: Side) -> Command:
    enemy = side.opponent
    targets = [str(project.number) for project in enemy.exposed]
    missing = f"Sabotage needs a face-down project or Nuclear Power of {enemy.seat}'s, not {{}}."
    return Command(
        "sabotage",
        "Complete your Sabotage against one of their projects.",
        [target_slot(enemy, targets, missing), project_slot(side, lead="using", optional=True)],
        aliases=("complete sabotage",) if targets else (),
        check=lambda target, project: _why_not_use(side, Effect.SABOTAGE, project),
        barred=None if targets else f"{enemy.seat} has nothing that Sabotage could destroy.",
        final=False,
        public=True,
    )


def completions(side: Side) -> list[Command]:
    """`complete` comes twice, since the card decides whether it is revocable.

    Players are shown it once: the first has the examples of both, and the second is only read.
    """
    numbers = [str(project.number) for project in side.projects]
    ready = [f"complete {number}" for number in numbers if not _why_not_complete(side, number)]
    return [
        replace(_complete(side, revealing=False), examples=ready),
        replace(_complete(side, revealing=True), help="", slots=[unlisted(project_slot(side))]),
        _sabotage(side),
    ]


def scrap(side: Side) -> Command:
    return Command(
        "scrap",
        "Throw a project away, with its workers, to make room for another.",
        [project_slot(side)],
        aliases=("abandon",),
        cues=("throw away", "bin", "ditch", "get rid", "cancel", "tear up", "junk"),
        warning=stakes.SCRAP,
        final=False,
        public=True,
        revocable=True,
    )


def actions(side: Side) -> list[Command]:
    return [start(side), deploy(side), *completions(side), scrap(side)]


def discard(side: Side) -> Command:
    excess = side.excess
    within = f"You may discard only down to {HAND_LIMIT} cards, and hold {len(side.hand)}."
    return Command(
        "discard",
        f"Go down to {HAND_LIMIT} cards. It ends this turn's plays.",
        [cards_slot(side)],
        aliases=("drop",),
        check=lambda cards: within if len(cards) > excess else None,
        barred=None if excess else within,
        final=False,
        public=True,
        revocable=True,
        examples=[f"discard {', '.join(side.newest_excess)}"],
    )


def end(side: Side) -> Command:
    """With too many cards in hand the turn stays open, so that the discard may follow."""
    return Command(
        "end",
        "End your turn. Workers not deployed are lost.",
        aliases=("end turn", "end my turn", "end of turn", "done", "pass"),
        final=not side.excess,
        public=True,
        revocable=bool(side.excess),
    )


def losses(side: Side) -> Command:
    other_way = "lowest" if side.seat in side.state.choosers else "choose"
    return Command(
        "losses",
        "Pick the point cards that missiles take, or lose the lowest.",
        [Choice("way", [other_way], _LOSSES, 'Your losses are set to "{}" already.')],
        final=False,
        public=True,
        revocable=True,
    )


def counter(side: Side) -> Command:
    return Command(
        "counter",
        "Complete your Counter Intelligence, and cancel it.",
        [project_slot(side, lead="using", optional=True)],
        aliases=("counter it", "counter intelligence", "complete counter intelligence", "yes"),
        cues=("block", "stop", "cancel"),
        check=lambda project: _why_not_use(side, Effect.COUNTER, project),
        public=True,
    )


def missile_targets(enemy: Side) -> list[str]:
    points = [POINTS] if enemy.points else []
    return points + [str(project.number) for project in enemy.exposed]


def fire(side: Side) -> Command:
    enemy = side.opponent
    missing = f"{enemy.seat} has no {{}} that a missile could hit."
    return Command(
        "fire",
        "Fire a missile at their points, or at a project.",
        [target_slot(enemy, missile_targets(enemy), missing, lead="at")],
        aliases=("nuke", "launch", "fire missile", "fire a missile", "deploy a nuke"),
        cues=("hit", "shoot", "missile", "bomb", "aim", "target", "take out", "blow up"),
        barred=None if side.missiles else "You have no missile.",
        public=True,
    )
