"""One warhead on its way: the announcement, the defense and the Fallout Dial."""

from collections.abc import Iterator
from dataclasses import replace

from service.engine import EVERYONE, Ask, Choice, Command, Dealer, Play, ask
from service.games.nuclear_war.cards import (
    ANTI_MISSILES,
    CARD_NAMES,
    DIAL,
    FAILED_LAUNCH,
    TRIPLE,
    WARHEADS,
    Spin,
    label,
)
from service.games.nuclear_war.mat import DISCARDS, Mat
from service.games.nuclear_war.news import announce, tell_loss
from service.games.nuclear_war.population import kill
from service.games.nuclear_war.state import Attack, Fall, Strike, WarState

_DOOMSDAY_WARHEAD = "100mt"
_WHEEL = [spin for spin in DIAL for _ in range(spin.percent)]


def declare_war(state: WarState, dealer: Dealer, seat: str) -> None:
    if not state.war:
        state.war = True
        announce(dealer, f"{seat} starts a war. Propaganda does nothing until a country falls.")


def deliver(state: WarState, dealer: Dealer, attack: Attack, braced: list[str]) -> Play[bool]:
    """Whether the carrier got through. `braced` lists who has passed on this whole salvo."""
    if attack.target not in braced:
        dealer.tell(f"{attack.attacker} aims {_weapon(attack)} at {attack.target}.", to=EVERYONE)
        if (yield from _defend(state, dealer, attack, braced)):
            return False
    spin = dealer.dice("dial").choice(_WHEEL)
    killed = _explode(state, dealer, attack, spin)
    state.last_strike = Strike(attack, spin.label, killed)
    _tell_strike(state, dealer, attack, spin, killed)
    return spin != FAILED_LAUNCH


def _weapon(attack: Attack) -> str:
    return f"{label(attack.warhead)} on a {label(attack.carrier)}"


def _explode(state: WarState, dealer: Dealer, attack: Attack, spin: Spin) -> int | None:
    if spin == TRIPLE and attack.warhead == _DOOMSDAY_WARHEAD:
        dealer.finish([], "The 100Mt warhead has set off a chain reaction. Everyone loses.")
        return None
    toll = WARHEADS[attack.warhead].kills * spin.times + spin.plus
    return kill(state, dealer, Fall(attack.target, attack.attacker, retaliates=True), toll)


def _tell_strike(
    state: WarState, dealer: Dealer, attack: Attack, spin: Spin, killed: int | None
) -> None:
    attacker, target, warhead = attack.attacker, attack.target, f"{label(attack.warhead)} warhead"
    strike = f"{attacker} attacks {target} with {_weapon(attack)}. The dial: {spin.label}."
    if killed is None:
        announce(dealer, f"{strike} That destroys the whole world.")
        return
    toll = f"{killed}M die." if killed else "Nobody is hurt."
    announce(dealer, f"{strike} {toll}", victim=target)
    if killed:
        tell_loss(dealer, target, killed, f"{attacker}'s {warhead}")
    else:
        dealer.tell(f"{attacker}'s {warhead} hurts none of your people.", to=target, weight="gain")
    # A salvo's own events are all the news that its sender gets, so nothing can cover them.
    if not state.salvo:
        dead = f"{killed} million" if killed else "none"
        dealer.tell(
            f"Your {warhead} kills {dead} of {target}'s people.",
            to=attacker,
            weight="gain" if killed else "loss",
            facts={"mark": spin.mark, "spin": spin.label},
        )


def _defend(state: WarState, dealer: Dealer, attack: Attack, braced: list[str]) -> Play[bool]:
    """The target is asked even with no anti-missile, or the silence would give that away."""
    target = attack.target
    prompt = (
        f"{attack.attacker} attacks you with a {label(attack.warhead)} warhead on a "
        f"{label(attack.carrier)}. It kills {WARHEADS[attack.warhead].kills}M before the dial."
    )
    state.incoming = attack
    move = yield from ask(lambda: _ask_to_intercept(state, Mat(dealer, target), attack, prompt))
    state.incoming = None
    if move.verb == "pass all":
        braced.append(target)
        dealer.tell(f"{target} will intercept no more of this retaliation.", to=EVERYONE)
    if move.verb != "intercept":
        return False
    mat = Mat(dealer, target)
    card = move["card"] or _able(mat, attack)[0]
    _tell_interception(dealer, attack, card)
    mat.play(card, DISCARDS)
    state.interceptors.append(target)
    return True


def _tell_interception(dealer: Dealer, attack: Attack, card: str) -> None:
    attacker, target, warhead = attack.attacker, attack.target, f"{label(attack.warhead)} warhead"
    shot = f"{target} shoots down {attacker}'s {_weapon(attack)} with {label(card)}."
    announce(dealer, f"{shot} Nobody is hurt.")
    dealer.tell(f"You stop the {warhead}, and lose nobody.", to=target, weight="gain")
    dealer.tell(f"Your {warhead} is shot down by {target}.", to=attacker, weight="loss")


def _able(mat: Mat, attack: Attack) -> list[str]:
    """The anti-missiles that the target can use on this attack, weakest first."""
    free = mat.free
    stoppers = [card for card, anti in ANTI_MISSILES.items() if attack.carrier in anti.stops]
    return [card for card in stoppers if card in free]


def _ask_to_intercept(state: WarState, mat: Mat, attack: Attack, prompt: str) -> Ask:
    if _able(mat, attack):
        prompt += " Do you intercept?"
    else:
        prompt += " You can't stop it, but are asked so that nobody can tell."
    return Ask(mat.seat, "intercept", prompt, _defenses(state, mat, attack), default="pass")


def _defenses(state: WarState, mat: Mat, attack: Attack) -> Iterator[Command]:
    able, carrier = _able(mat, attack), label(attack.carrier)
    rule = f"You need an anti-missile that stops a {carrier}, and is not face down."
    unused = f"You hold {label(able[0])}, which would stop this {carrier}." if able else ""
    yield Command(
        "intercept",
        "Shoot it down and take the next turn. With no card named, the weakest that works is used.",
        [Choice("card", able, CARD_NAMES, f"You can't use {{}}. {rule}", optional=True)],
        aliases=("yes", "shoot", "shoot it down", "intercept it", "block", "use", "play"),
        cues=(
            "shoot down",
            "stop",
            "defend",
            "knock",
            "take it out",
            "bring it down",
            "out of the sky",
        ),
        barred=None if able else f"You can't intercept. {rule}",
        public=True,
    )
    yield Command(
        "pass",
        "Let it come.",
        aliases=("no", "no intercept", "dont intercept", "do not intercept", "let it come"),
        cues=(
            "take the hit",
            "take it",
            "let it",
            "bring it on",
            "do your worst",
            "brace",
            "absorb",
            "let land",
            "let through",
        ),
        warning=unused,
        public=True,
    )
    coming = [pairing.carrier for pairing in state.salvo if pairing.warheads]
    stoppable = [one for one in coming if _able(mat, replace(attack, carrier=one))]
    later = f"You could shoot down the {label(stoppable[0])} that follows." if stoppable else ""
    yield Command(
        "pass all",
        "Let the rest of this retaliation come too, without being asked. Everyone is told.",
        barred=None if coming else 'No other warhead follows this one, so "pass" is enough.',
        warning=unused or later,
        public=True,
    )
