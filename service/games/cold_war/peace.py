"""A turn before the war: the choice of war, the draw, the plays and the discard."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from service.engine import EVERYONE, Ask, Command, Move, Play, ask, counted, listing
from service.games.cold_war import offers, projects, stakes, war
from service.games.cold_war.board import HAND_LIMIT, NUMBERS, POOL, WORLD_PEACE, Side
from service.games.cold_war.cards import WORKER, Effect

NEW_CARDS = 2
NEW_WORKERS = 2
# Every step of a turn is one question, so that one mail can answer them all.
_TURN = "turn"


def take_turn(side: Side) -> Play[None]:
    absent = False
    if side.missiles:
        while (move := (yield from ask(lambda: _ask_about_war(side)))).verb == "losses":
            war.set_losses(side, move["way"])
        if move.verb == "declare war":
            yield from war.declare(side)
            return
        absent = move.defaulted
    _draw(side)
    if absent:
        _discard(side, side.newest_excess)
    else:
        yield from _play(side)
    if unused := side.new_workers:
        side.return_workers(side.seat, unused)
        workers = counted(unused, "unused worker")
        side.dealer.tell(f"{side.seat} returns {workers}.", to=EVERYONE)
        side.dealer.tell(f"You lose {workers}.", to=side.seat, weight="loss")
    side.state.drawn = []


def _ask_about_war(side: Side) -> Ask:
    def offer() -> Iterator[Command]:
        yield from (offers.NO_WAR, offers.DECLARE_WAR)
        later = (*offers.actions(side), offers.discard(side), offers.end(side), offers.fire(side))
        yield from offers.barred('Begin with "no war" or "declare war".', *later)
        yield offers.losses(side)

    missiles = counted(side.missiles, "missile")
    prompt = f"You have {missiles}, so before you draw you may start the war."
    return Ask(side.seat, _TURN, prompt, offer(), "no war")


def _draw(side: Side) -> None:
    side.state.drawn = drawn = side.draw_cards(NEW_CARDS)
    # Nuclear Power does not stack.
    extra = max((plant.card.workers for plant in side.completed(Effect.POWER)), default=0)
    workers = counted(side.take_workers(NEW_WORKERS + extra), "worker")
    cards = counted(len(drawn), "card")
    side.dealer.tell(f"{side.seat} draws {cards} and takes {workers}.", to=EVERYONE)
    if drawn:
        side.dealer.tell(f"You draw {_names(side, drawn)}.", to=side.seat)


def _play(side: Side) -> Play[None]:
    """The turn is over once its player has ended it and is within the hand limit."""
    move = yield from ask(lambda: _ask_for_plays(side))
    while move.verb not in ("discard", "end"):
        yield from _act(side, move)
        move = yield from ask(lambda: _ask_for_plays(side))
    ended = False
    while True:
        if move.verb == "discard":
            _discard(side, move["cards"])
        elif move.defaulted:
            _discard(side, side.newest_excess)
        ended = ended or move.verb == "end"
        if ended and not side.excess:
            return
        move = yield from _await_discard(side, ended=ended)


def _act(side: Side, move: Move) -> Play[None]:
    if move.verb == "start":
        projects.start(side, move["card"], move["workers"])
    elif move.verb == "deploy":
        projects.deploy(side, side.project(move["project"]), move["workers"])
    elif move.verb == "scrap":
        projects.scrap(side, side.project(move["project"]))
    elif move.verb == "losses":
        war.set_losses(side, move["way"])
    else:
        yield from projects.complete(side, move)


def _ask_for_plays(side: Side) -> Ask:
    def offer() -> Iterator[Command]:
        yield from offers.actions(side)
        yield replace(offers.discard(side), warning=stakes.discarding(side))
        yield replace(offers.end(side), warning=stakes.ending_plays(side))
        yield offers.losses(side)
        too_late = "War is declared before the draw, and only by a player with a missile."
        yield from offers.barred(too_late, offers.DECLARE_WAR, offers.fire(side))

    prompt = _what_is_left(side)
    if side.excess:
        prompt += f" You hold {len(side.hand)} cards, and may keep {HAND_LIMIT} after your plays."
    return Ask(side.seat, _TURN, prompt, offer(), "end")


def _what_is_left(side: Side) -> str:
    if side.new_workers:
        left = f"You have {counted(side.new_workers, 'worker')} to deploy."
    elif side.state.peace >= WORLD_PEACE:
        left = "You have no workers left, and the game ends with this turn."
    elif side.dealer.balance(POOL, WORKER):
        left = "You have no workers left to build with. End your turn, and the next brings more."
    else:
        left = "You have no workers, and the pool is empty. Completing or scrapping refills it."
    if len(side.projects) == len(NUMBERS):
        return f"{left} Your board is full, so nothing can start until a project leaves it."
    return left if side.hand else f"{left} You have no card to start a project with."


def _await_discard(side: Side, *, ended: bool) -> Play[Move]:
    def offer() -> Iterator[Command]:
        yield offers.discard(side)
        if ended:
            yield from offers.barred("You must discard first.", offers.end(side))
        else:
            yield offers.end(side)
        too_late = "Your plays are over: they come before the discard and the end."
        yield from offers.barred(too_late, *offers.actions(side))

    def build() -> Ask:
        owed = f"You must still discard {counted(side.excess, 'card')}."
        prompt = (
            owed if side.excess else "Your plays are over, and it only remains to end your turn."
        )
        default = f"discard {', '.join(side.newest_excess)}" if ended else "end"
        return Ask(side.seat, _TURN, prompt, offer(), default)

    return ask(build)


def _discard(side: Side, cards: Sequence[str]) -> None:
    for key in cards:
        side.dealer.transfer(side.seat, side.discard_pile, key, 1, "discard")
    if cards:
        side.dealer.tell(f"{side.seat} discards {_names(side, cards)}.", to=EVERYONE)


def _names(side: Side, cards: Sequence[str]) -> str:
    return listing(side.deck[key].name for key in cards)
