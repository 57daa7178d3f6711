"""Placing cards face down, and showing them in the Deterrent Force."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from service.engine import EVERYONE, Ask, Choice, Command, Dealer, Many, Move, Play, ask
from service.games.nuclear_war.cards import (
    CARD_NAMES,
    CARRIERS,
    PROPAGANDA,
    SECOND_CARD_NAMES,
    label,
    labels,
)
from service.games.nuclear_war.mat import Mat
from service.games.nuclear_war.news import announce
from service.games.nuclear_war.outlook import Outlook, Placing
from service.games.nuclear_war.pairings import fits
from service.games.nuclear_war.plan import Pad, next_card, two_cards
from service.games.nuclear_war.state import WarState
from service.games.nuclear_war.targets import TARGET_ALIASES, target_slot

PLACE_ALIASES = ("play", "put", "put down", "queue", "lay")
DETER_ALIASES = ("deterrent", "deterrent force", "display", "show")
_NOT_HELD = "You have no {} in your hand or Deterrent Force."


def first_strategy(state: WarState, dealer: Dealer) -> Play[None]:
    yield from _commit_all(state, dealer, _ask_to_open, replaceable=True)
    state.committed = True


def restore_peace(state: WarState, dealer: Dealer) -> Play[None]:
    state.war = False
    announce(dealer, "Peace is restored, since a country has fallen. Propaganda works again.")
    if state.committed:
        yield from _commit_all(state, dealer, _ask_to_replace)


def _commit_all(
    state: WarState,
    dealer: Dealer,
    build: Callable[[WarState, Mat], Ask],
    *,
    replaceable: bool = False,
) -> Play[None]:
    """Everyone is asked at once, and each mat changes as its answer comes."""
    waiting = state.living
    while waiting:
        asks = [build(state, Mat(dealer, seat)) for seat in state.living]
        done = [replace(a, answered=True) for a in asks if replaceable and a.seat not in waiting]
        if move := (yield [*(one for one in asks if one.seat in waiting), *done]):
            _commit(dealer, move, is_first=move.seat in waiting)
            waiting = [seat for seat in waiting if seat != move.seat]


def _commit(dealer: Dealer, move: Move, *, is_first: bool) -> None:
    if move.verb == "keep":
        dealer.tell(f"{move.seat} keeps the same face-down cards.", to=EVERYONE)
        return
    first, second = move["first"], move["second"]
    if is_first:
        dealer.tell(f"{move.seat} places two cards face down.", to=EVERYONE)
    dealer.tell(f"You place {label(first)}, and then {label(second)}.", to=move.seat)
    Mat(dealer, move.seat).commit([first, second])


def _pad(state: WarState, mat: Mat) -> Pad:
    return Pad(mat.carrier, state.countries[mat.seat].dropped)


def _place_two(state: WarState, mat: Mat) -> Command:
    cards = mat.free + mat.queue
    outlook = Outlook(_pad(state, mat), state.war, cards)

    def check(first: str, second: str) -> str | None:
        short = first == second and cards.count(first) < 2
        return f"You hold only one {label(first)}." if short else None

    return Command(
        "place",
        "Choose two cards, in the order in which you will turn them up.",
        [
            Placing("first", cards, CARD_NAMES, "You don't hold {}.", outlook=outlook),
            Placing("second", cards, SECOND_CARD_NAMES, "You don't hold {}.", outlook=outlook),
        ],
        aliases=(*PLACE_ALIASES, "replace"),
        check=check,
        examples=["place " + " ".join(two_cards(cards, _pad(state, mat)))],
    )


def _ask_to_open(state: WarState, mat: Mat) -> Ask:
    prompt = (
        "Place two cards face down, for your first two turns: propaganda, "
        "or a missile or bomber and then a warhead that fits it."
    )
    place = _place_two(state, mat)
    return Ask(mat.seat, "open", prompt, [place, _no_deterrent_now()], place.examples[0])


def _ask_to_replace(state: WarState, mat: Mat) -> Ask:
    prompt = f"Peace is restored, so you may replace your face-down {labels(mat.queue)}."
    keep = Command("keep", "Leave them as they are.", aliases=("pass", "no change", "keep them"))
    offer = [_place_two(state, mat), keep, _no_deterrent_now()]
    return Ask(mat.seat, "replace", prompt, offer, default="keep")


def _no_deterrent_now() -> Command:
    reason = "The Deterrent Force changes only on your own turn."
    return Command("deter", "", [Many("cards", [], CARD_NAMES)], barred=reason)


def place_one(state: WarState, dealer: Dealer) -> Play[Move]:
    """The move that places the turn's card. The Deterrent Force may change first."""
    mat = Mat(dealer, state.player)
    while (move := (yield from ask(lambda: _ask_to_place(state, dealer, mat)))).verb != "place":
        mat.deter(move.values.get("cards", ()))
        shown = f"now shows {labels(mat.deterrent)}" if mat.deterrent else "is withdrawn"
        dealer.tell(f"{mat.seat}'s Deterrent Force {shown}.", to=EVERYONE)
    return move


