"""A game that is a community: members come and go, mail is its forum, and it keeps an archive."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from service.engine.dealer import Dealer, Paper
from service.engine.game import Game, State, View


class Archive(Protocol):
    """What the rules have filed. They never read it back, so its size costs a move nothing."""

    def papers(self, shelf: str, name: str | None = None) -> Sequence[Paper]:
        """Oldest first."""

    def latest(self, shelf: str, words: str, limit: int) -> Sequence[Sequence[Paper]]:
        """The papers of each of the newest names. Each of the words is in one of its papers."""


@dataclass(frozen=True)
class Said:
    """A stretch of a message, and what the game makes of it.

    With no `commands` it is talk, unless it is `plain` and turns out to be a command.
    """

    typed: str
    # The actions that it stands for, worded as the game's commands.
    commands: Sequence[str] = ()
    # It is none of the game's own phrases, but may be a command that all tables share.
    plain: bool = False
    # Why it is not acted on, though it has the words of an action. It is still talk.
    doubt: str = ""
    # Why an action that was clearly meant can't be made out. It is refused, and is not talk.
    fault: str = ""
    # Whether a sentence with `commands` says more than they do, and so is talk as well.
    remark: bool = False
    # Whether it might give away a secret. None of such a message's talk is published.
    sensitive: bool = False
    # The white space that parts it from the talk before it.
    gap: str = " "


@dataclass(frozen=True)
class Lookup:
    """A question to the archive: a command by mail, and a page.

    `find` takes what was typed after the verb, and gives the context for the game's templates
    `archive/TEMPLATE.txt` and `.html`. It raises Refusal if there is no such thing.
    """

    verb: str
    help: str
    find: Callable[[Archive, str], Mapping[str, Any]]
    template: str
    # What may be typed after the verb, as help and forms name it.
    blank: str = ""
    # Whether anyone may open the page, even at a table that is not public.
    open_to_all: bool = False


class Forum(Game[State, View]):
    """No bot minds a silent seat, and no timer waits for a member who is away."""

    keeps_seats = False
    lookups: ClassVar[Sequence[Lookup]] = ()

    @abstractmethod
    def read(self, message: str, look: Callable[[], View], archive: Archive) -> Iterator[Said]:
        """Cut up a message, in which quoted lines start with ">".

        Each part is carried out before the next is taken, and `look` gives the sender's view as
        it is by then. Only commands are logged, so a change here never alters a replay.
        """

    @abstractmethod
    def post(self, talk: str) -> str:
        """The command that publishes a message's talk."""

    def hear(self, state: State, dealer: Dealer, seat: str) -> None:
        """The seat has talked, with a command that does not reach `turn`."""

    def preview(self, seats: Sequence[str], options: Mapping[str, Any]) -> Sequence[str]:
        """Lines that show an organiser how the options were read."""
        return ()
