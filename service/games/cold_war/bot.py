"""A bot that builds up points, and ends the game whichever way it expects to win it."""

from service.engine import Ask, Dice
from service.games.cold_war.board import HAND_LIMIT, WORLD_PEACE
from service.games.cold_war.cards import Effect
from service.games.cold_war.view import CardView, ColdWarView, ProjectView

# The worth of an unseen point card, and of the lowest of several.
_AVERAGE = 1.5
_LOWEST = 1.0
# From this turn on the bot grows ever keener to end the game, ahead or not.
_PATIENCE = 24
_WORTH_SABOTAGE = 3
# It starts no war before this turn, or a beginner's game could be over after two turns each.
_RESTRAINT = 15


def choose(view: ColdWarView, ask: Ask, dice: Dice) -> str:
    plan = _Plan(view, dice)
    if ask.name == "counter":
        ready = plan.ready(Effect.COUNTER)
        return f"counter using {ready[0].number}" if ready else "allow"
    if view.war and ask.name != "loss":
        return plan.war_move(ask)
    if ask.default == "no war":
        is_ahead = plan.lead_after_war() + plan.impatience >= 2
        return "declare war" if is_ahead and view.turn >= _RESTRAINT else "no war"
    if ask.default == "end":
        return (_offers(ask, "scrap") and plan.play()) or "end"
    if ask.name == "turn":
        return plan.discard() or "end"
    return ask.default or ""


def _offers(ask: Ask, verb: str) -> bool:
    return any(command.verb == verb and not command.barred for command in ask.commands)


class _Plan:
    def __init__(self, view: ColdWarView, dice: Dice) -> None:
        self.view, self.dice = view, dice
        (self.mine,) = [side for seat, side in view.sides.items() if seat == view.seat]
        (self.theirs,) = [side for seat, side in view.sides.items() if seat != view.seat]
        self.hand = self.mine.hand or []
        self.points = self.mine.points or []
        self.face_down = [project for project in self.mine.projects if not project.face_up]
        self.impatience = max(view.turn - _PATIENCE, 0) / 2
        self.lead = sum(self.points) - _AVERAGE * self.theirs.point_cards

    def card(self, project: ProjectView) -> CardView:
        return self.view.cards[project.card or ""]

    def output(self, project: ProjectView) -> int:
        return min(project.workers - self.card(project).cost, self.card(project).limit)

    def ready(self, *effects: Effect) -> list[ProjectView]:
        return [p for p in self.face_down if self.card(p).effect in effects and self.output(p) >= 0]

    def lead_after_war(self) -> float:
        hidden = sum(max(p.workers - 2, 0) for p in self.theirs.projects if not p.face_up)
        banked = sum(map(self.output, self.ready(Effect.VICTORY, Effect.SHELTER)))
        missiles = self.mine.missiles + sum(map(self.output, self.ready(Effect.NUCLEAR)))
        harm = _LOWEST * min(missiles, self.theirs.point_cards)
        hurt = sum(self.points[: self.theirs.missiles])
        return self.lead + _AVERAGE * banked + harm - hurt - hidden

    def worth(self, card: CardView) -> float:
        """Roughly the points that each worker spent on the card would bring."""
        share = card.limit / (card.cost + card.limit)
        if card.effect in (Effect.VICTORY, Effect.SHELTER):
            return _AVERAGE * share if self.view.point_deck else 0
        if card.effect is Effect.NUCLEAR:
            return share * (_LOWEST + (0 if self.mine.missiles else self.impatience))
        if card.effect is Effect.PEACE:
            return share * (0.7 + self.lead / 4 + self.impatience)
        if card.effect is Effect.LABOUR:
            return 3 if card.workers > card.cost else 0
        if card.effect is Effect.POWER:
            built = any(
                p.face_up and self.card(p).effect is card.effect for p in self.mine.projects
            )
            return 0 if built else (_PATIENCE - self.view.turn) * card.workers / card.cost / 5
        if card.effect is Effect.SABOTAGE:
            return self._best_target()[0] / card.cost * 0.7
        return 0.3 if card.effect is Effect.COUNTER else 0.1

    def _best_target(self) -> tuple[int, int]:
        """The workers that the opponent would lose, and the project's number."""
        targets = []
        for project in self.theirs.projects:
            effect = self.card(project).effect if project.card else None
            if project.face_up and effect is Effect.POWER:
                targets.append((0 if self.view.war else _WORTH_SABOTAGE, project.number))
            elif not project.face_up and not (self.view.war and effect is Effect.SHELTER):
                targets.append((project.workers, project.number))
        return max(targets, default=(0, 0))

    def _room(self, project: ProjectView) -> int:
        """The workers that the project still has a use for."""
        card = self.card(project)
        limit = card.limit
        if card.effect is Effect.PEACE:
            limit = min(limit, WORLD_PEACE - self.view.peace)
        return card.cost + limit - project.workers

    def _completion(self, project: ProjectView) -> str | None:
        effect = self.card(project).effect
        if effect is Effect.SABOTAGE:
            loss, target = self._best_target()
            return f"sabotage {target} using {project.number}" if loss >= _WORTH_SABOTAGE else None
        if effect is Effect.PEACE and (self.lead + self.impatience < 0 or not self.output(project)):
            return None
        return None if effect in (Effect.SHELTER, Effect.COUNTER) else f"complete {project.number}"

    def play(self) -> str | None:
        for project in self.face_down:
            finished = self._room(project) <= 0 or (not self.view.pool and self.output(project) > 0)
            if finished and (move := self._completion(project)):
                return move
        if not self.mine.new_workers:
            return None if self.view.pool else self._free_workers()
        return self._staff() or self._make_room()

    def _staff(self) -> str | None:
        workers, moves = self.mine.new_workers, []
        for project in self.face_down:
            if (room := self._room(project)) > 0:
                card = self.card(project)
                # Workers already spent make what is left to do the cheaper.
                worth = self.worth(card) * (card.cost + card.limit) / room
                moves.append((worth, f"deploy {min(room, workers)} on {project.number}"))
        for key in dict.fromkeys(self.hand if self.mine.free_numbers else ()):
            card = self.view.cards[key]
            whim = 0.85 + self.dice.below(30) / 100
            staff = min(card.cost + card.limit, workers)
            moves.append((self.worth(card) * whim, f"start {key} with {staff}"))
        return max(moves)[1] if moves else None

    def _make_room(self) -> str | None:
        """Scrap the least useful project of a full board, but none that could end the game."""
        spare = [p for p in self.mine.projects if self.card(p).type not in ("Peace", "Nuclear")]
        if self.mine.free_numbers or not spare:
            return None
        return f"scrap {min(spare, key=lambda p: self.worth(self.card(p))).number}"

    def _free_workers(self) -> str | None:
        """With the Worker Pool dry, nothing more is built until something is scrapped."""
        staffed = [(p.workers, p.number) for p in self.face_down if p.workers]
        return f"scrap {min(staffed)[1]}" if staffed else None

    def discard(self) -> str | None:
        worst = sorted(self.hand, key=lambda key: self.worth(self.view.cards[key]))
        excess = worst[: max(len(worst) - HAND_LIMIT, 0)]
        return f"discard {', '.join(excess)}" if excess else None

    def war_move(self, ask: Ask) -> str:
        useful = [p for p in self.ready(Effect.VICTORY, Effect.NUCLEAR) if self.output(p)]
        if useful and _offers(ask, "complete"):
            return f"complete {max(useful, key=self.output).number}"
        loss, target = self._best_target()
        if self.mine.missiles and loss >= _WORTH_SABOTAGE:
            return f"fire at {target}"
        return ask.default or ""