def _ask_to_place(state: WarState, dealer: Dealer, mat: Mat) -> Ask:
    pad, queue, enemies = _pad(state, mat), mat.queue, state.enemies(mat.seat)
    turned = queue[0]
    aimed = fits(*pad, turned) or (turned in PROPAGANDA and not state.war)
    fate = _fate(turned, queue[1], aimed=aimed, war=state.war)
    prompt = f"Place a card face down. Then you turn up {label(turned)}, {fate}."
    default = f"place {next_card(mat.free, pad, queue, war=state.war)}"
    at_anyone = None
    if aimed and len(enemies) > 1:
        at_anyone = default + " at {}"
        default = at_anyone.format(enemies[0])
    offer = _turn_commands(state, dealer, mat, default, aimed=aimed)
    return Ask(mat.seat, "place", prompt, offer, default, aimed_default=at_anyone)


def _fate(turned: str, behind: str, *, aimed: bool, war: bool) -> str:
    if turned in CARRIERS:
        loaded = fits(turned, 0, behind)
        return "which waits a turn for its warhead" if loaded else "which has no warhead to follow"
    if not aimed:
        return "which will be discarded unused"
    if turned in PROPAGANDA:
        return f"which takes {PROPAGANDA[turned].takes}M from an enemy"
    return "and must attack with it" + ("" if war else ", which starts a war")


def _turn_commands(
    state: WarState, dealer: Dealer, mat: Mat, example: str, *, aimed: bool
) -> Iterator[Command]:
    free = mat.free
    outlook = Outlook(_pad(state, mat), state.war, free).after(*mat.queue)
    card = Placing("card", free, CARD_NAMES, _NOT_HELD, outlook=outlook)
    enemy = target_slot(state, dealer, mat.seat, optional=True)
    help_text = "The card joins the back of your queue."
    if aimed and len(enemy.options) == 1:
        help_text += " The enemy can be left out."
    elif aimed:
        help_text += ' Name the enemy for the card turned up, or leave it to your "targets" order.'
    yield Command(
        "place",
        help_text,
        [card, enemy] if aimed else [card],
        aliases=PLACE_ALIASES,
        examples=[example],
    )
    yield Command(
        "deter",
        "Before you place, make one or two cards your whole Deterrent Force.",
        [Many("cards", free, CARD_NAMES, _NOT_HELD, most=2)],
        aliases=DETER_ALIASES,
        final=False,
        public=True,
        revocable=True,
    )
    yield Command(
        "withdraw",
        "Before you place, take your Deterrent Force back into your hand.",
        aliases=("deter none", "deter nothing", "withdraw deterrent"),
        barred=None if mat.deterrent else "Your Deterrent Force is empty.",
        final=False,
        public=True,
        revocable=True,
    )
    yield from _slips(card, target_slot(state, dealer, mat.seat), example, aimed=aimed)


def _slips(card: Choice, enemy: Choice, example: str, *, aimed: bool) -> Iterator[Command]:
    """What a player may well try, and the reason why it is not a move."""
    unaimed = "The card that you turn up this turn needs no target, so name only a card."
    together = f'Name the enemy with the card that you place, as in "{example}".'
    if not aimed:
        yield Command("place", "", [card, enemy], aliases=PLACE_ALIASES, barred=unaimed)
    reason = together if aimed else unaimed
    yield Command("target", "", [enemy], aliases=TARGET_ALIASES, barred=reason)
    yield Command("pass", "", barred="Nobody may pass: every turn places a card.")
