"""How a game is replayed while it runs, by someone who has neither its seed nor its secrets."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from service.engine.capabilities import Archive
from service.engine.dealer import Dealer, Paper, Transfer
from service.engine.givens import Givens

State = TypeVar("State")


class PublicRecord(NamedTuple):
    """All that one entry did in the sight of everyone."""

    told: Sequence[str]
    papers: Sequence[Paper]
    transfers: Sequence[Transfer]


class StandIn(NamedTuple):
    """A private move that does in public what a sealed one did."""

    seat: str
    text: str
    # They take the place of the move's own values, where the true ones are hidden.
    hidden: Mapping[str, Any] = {}


class Onlooker(ABC, Generic[State]):
    """The ordinary rules do the replay, with a `dealer.givens` and cards from a made-up seed."""

    # The assets whose transfers are not public.
    hidden_assets: ClassVar[Collection[str]] = ()
    # Defaults that come to a move which depends on something hidden. Only the verb is checked.
    hidden_defaults: ClassVar[Collection[str]] = ()
    # The part of the archive that `standing` reads.
    shelves: ClassVar[Collection[str]] = ()

    @abstractmethod
    def givens(self, record: PublicRecord, *, sealed: bool) -> dict[str, Any]:
        """What a replay of the entry must be given. Being read from this, it can leak nothing."""

    @abstractmethod
    def stand_in(self, state: State, dealer: Dealer, givens: Givens) -> StandIn | None:
        """For a sealed entry: make the changes that it gives, or return a move that makes them."""

    @abstractmethod
    def follow(
        self, state: State, dealer: Dealer, givens: Givens, seat: str, text: str, key: str
    ) -> bool:
        """Make ready for a move that the log shows. True if that has taken the move's place."""

    @abstractmethod
    def deeds(self, record: PublicRecord) -> Iterable[str]:
        """A noun for each thing in it that a verdict counts, such as "decision"."""

    @abstractmethod
    def standing(self, archive: Archive) -> str:
        """A sentence that lets a player hold the replayed archive against the site's pages."""
