"""`notify` and `zone`: how much mail a player gets, and the time zone that it speaks in."""

from collections.abc import Iterator
from dataclasses import dataclass

from service import clock
from service.commands.table.context import HERE, CommandContext
from service.engine import Choice, Command, Dice, Refusal, Vocabulary
from service.engine.slots import Slot
from service.engine.words import Line
from service.store.models import Player
from service.tables.schedule import next_digest
from service.tables.volumes import VOLUMES

_SPELLINGS = Vocabulary(
    {"turn": ["turns"], "all": [], "digest": ["daily"], "off": ["none", "never"]}
)


@dataclass(frozen=True)
class _Volume(Choice):
    current: str = "turn"
    meanings = VOLUMES


@dataclass(frozen=True)
class _Zone(Slot):
    current: str
    choices = staticmethod(clock.zones_by_region)

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        end = len(line.words) - (line.words[-1:] == ["here"])
        if at < end <= at + 6:
            yield end, line.after(at).removesuffix(line.after(end)).strip(" :")

    def settle(self, found: str) -> str:
        try:
            return clock.parse_zone(found)
        except ValueError as error:
            raise Refusal(f"{error}.") from None

    def sample(self, dice: Dice) -> str:
        return "Europe/Berlin"

    @property
    def hint(self) -> str:
        return "Name a time zone, such as Europe/Berlin."


def commands(where: str, volume: str, zone: str) -> list[Command]:
    return [
        Command(
            "notify",
            f"Choose how much mail you get {where}.",
            [
                _Volume("volume", list(VOLUMES), _SPELLINGS, current=volume, label="How much mail"),
                HERE,
            ],
            aliases=("notify me",),
            action=_notify,
        ),
        Command(
            "zone",
            f"See times in your own time zone {where}.",
            [_Zone("zone", zone, label="Time zone"), HERE],
            aliases=("timezone", "time zone"),
            action=_zone,
        ),
    ]


def _notify(context: CommandContext, volume: str, here: str | None) -> None:
    context.seat.notify = volume
    if player := context.apply_to_all_tables("your choice of mail"):
        player.notify = volume
    _plan_digest(context)
    context.done.append(f"From this table you now get {VOLUMES[volume]}.")
    context.say_if_passed_on()
    context.log()


def _zone(context: CommandContext, zone: str, here: str | None) -> None:
    context.seat.zone = zone
    if player := context.apply_to_all_tables("your time zone"):
        player.zone = zone
    _plan_digest(context)
    context.done.append(f"Your times are now given for {zone} at this table.")
    context.say_if_passed_on()
    context.log()


def _plan_digest(context: CommandContext) -> None:
    if context.seat.notify == "digest":
        player = context.locked.session.get_one(Player, context.seat.player_id)
        # Never later than planned: a turn mail may have been left out on the strength of that.
        soonest = next_digest(player.zone or context.seat.zone, context.locked.now)
        player.digest_at = min(player.digest_at or soonest, soonest)
