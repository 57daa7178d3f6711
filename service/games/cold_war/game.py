"""Cold War, Hot Nukes: the setup, the order of turns and the end."""

from collections.abc import Iterable
from types import MappingProxyType

from service.engine import (
    BANK,
    EVERYONE,
    Ask,
    Command,
    Dealer,
    Dice,
    Game,
    Option,
    Play,
    Routine,
    Upload,
    counted,
    listing,
)
from service.games.cold_war import bot, peace, projects, war
from service.games.cold_war.board import POINT_DECK, POOL, WORLD_PEACE, ColdWarState, Side
from service.games.cold_war.canonical import parse_card_list, write_card_list
from service.games.cold_war.card_list import read_card_list
from service.games.cold_war.cards import (
    HOUSE_DECK,
    POINT_COPIES,
    POINT_VALUES,
    WORKER,
    WORKERS,
    Effect,
)
from service.games.cold_war.view import ColdWarView, build_view, describe_deck

OPENING_CARDS = 2
OPENING_POINTS = 5


class ColdWar(Game[ColdWarState, ColdWarView]):
    name = "cold-war"
    title = "Cold War, Hot Nukes"
    min_players = 2
    max_players = 2
    tagline = "Build secret projects, and race your rival to world peace or to nuclear war."
    usual_length = "About 50 moves each"
    options = (
        Option(
            "cards",
            "A CSV file with the cards of each side's deck.",
            parse_card_list,
            HOUSE_DECK,
            Upload(read_card_list, write_card_list),
        ),
    )
    sample_move = "start overtime with 1"
    verbs = (
        *("start", "deploy", "complete", "sabotage", "scrap", "discard", "end", "pass"),
        *("declare war", "no war", "fire", "nuke", "counter", "allow", "losses", "lose"),
    )
    routines = MappingProxyType({"counter": Routine(always="counter", never="allow")})
    state_type = ColdWarState

    def setup(self, dealer: Dealer) -> ColdWarState:
        state = ColdWarState(player=dealer.dice("first").choice(dealer.seats))
        dealer.transfer(BANK, POOL, WORKER, WORKERS, "stock")
        for card, copies in POINT_COPIES.items():
            dealer.transfer(BANK, POINT_DECK, card, copies, "stock")
        usa, ussr = dealer.seats
        dealer.tell(f"{usa} is the USA, {ussr} the USSR. {state.player} goes first.", to=EVERYONE)
        for seat in dealer.seats:
            _deal(Side(state, dealer, seat))
        return state

    def turn(self, state: ColdWarState, dealer: Dealer) -> Play[None]:
        side = Side(state, dealer, state.player)
        yield from war.take_turn(side) if state.war else peace.take_turn(side)
        if state.war and not (side.missiles or side.opponent.missiles):
            _end(side, "The last missile of the Nuclear War has been fired.")
        elif not state.war and state.peace >= WORLD_PEACE:
            _end(side, "World Peace has come.")
        state.turns += 1
        state.player = side.opponent.seat

    def view(self, state: ColdWarState, dealer: Dealer, seat: str | None) -> ColdWarView:
        return build_view(state, dealer, seat)

    def inquiries(self, view: ColdWarView) -> Iterable[Command]:
        return [
            Command("cards", "List the deck and the discards.", answer=lambda: describe_deck(view))
        ]

    def bot(self, view: ColdWarView, ask: Ask, dice: Dice) -> str:
        return bot.choose(view, ask, dice)

    def redeal(self, state: ColdWarState, dealer: Dealer, seat: str | None, dice: Dice) -> None:
        others = [Side(state, dealer, other) for other in dealer.seats if other != seat]
        for side in others:
            unseen = [p.account for p in side.face_down if not (seat and p.account in state.spied)]
            dealer.redeal([side.seat, side.draw_pile, *unseen], side.deck, dice)
            if side.seat == state.player:
                state.drawn = dice.sample(side.hand, len(state.drawn))
        holders = [account for side in others for account in (side.seat, side.lost_points)]
        dealer.redeal([POINT_DECK, *holders], POINT_VALUES, dice)


def _deal(side: Side) -> None:
    for key, card in side.deck.items():
        side.dealer.transfer(BANK, side.draw_pile, key, card.copies, "stock")
    hand = listing(side.deck[key].name for key in side.draw_cards(OPENING_CARDS))
    side.dealer.tell(f"You are dealt {hand}.", to=side.seat)
    projects.tell_points(side, side.draw_points(OPENING_POINTS))


def _end(last: Side, cause: str) -> None:
    dealer, sides = last.dealer, (last, last.opponent)
    for side in sides:
        for project in side.projects:
            if project.card.effect is Effect.SHELTER and project.workers >= project.card.cost:
                projects.score(side, project)
    standing = {side.seat: _standing(side) for side in sides}
    winners = [seat for seat in standing if standing[seat] == max(standing.values())]
    (points, workers), (other_points, other_workers) = standing.values()
    first, second = standing
    tally = f"{first} has {counted(points, 'Victory Point')}, and {second} has {other_points}."
    if len(winners) > 1:
        tally += f" Each has {counted(workers, 'worker')} on the board, so it is a draw."
    elif points == other_points:
        tally += f" Workers on the board break the tie, {workers} against {other_workers}."
    # Checkpoints hold this reason, and an audit compares them, so its words must stay as they are.
    dealer.finish(winners, f"{cause} {tally}")
    if len(winners) == 1 and winners[0] in dealer.contenders:
        dealer.tell(_verdict(winners[0], standing.values()), to=EVERYONE, weight="resolution")


def _verdict(winner: str, standings: Iterable[tuple[int, int]]) -> str:
    (fewer_points, fewer_workers), (points, workers) = sorted(standings)
    if points == fewer_points:
        return f"{winner} wins with more workers on the board, {workers} to {fewer_workers}."
    return f"{winner} wins with more Victory Points, {points} to {fewer_points}."


def _standing(side: Side) -> tuple[int, int]:
    """Victory Points, then workers on the board. A missile is a worker."""
    return side.score, sum(project.workers for project in side.projects)
