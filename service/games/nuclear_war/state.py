"""What the table remembers, apart from the cards and people in the dealer's books."""

from dataclasses import dataclass, field


@dataclass
class Country:
    # The public sum of its gains and losses. What it started with is private.
    change: int = 0
    lost_turns: int = 0
    # The megatons that its face-up bomber has dropped.
    dropped: int = 0
    out: bool = False


@dataclass(frozen=True)
class Fall:
    """A country that has lost its last million, and has yet to leave the table."""

    seat: str
    killer: str
    retaliates: bool


@dataclass
class Pairing:
    """A carrier shown in final retaliation, and the warheads that it has yet to deliver."""

    carrier: str
    warheads: list[str]


@dataclass(frozen=True)
class Attack:
    attacker: str
    target: str
    carrier: str
    warhead: str


@dataclass(frozen=True)
class Strike:
    """An attack that reached the dial."""

    attack: Attack
    spin: str
    # In millions. None if the whole world was lost.
    killed: int | None


@dataclass
class WarState:
    player: str
    countries: dict[str, Country]
    # The seats that have yet to finish their opening Secrets, in order.
    opening: list[str] = field(default_factory=list)
    # Whether everyone has placed their first two cards.
    committed: bool = False
    war: bool = False
    fallen: list[Fall] = field(default_factory=list)
    # Who has intercepted since the turn began, in order.
    interceptors: list[str] = field(default_factory=list)
    salvo: list[Pairing] = field(default_factory=list)
    # The attack that is announced and not yet intercepted or spun for.
    incoming: Attack | None = None
    last_strike: Strike | None = None

    @property
    def living(self) -> list[str]:
        return [seat for seat, country in self.countries.items() if not country.out]

    def enemies(self, seat: str) -> list[str]:
        """The other living seats, clockwise from this one."""
        seats = list(self.countries)
        index = seats.index(seat)
        others = seats[index + 1 :] + seats[:index]
        return [other for other in others if not self.countries[other].out]
